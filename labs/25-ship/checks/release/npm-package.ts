// TODO 5: the package is packed and installed by the real npm.

import { posix } from "node:path";
import {
  anyText,
  brief,
  type Check,
  fieldsOf,
  itemsOf,
  type JsonObject,
  parseJson,
  runNpm,
  satisfying,
  scratchFolder,
  show,
  type Tester,
  textOf,
} from "../../../../grader/author.ts";
import type * as Harness from "../harness.ts";
import { envOf, mustBook, open, someSettings, startNode } from "./hosting.ts";
import { firstRun, PROGRAM } from "./program.ts";
import { BUILT, builtProject, mustHoldOnlyWhatRuns, once, readJson } from "./project.ts";

const PLACE = { about: "package/package.json", task: "TODO 5: package/package.json" };
const NAME = /^(?=.{1,214}$)(@[a-z\d-][a-z\d._-]*\/)?[a-z\d][a-z\d._-]*$/;
const VERSION = /^(?=.{1,255}$)(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[\da-z.-]+)?(\+[\da-z.-]+)?$/i;
const RANGE_SIGNS = /^([\d\s.*^~<>=|vx-]|(?<=\d-)[a-z]+)+$/i;
const SHEBANG = /^#! ?\/usr\/bin\/env +(node *\r?\n|-S +node\s)/;
const DEPENDENCIES = ["dependencies", "optionalDependencies", "peerDependencies"];
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall"];

const packed = once(PLACE.about, async (t) => {
  const manifest = readJson(t, "package.json");
  t.assert(
    Array.isArray(manifest.files),
    'package.json has no list of "files", so npm packs the whole folder, with .env and the sources.',
  );
  // npm 10 runs "prepare" in spite of --ignore-scripts.
  const project = await builtProject(t, {
    "package.json": JSON.stringify({ ...manifest, scripts: undefined }),
  });
  const [report] = Object.values(parseJson(await runNpm(t, project, ["pack", "--json"])) ?? []);
  const tarball: unknown = await t.child.readFile(project.absolute(textOf(report?.filename)));
  if (!(tarball instanceof Buffer)) return t.fail("npm pack made no tarball.");
  return { tarball, paths: itemsOf(report?.files).map((file) => textOf(file?.path)) };
});

function mustStandAlone(t: Tester, manifest: JsonObject): void {
  for (const field of DEPENDENCIES) {
    const names = Object.keys(manifest[field] ?? {});
    t.assert(
      names.length === 0,
      `"${field}" has ${show(names)}, which an install would have to download. The build puts ` +
        `what the server imports into ${BUILT}, so only the build needs those.`,
    );
  }
  const script = INSTALL_SCRIPTS.find((name) => manifest.scripts?.[name]);
  t.assert(
    !script,
    `The script "${script}" would run on the machine of everyone who installs this.`,
  );
}

/** The command that `npx PACKAGE` runs, and its file. */
function commandOf(t: Tester, { name, bin }: JsonObject): { command: string; file: string } {
  const unscoped = posix.basename(textOf(name));
  const bins = Object.entries(typeof bin === "string" ? { [unscoped]: bin } : fieldsOf(bin));
  t.assert(bins.length > 0, 'package.json has no "bin", so the package has no command to start.');
  const isOneFile = new Set(bins.map(([, file]) => file)).size === 1;
  const [command, file] =
    (isOneFile ? bins[0] : bins.find(([key]) => key === unscoped)) ??
    t.fail(
      `"bin" has several commands and none is called ${show(unscoped)}, so npx cannot choose.`,
    );
  t.assert(
    !/\.[mc]?ts$/.test(textOf(file)),
    `"bin" names ${show(file)}, but Node runs no TypeScript under node_modules.`,
  );
  return { command: posix.basename(command), file: textOf(file) };
}

export const npmPackage: Check[] = [
  {
    id: "publishable",
    title: "npm would publish the package, and it says which Node it needs",
    category: "lifecycle",
    points: 1,
    ...PLACE,
    rule: brief("It has a valid name and version, is not private, and has engines.node."),
    nudge: "The starter is protected from being published by accident.",
    outline: 'Remove "private", and add `"engines": { "node": ">=20" }`.',
    async run(t) {
      const wanted = {
        name: satisfying("an npm name, in lower case", (it) => NAME.test(textOf(it))),
        version: satisfying("a version such as 1.2.0", (it) => VERSION.test(textOf(it))),
        private: satisfying("left out, or npm refuses to publish", (it) => !it),
        engines: { node: anyText },
      };
      const manifest = readJson(t, "package.json");
      const { node } = t.match({ engines: {}, ...manifest }, wanted, "package.json").engines;
      const isRange = /\d/.test(node) && RANGE_SIGNS.test(node);
      t.assert(
        isRange,
        `engines.node is ${show(node)}, which names no version of Node. Try ">=20".`,
      );
    },
  },
  {
    id: "package-contents",
    title: "The package holds the server, and no secret, source or test",
    category: "security",
    points: 3,
    ...PLACE,
    // Before any of the student's code is loaded beside npm.
    early: true,
    rule: brief("The package holds no planted secret, and no TypeScript source or test."),
    nudge: "You cannot list every secret that may lie in your folder one day. List what ships.",
    outline: 'Add `"files": ["dist/cli.js", "data/shows.json"]`. npm adds package.json itself.',
    async run(t) {
      // The SDK loads for the other checks while npm works.
      const [{ paths }] = await Promise.all([packed(t), t.harness<typeof Harness>().load()]);
      mustHoldOnlyWhatRuns(t, "The package", paths);
    },
  },
  {
    id: "installs",
    title: "It installs offline in an empty folder, and its command serves",
    category: "lifecycle",
    points: 4,
    ...PLACE,
    rule: brief("It installs with no download and no script, and npx finds a command that serves."),
    nudge:
      "The user has only what is in the tarball, and their system must know what runs the file.",
    outline:
      'Move "dependencies" into "devDependencies". Add `"bin": { "tickets-mcp": "dist/cli.js" }`. ' +
      'Start cli.ts with the line `#!/usr/bin/env node`. Keep the shows in "files".',
    async run(t) {
      const manifest = readJson(t, "package.json");
      mustStandAlone(t, manifest);
      const { command, file } = commandOf(t, manifest);
      const { tarball } = await packed(t);
      const home = await scratchFolder(t, { "../package.tgz": tarball });
      await firstRun(t);
      await runNpm(t, home, ["install", "../package.tgz"]);

      const installed = posix.join("node_modules", textOf(manifest.name), file);
      const text = await home.read(installed);
      if (text === undefined)
        return t.fail(`"bin" names ${show(file)}, which is not in the package.`);
      if (!SHEBANG.test(text)) {
        t.about = PROGRAM;
        t.fail(`${file} does not start with "#!/usr/bin/env node", so the system cannot run it.`);
      }
      // Node is started as that line would start it. On Windows, npm makes a script, not a link.
      const path = process.platform === "win32" ? installed : `node_modules/.bin/${command}`;
      const settings = { ...someSettings(t), maxSeats: 1 };
      const server = await startNode(t, [home.absolute(path)], envOf(settings));
      await mustBook(t, await open(t, server, "legacy", 'Is that in "files"?'), settings);
    },
  },
];
