// TODO 7: the MCPB bundle is made by the student's script, unpacked, and started as a host would.

import { posix, resolve } from "node:path";
import {
  brief,
  type Check,
  fieldsOf,
  inAnyOrder,
  itemsOf,
  type JsonObject,
  parseJson,
  type ScratchFolder,
  satisfying,
  scratchFolder,
  show,
  type Tester,
  textOf,
  unzip,
} from "../../../../grader/author.ts";
import type * as Harness from "../harness.ts";
import {
  DEFAULT_MAX_SEATS,
  KEY,
  MAX_SEATS,
  mustBook,
  open,
  someSettings,
  startNode,
} from "./hosting.ts";
import { filledIn, type HostLaunch, launchesOf, optionFor } from "./manifest.ts";
import { firstRun } from "./program.ts";
import { BUILT, builtProject, mustHoldOnlyWhatRuns, once, readJson } from "./project.ts";

const PATHS = "package/scripts/bundle-paths.ts bundlePaths";
const MANIFEST = { about: "package/manifest.json", task: "TODO 7: package/manifest.json" };

const bundled = once(PATHS, async (t) => {
  const project = await builtProject(t);
  const making = t.harness<typeof Harness>().bundle(project.root);
  const files = await unzip(t, await t.until(making, "the bundle to be made"), "the bundle");
  t.assert(files.has("manifest.json"), "The bundle has no manifest.json at its top.");
  return files;
});

/** Starts it twice, side by side: for a user who sets both options, and one who sets only the key. */
async function mustRun(t: Tester, manifest: JsonObject, launch: HostLaunch, folder: ScratchFolder) {
  const { command } = launch;
  t.assert(command === "node", `The command is ${show(command)}, but a host supplies only "node".`);
  const keyOption = optionFor(t, manifest, launch, KEY);
  const seatsOption = optionFor(t, manifest, launch, MAX_SEATS);
  const { key, maxSeats } = someSettings(t);
  const entryPoint = folder.absolute(textOf(manifest.server?.entry_point));

  function start(name: string, answers: Record<string, string | number>) {
    const { args, env } = filledIn(t, manifest, launch, folder.root, answers);
    t.assert(
      args.some((arg) => resolve(folder.absolute(".."), arg) === entryPoint),
      `"args" should name the entry point by its whole path, since a host chooses the working ` +
        `folder. It is ${show(launch.args)}. A host puts the bundle's folder for \${__dirname}.`,
    );
    return startNode(t, args, env, name);
  }

  const both = await start("both options", { [keyOption]: key, [seatsOption]: maxSeats });
  const onlyKey = await start("only the key", { [keyOption]: key });
  t.about = PATHS;
  const first = await open(t, both, "legacy", "Is that in the bundle?");
  t.about = MANIFEST.about;
  await mustBook(t, first, { key, maxSeats });
  const second = await open(t, onlyKey, "legacy", "Is that in the bundle?");
  await mustBook(t, second, { key, maxSeats: DEFAULT_MAX_SEATS });
}

