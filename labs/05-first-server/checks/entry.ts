import { basename, isAbsolute, join, sep } from "node:path";
import {
  type AwkwardCase,
  anyString,
  anyText,
  brief,
  type Check,
  checkGroup,
  including,
  listOf,
  openServer,
  show,
  someEra,
  startProgram,
  type Tester,
} from "../../../grader/author.ts";
import type { Paths } from "../host-entry.ts";
import { expectEcho } from "./echo.ts";
import type * as Harness from "./harness.ts";

function freshPaths(t: Tester): Paths {
  const node = join(t.sandbox.folder, `node ${t.random.name()}`, "node");
  const project = join(t.sandbox.folder, `my ${t.random.name()}`);
  return { node, project, script: join(t.random.name(), "pkb.mjs") };
}

async function entryFor(t: Tester, paths: Paths) {
  if (t.command) t.skip("hostConfig is TypeScript, and --command grades only a server.");
  const config = await t.harness<typeof Harness>().hostConfig(paths);
  t.note(`hostConfig(${show(paths, 400)})`);
  t.note(`gave ${show(config, 400)}`);
  const pkb = { command: anyText, args: listOf(anyString) };
  return t.match(config, { mcpServers: { pkb } }, "The config").mcpServers.pkb;
}

async function expectPaths(t: Tester, paths: Paths): Promise<void> {
  const { command, args } = await entryFor(t, paths);
  t.assert(
    isAbsolute(command),
    `The command ${show(command)} is not an absolute path. A host has its own PATH.`,
  );
  t.match(command, paths.node, "The command");
  const script = args.find((arg) => arg.includes(basename(paths.script))) ?? "";
  t.assert(!/^["']/.test(script), "No shell will remove the quotes around the script's path.");
  t.assert(!/^[$%~]/.test(script), `No shell will expand the start of ${show(script)}.`);
  t.assert(
    !script || isAbsolute(script),
    `${show(script)} is relative, and a host has its own working folder.`,
  );
  t.assert(
    script !== join(t.sandbox.folder, paths.script),
    "The script was resolved against the working folder. It is relative to `project`.",
  );
  const wanted = join(paths.project, paths.script);
  if (script) t.match(join(script), wanted, "The script's path");
  else t.match(args, including(wanted), "The list of arguments");
}

export const entry = checkGroup({ category: "transport", points: 2, about: "3" }, [
  {
    id: "entry-paths",
    title: "The entry has the absolute paths of node and the script",
    rule: brief("The entry `pkb` runs the given script with the given node, by absolute paths."),
    nudge:
      "What does a relative path mean in another working folder? Who removes quotes if there is no shell?",
    outline:
      "Return `{ mcpServers: { pkb: { command, args } } }`. Both paths must be absolute: " +
      "`command` is `paths.node`, and `args` is `[resolve(paths.project, paths.script)]`. Add " +
      "no quotes, even if a path has spaces.",
    async run(t) {
      await expectPaths(t, freshPaths(t));
      await expectPaths(t, freshPaths(t));
    },
  },
  {
    id: "entry-starts",
    title: "A host in another folder can start the server from the entry",
    early: true,
    rule: brief("The entry starts the server from any working folder, with no shell and no PATH."),
    nudge: "The grader runs `command` with `args` exactly as you wrote them, and calls echo.",
    outline:
      "Each item of `args` is one argument, even if it has spaces. The script must be the first one that is not an option.",
    async run(t) {
      const paths = { ...freshPaths(t), node: process.execPath };
      const { command, args } = await entryFor(t, paths);
      const script = join(paths.project, paths.script);
      await t.harness<typeof Harness>().install(script, t.programPath("main"));
      const launch = { command, args, cwd: t.sandbox.folder, env: { PATH: "" } };
      const { wire } = await startProgram(t, launch);
      await expectEcho(t, await openServer(t, wire, await someEra(t)), t.random.text());
    },
  },
]);

export const awkwardPaths: Check = {
  id: "awkward-paths",
  title: "The entry is right however the paths are spelled",
  category: "transport",
  points: 1,
  about: "3",
  awkward: true,
  rule: brief("The entry runs the given script with the given node, wherever they are."),
  nudge:
    'Do you join or cut paths as strings? What happens with "./", "../" or a separator at the end?',
  outline: "Use `paths.node` as it is, and `resolve(paths.project, paths.script)`.",
  async run(t) {
    const paths = freshPaths(t);
    await expectPaths(t, paths);
    const { node, project } = paths;
    const cases: AwkwardCase<Partial<Paths>>[] = [
      { what: "a script in the project's own folder", value: { script: "index.js" } },
      { what: 'a script that starts with "./"', value: { script: "./dist/server.cjs" } },
      { what: 'a script that starts with "../"', value: { script: "../out/server.js" } },
      {
        what: "a script in a hidden folder, with spaces",
        value: { script: ".build/my own pkb.js" },
      },
      { what: "a project that ends in a separator", value: { project: project + sep } },
      {
        what: "a project with signs in its name",
        value: { project: `${project} (é's #1) $& %20` },
      },
      { what: "a node program of another name", value: { node: `${node}-22.exe` } },
    ];
    await t.eachAwkward(cases, (change) => expectPaths(t, { ...paths, ...change }));
  },
};
