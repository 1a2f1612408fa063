// No stack trace and no wrong grade from a missing install, a damaged cache or a bad disk.

import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { PRETEND_TERMINAL } from "../../scripts/workspace.ts";
import { canMount, fill, privateMounts, READ_ONLY, SMALL_DISK } from "../support/disks.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { ownCopy, solvedWorkspace } from "../support/workspace.ts";

const FULL_MARKS = /Score (\d+)\/\1 /;
const workspace = () => solvedWorkspace("01-json-rpc", "05-first-server");

function expectOneMessage({ exitCode, stderr }, pattern) {
  expect(stderr).toMatch(pattern);
  expect(stderr).toMatch(/^mcplab: .*$/);
  expect(exitCode).toBe(2);
}

describe("the install", () => {
  test("with no packages and no network, every way to start says what failed", async () => {
    const cwd = workspace();
    rmSync(join(cwd, "node_modules"));
    const env = { npm_config_cache: scratch(), npm_config_offline: "true", NODE_PATH: undefined };
    for (const line of ["node mcplab list", "npx --no mcplab list", "npm start --silent"]) {
      const [command, ...args] = line.split(" ");
      const result = await execa(command, args, { cwd, env, reject: false });
      expect(result.stderr, line).toMatch(/\nmcplab: npm could not install the packages.*$/);
      expect(result.exitCode).toBe(2);
    }
  });

  const remove = (path) => rmSync(path, { recursive: true });
  const cut = (path) => writeFileSync(path, "export const a = {");
  test.each([
    ["esbuild", ".", remove],
    ["esbuild", "lib/main.js", remove],
    ["esbuild", "lib/main.js", (path) => writeFileSync(path, "var a = {")],
    ["valibot", ".", remove],
    ["valibot", "dist", remove],
    ["valibot", "dist/index.mjs", cut],
    ["execa", ".", remove],
    ["jsonc-parser", ".", remove],
    // Only the student's code imports these, and it is not their fault.
    ["zod", ".", remove],
    ["@modelcontextprotocol/server", "dist/stdio.cjs", remove],
  ])("damage to %s, at %s, is named", async (name, part, damage) => {
    const root = workspace();
    damage(join(ownCopy(root, name), part));
    const usedBy = { execa: ["run", "1"], "jsonc-parser": ["doctor", "--config", "package.json"] };
    const args = usedBy[name] ?? ["check", "5"];
    const result = await mcplab(args, { root, env: { NODE_PATH: undefined } });
    expectOneMessage(
      result,
      new RegExp(`package ${name} is missing or damaged.*delete node_modules`),
    );
  });

  test.each(["zod/nothing", "@modelcontextprotocol/sdk", "@modelcontextprotocol/sdk/nothing.js"])(
    "an import of %s, which never existed, stays the student's mistake",
    async (specifier) => {
      const root = workspace();
      writeFileSync(join(root, "labs/05-first-server/pkb.ts"), `export * from "${specifier}";`);
      expect((await mcplab(["check", "5"], { root })).exitCode).toBe(1);
    },
  );

  test.each(["18.20.4", "20.18.3"])("Node %s is told that it is too old", async (node) => {
    const pretend = `data:text/javascript,Object.defineProperty(process.versions,"node",{value:"${node}"})`;
    const result = await execa("node", ["--import", pretend, "mcplab"], { reject: false });
    expectOneMessage(result, new RegExp(`This is Node ${node}.*20\\.19`));
  });
});

test("a command that can never finish is the grader's fault, and no success", async () => {
  const root = workspace();
  writeFileSync(
    join(root, "grader/cli/hint.ts"),
    "export const hint = () => new Promise(() => {});",
  );
  const { exitCode, stderr } = await mcplab(["hint"], { root });
  expect(stderr).toContain("The command stopped before its end.");
  expect(exitCode).toBe(2);
});