export const bundle: Check[] = [
  {
    id: "bundle-contents",
    title: "The bundle holds the server, and no secret, source or test",
    category: "security",
    points: 2,
    about: PATHS,
    task: "TODO 7 in package/scripts/bundle-paths.ts",
    rule: brief("The bundle holds no planted secret, and no TypeScript source or test."),
    nudge: "`mcpb pack` on your whole folder leaves out .env, but it keeps secrets.json.",
    outline: "List the manifest, package.json, dist/cli.js and data/shows.json, and no folder.",
    async run(t) {
      const files = await bundled(t);
      mustHoldOnlyWhatRuns(t, "The bundle", [...files.keys()], files);
    },
  },
  {
    id: "manifest-valid",
    title: "manifest.json is valid, and true of the server",
    category: "wire-fidelity",
    points: 2,
    ...MANIFEST,
    rule: brief("It is a valid manifest 0.3, with the package's version and the server's tools."),
    nudge: "`mcpb validate` checks the form. It passes any version, and tools that do not exist.",
    outline: 'Copy the version from package.json, and list the three tools in "tools".',
    async run(t) {
      const { parse, manifestJson } = await t.graderWork(import("./formats.ts"));
      const manifest = readJson(t, "manifest.json");
      parse(manifestJson, manifest, (problems) =>
        t.fail(`manifest.json is not valid. ${problems}`),
      );
      const { version } = readJson(t, "package.json");
      t.match(manifest, { version }, "For this package.json, manifest.json");
      const names = itemsOf(manifest.tools).map((tool) => tool?.name);
      const { tools } = await firstRun(t);
      t.match(names, inAnyOrder(tools), "For this server, the list of the manifest's tools");
    },
  },
  {
    id: "user-config",
    title: "The manifest asks the user for both settings, and keeps the key secret",
    category: "security",
    points: 2,
    ...MANIFEST,
    rule: brief("Each setting is one option of user_config, and reaches the server in env."),
    nudge:
      "A host masks and protects only what is marked. Any program can read another's arguments.",
    outline:
      'Declare a string with "required" and "sensitive", and a number with "default": 4 and ' +
      `"min": 1. In mcp_config.env, set each variable to "\${user_config.KEY}".`,
    async run(t) {
      const manifest = readJson(t, "manifest.json");
      const options = fieldsOf(manifest.user_config);
      const unset = satisfying("left out or false", (it) => !it);
      const common = { multiple: unset };
      const wanted = {
        [KEY]: {
          type: "string",
          required: true,
          sensitive: true,
          default: satisfying("left out, since everyone can read it", (it) => !it),
        },
        [MAX_SEATS]: {
          type: "number",
          required: unset,
          sensitive: unset,
          default: DEFAULT_MAX_SEATS,
          min: 1,
          max: satisfying(
            "left out, or at least the default",
            (it) => it === undefined || (typeof it === "number" && it >= DEFAULT_MAX_SEATS),
          ),
        },
      };
      for (const launch of await launchesOf(t, manifest)) {
        for (const [name, fields] of Object.entries(wanted)) {
          const option = options[optionFor(t, manifest, launch, name)];
          t.match(option, { ...fields, ...common }, `The option for ${name}`);
        }
        const secret = launch.env[KEY] ?? "";
        t.assert(
          !launch.args.some((arg) => arg.includes(secret)),
          'The key is in "args", where every program on the machine can read it.',
        );
      }
      const keys = Object.keys(options);
      t.assert(
        keys.length === 2,
        `The server has two settings, but user_config has ${show(keys)}.`,
      );
    },
  },
  {
    id: "bundle-runs",
    title: "The bundle is unpacked, and serves with the user's answers",
    category: "lifecycle",
    points: 4,
    ...MANIFEST,
    rule: brief("A host can unpack the bundle anywhere, and start it as its manifest says."),
    nudge: "The host has only the bundle, and fills in only the variables that it has a value for.",
    outline:
      `Set "entry_point" to "dist/cli.js", and "args" to ["\${__dirname}/dist/cli.js"]. Bundle ` +
      "every file that the server reads. Give the optional setting a default.",
    async run(t) {
      const manifest = readJson(t, "manifest.json");
      const files = await bundled(t);
      const entryPoint = manifest.server?.entry_point;
      t.assert(
        files.has(posix.normalize(textOf(entryPoint))),
        `The entry_point is ${show(entryPoint)}, and the bundle has no such file.`,
      );
      await firstRun(t);
      const nearest = files.get("dist/package.json") ?? files.get("package.json");
      t.about = nearest ? "package/package.json" : PATHS;
      t.assert(
        parseJson(String(nearest))?.type === "module",
        `The bundle has no package.json with "type": "module". So below another package.json, ` +
          `Node may read ${BUILT} as CommonJS, and fail.`,
      );
      t.about = MANIFEST.about;
      const folder = await scratchFolder(t, Object.fromEntries(files));
      for (const launch of await launchesOf(t, manifest))
        await mustRun(t, manifest, launch, folder);
    },
  },
];
