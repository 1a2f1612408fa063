// TODO 4: the program, before it is packed.

import { setTimeout as sleep } from "node:timers/promises";
import {
  brief,
  type Check,
  type Files,
  fieldsOf,
  type JsonObject,
  modern,
  type Program,
  show,
  type Tester,
  textOf,
} from "../../../../grader/author.ts";
import {
  DEFAULT_MAX_SEATS,
  envOf,
  FROM_ANYWHERE,
  KEY,
  MAX_SEATS,
  mustBook,
  OTHER_VERSION,
  open,
  someSettings,
  startNode,
} from "./hosting.ts";
import { BUILT, builtProgram, builtProject, once, readJson } from "./project.ts";

export const PROGRAM = "package/src/cli.ts";
const PLACE = { about: PROGRAM, task: `TODO 4 in ${PROGRAM}` };
/** A file URL encodes the space, `#`, `é` and `%`. */
const FOLDER = "C# café 100%";

/** A link to the folder has the effect of npm's link to the file, and every system allows one. */
async function start(t: Tester, env: Record<string, string>, changes?: Files): Promise<Program> {
  const project = await builtProject(t, changes, FOLDER);
  const folder = (await project.link("../link", FOLDER, "folder")) ? "../link" : FOLDER;
  return startNode(t, [project.absolute(`${folder}/${BUILT}`)], env);
}

/** Ends it as a host does, and gives all that it has printed. */
async function stop(program: Program): Promise<string> {
  await program.end();
  await Promise.race([program.exited(), sleep(1000, undefined, { ref: false })]);
  await program.kill("SIGKILL");
  await program.exited();
  return [...program.stdout, ...program.stderr].join("\n");
}

/** The key's first word is there however the key was quoted or trimmed. */
const shows = (printed: string, key: string) => printed.includes(key.replace(/ .*/, ""));

function answers({ wire }: Program): Promise<boolean> {
  return wire.open().then(
    () => true,
    () => false,
  );
}

/** package.json for the next release. If the build has copied that file in, it stays as it is. */
async function nextRelease(t: Tester): Promise<JsonObject> {
  const manifest = readJson(t, "package.json");
  const isBuiltIn = /^\/\/ .{0,1000}\/package\/package\.json/m.test(await builtProgram(t));
  const version = `${t.random.int(2, 99)}.${t.random.int(0, 99)}.1-beta.2`;
  return isBuiltIn ? manifest : fieldsOf({ ...manifest, version });
}

/** What the server did in one whole run, with both settings. */
export const firstRun = once(PROGRAM, async (t) => {
  const manifest = await nextRelease(t);
  const settings = someSettings(t);
  const program = await start(t, envOf(settings), { "package.json": JSON.stringify(manifest) });
  const server = await open(t, program, "legacy", FROM_ANYWHERE);
  await mustBook(t, server, settings);
  const tools = (await server.allPages("tools")).map(({ name }) => textOf(name));
  const hasPrintedKey = shows(await stop(program), settings.key);
  return { tools, hasPrintedKey, version: server.info?.version, inPackage: manifest.version };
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
      const server = await open(t, await start(t, { [KEY]: key }), "modern", FROM_ANYWHERE);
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
      t.assert(
        !(await answers(keyless)),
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
      const leak = `printed the value of ${KEY}, so it is in the host's log.`;
      t.assert(!(await firstRun(t)).hasPrintedKey, `Your server ${leak}`);
      const { key } = someSettings(t);
      t.note(`It is started with a wrong ${MAX_SEATS}.`);
      const failing = await start(t, { [KEY]: key, [MAX_SEATS]: "many" });
      await answers(failing);
      t.assert(!shows(await stop(failing), key), `When it could not start, your server ${leak}`);
    },
  },
  {
    id: "reports-version",
    title: "It reports the version of its package",
    category: "lifecycle",
    points: 1,
    ...PLACE,
    rule: brief("The server gives the version that package.json has, also after a change."),
    nudge: "A version that is written in two places soon differs.",
    outline: "Read package.json as you read the shows, and pass its version to `createServer`.",
    async run(t) {
      const { version, inPackage } = await firstRun(t);
      t.assert(
        version !== OTHER_VERSION,
        "Your server reports the version of the project from which it was started. The working " +
          "folder and npm's variables belong to that project.",
      );
      t.assert(
        version === inPackage,
        `In the grader's copy, package.json has the version ${show(inPackage)}, but your server ` +
          `reports ${show(version)}.`,
      );
    },
  },
];