test("a cache is rebuilt, however it is damaged", async () => {
  const root = workspace();
  const cache = join(root, ".cache");
  const each = (pattern, damage) => () => {
    const files = readdirSync(cache, { recursive: true }).filter((it) => pattern.test(it));
    expect(files, `${pattern}`).not.toEqual([]);
    for (const file of files) damage(join(cache, file));
  };
  const write = (text) => (path) => writeFileSync(path, text);
  const toFile = (path) => {
    rmSync(path, { recursive: true });
    writeFileSync(path, "");
  };
  const damages = [
    () => {},
    each(/\.json$/, write("")),
    each(/\.json$/, write("{}")),
    each(/outlines\.json$/, write("[{}]")),
    each(/chunk-[A-M]/, rmSync),
    each(/\.cjs$/, write("")),
    each(/\.bin$/, write("")),
    each(/\.bin$/, (path) => writeFileSync(path, readFileSync(path).fill(255, 200))),
    each(/^cli\.json$/, (path) => {
      rmSync(path);
      mkdirSync(path);
    }),
    each(/^[^/\\]+(?<!\.json)$/, toFile),
    () => toFile(cache),
  ];
  for (const damage of damages) {
    damage();
    const [check, list] = [
      await mcplab(["check", "5"], { root }),
      await mcplab(["list"], { root }),
    ];
    expect(check.stderr + list.stderr).toBe("");
    expect(check.stdout).toMatch(FULL_MARKS);
    expect(list.stdout).toContain("2 of ");
  }
});

describe.runIf(canMount)("a disk that takes nothing", () => {
  test.each([
    ["read-only", [READ_ONLY]],
    ["full", [SMALL_DISK, fill()]],
  ])("on one that is %s, a grade is shown with no cache to start from", async (cause, steps) => {
    const run = await privateMounts({ cwd: workspace(), env: { TMPDIR: scratch() } });
    for (const step of steps) expect((await run(step)).stderr).toBe("");

    const check = await run("node mcplab check 1 5");
    expect(check.stdout).toMatch(FULL_MARKS);
    expect(check.stderr).toMatch(new RegExp(`^mcplab: Your progress is not saved.* is ${cause}.$`));
    expect(check.exitCode).toBe(0);
    expect((await run("node mcplab list")).stdout).toContain("2 of ");
    expect((await run("node mcplab hint 2")).stdout).toContain("Nudge");
    expect((await run("node mcplab run 1")).exitCode).toBe(0);
    for (const command of ["reset 1", "pack --out a/b.zip", "init a/b --no-install"]) {
      expectOneMessage(await run(`node mcplab ${command}`), /read-only|full|no space/);
    }
  });

  test("with the temporary folder full too, commands do what needs no room", async () => {
    const cwd = workspace();
    const run = await privateMounts({ cwd, env: { TMPDIR: cwd } });
    await run(SMALL_DISK);
    await run("node mcplab list");
    await run(fill());
    expect((await run("node mcplab list")).stdout).toContain("2 of ");
    expectOneMessage(await run("node mcplab check 1"), /the disk is full/);
    expectOneMessage(await run("node mcplab list > scores.txt"), /the disk is full/);
    await run(`rm -r .cache; rm filler; ${fill(1000)}`);
    expectOneMessage(await run("node mcplab list"), /the disk is full/);
  });

  test("watch mode shows the verdict, the type errors, and that nothing is saved", async () => {
    const cwd = workspace();
    appendFileSync(join(cwd, "labs/01-json-rpc/jsonrpc.ts"), "export const n: number = 'a';");
    const run = await privateMounts({ cwd, env: { TMPDIR: scratch(), PRETEND_TERMINAL } });
    await run(READ_ONLY);
    const watch = run('node --import "$PRETEND_TERMINAL" mcplab watch 1');
    // The first start asks for a path.
    watch.stdin.write("\r");
    let screen = "";
    for await (const chunk of watch.stdout.iterator({ destroyOnReturn: false })) {
      screen += chunk;
      if (/not assignable|No verdict/.test(screen)) break;
    }
    watch.stdin.end("q");
    expect((await watch).stdout).toMatch(/ (\d+)\/\1\n.*not assignable.*progress is not saved/s);
  });

  test("progress that only half fits stays as it was", async () => {
    const run = await privateMounts({ cwd: workspace(), env: { TMPDIR: scratch() } });
    const ids = Array.from({ length: 1000 }, (_, i) => `question-${i}`);
    const questions = Object.fromEntries(ids.map((id) => [id, { asked: 1, missed: 0, streak: 1 }]));
    const history = JSON.stringify({ format: 1, questions });
    await run(SMALL_DISK);
    await run(`mkdir .mcplab; printf %s '${history}' > .mcplab/quiz.json; ${fill(8)}`);
    const { stderr } = await run("yes a | head -50 | node mcplab quiz errors --seed 5");
    expect(stderr).toMatch(/not saved.*quiz\.json.*full/);
    expect((await run("cat .mcplab/quiz.json")).stdout).toBe(history);
  });
});
