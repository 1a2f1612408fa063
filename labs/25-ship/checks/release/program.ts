// TODO 4: the program, before it is packed.

import {
  brief,
  type Check,
  type Era,
  modern,
  type Program,
  show,
  type Tester,
  textOf,
} from "../../../../grader/author.ts";
import {
  DEFAULT_MAX_SEATS,
  envOf,
  KEY,
  mustBook,
  open,
  someSettings,
  startNode,
} from "./hosting.ts";
import { BUILT, builtProject, once, readJson } from "./project.ts";

export const PROGRAM = "package/src/cli.ts";
const PLACE = { about: PROGRAM, task: `TODO 4 in ${PROGRAM}` };
const FROM_ANYWHERE = "A host chooses the working folder, so start each path from import.meta.url.";

/** A link to the folder has the effect of npm's link to the file, and every system allows one. */
async function start(t: Tester, env: Record<string, string>): Promise<Program> {
  const project = await builtProject(t);
  const folder = (await project.link("../link", ".", "folder")) ? "../link" : ".";
  return startNode(t, [project.absolute(`${folder}/${BUILT}`)], env);
}

async function tryIn(t: Tester, era: Era, env: Record<string, string>) {
  const program = await start(t, env);
  return { program, server: await open(t, program, era, FROM_ANYWHERE) };
}

/** What the server did in one whole run, with both settings. */
export const firstRun = once(async (t) => {
  const { about } = t;
  t.about = PROGRAM;
  const settings = someSettings(t);
  const { program, server } = await tryIn(t, "legacy", envOf(settings));
  await mustBook(t, server, settings);
  const tools = (await server.allPages("tools")).map(({ name }) => textOf(name));
  await program.kill("SIGKILL");
  await program.exited();
  t.about = about;
  const printed = [...program.stdout, ...program.stderr].join("\n");
  return { tools, version: server.info?.version, hasPrintedKey: printed.includes(settings.key) };
});

export const program: Check[] = [
  {
    id: "starts-anywhere",
    title: "The program serves from any working folder, and through a link",
    category: "lifecycle",
    points: 3,
    ...PLACE,
    rule: brief("It serves wherever it lies and however it is started, with the user's settings."),
    nudge: "What does the starter assume about `process.argv[1]`, and about the working folder?",
    outline:
      "Drop the test of process.argv[1], and serve at once. Read the shows from " +
      '`new URL("../data/shows.json", import.meta.url)`, which fits both src/ and dist/.',
    async run(t) {
      await firstRun(t);
    },
  },
  {
    id: "modern-era",
    title: "It serves a client of 2026-07-28 too, and needs only the key",
    category: "lifecycle",
    points: 1,
    ...PLACE,
    rule: modern("server/discover", "A server answers server/discover."),
    nudge: "`server.connect` on a `StdioServerTransport` speaks only 2025-11-25.",
    outline: "Pass `serveStdio` a factory, and leave the settings' default to `readSettings`.",
    async run(t) {
      const { key } = someSettings(t);
      const { server } = await tryIn(t, "modern", { [KEY]: key });
      await mustBook(t, server, { key, maxSeats: DEFAULT_MAX_SEATS });
    },
  },
  {
    id: "needs-key",
    title: "Without its key, it stops and says why",
    category: "security",
    points: 2,
    ...PLACE,
    rule: brief(`Without ${KEY}, it names the variable on stderr and exits with a failure.`),
    nudge: "A key in the code, or in a file beside it, is known to everyone who has the package.",
    outline:
      "Pass `readSettings` only process.env. If you catch its error, print it and exit with 1.",
    async run(t) {
      await firstRun(t);
      const keyless = await start(t, {});
      t.note(`It is started without ${KEY}.`);
      const serves = keyless.wire.open().then(
        () => true,
        () => false,
      );
      t.assert(
        !(await serves),
        `Your server runs without ${KEY}. Which key does it sign with, and who else has that?`,
      );
      const { status } = await keyless.exited();
      t.assert(
        status !== 0,
        `Without ${KEY} it exits with status 0, which a host takes for success.`,
      );
      t.assert(
        keyless.stderr.some((line) => line.includes(KEY)),
        `It stops, but its stderr does not name ${KEY}, so the user cannot know what to set.`,
      );
    },
  },
  {
    id: "key-not-printed",
    title: "It never prints its key",
    category: "security",
    points: 1,
    ...PLACE,
    rule: brief("The key is printed nowhere."),
    nudge: "Hosts keep a server's stderr in a log file, which users attach to bug reports.",
    outline: "Log to stderr, and only the settings that are no secret.",
    async run(t) {
      const { hasPrintedKey } = await firstRun(t);
      t.assert(
        !hasPrintedKey,
        `Your server printed the value of ${KEY}, so it is in the host's log.`,
      );
    },
  },
  {
    id: "reports-version",
    title: "It reports the version of its package",
    category: "lifecycle",
    points: 1,
    ...PLACE,
    rule: brief("The server gives the version that package.json has."),
    nudge: "A version that is written in two places soon differs.",
    outline: "Read package.json as you read the shows, and pass its version to `createServer`.",
    async run(t) {
      const { version } = await firstRun(t);
      const wanted = readJson(t, "package.json").version;
      t.assert(
        version === wanted,
        `Your server gives its version as ${show(version)}, but package.json has ${show(wanted)}.`,
      );
    },
  },
];
