// Real workspaces through real updates: from the first release, to a later kit, and killed on the way.

import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import which from "which";
import { zipOf } from "../../grader/class/out/zip.ts";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { readCode } from "../../grader/engine/pick/code.ts";
import { installKit } from "../../grader/learn/workspace/install.ts";
import { linkPackages } from "../../scripts/workspace.ts";
import { canMount, fill, privateMounts, READ_ONLY, SMALL_DISK } from "../support/disks.ts";
import { read, readJson, snapshot, tree } from "../support/files.ts";
import { scratch, writeCode } from "../support/mcplab.ts";
import { unpackRelease } from "../support/release.ts";
import { solvedWorkspace } from "../support/workspace.ts";

function editJson(path, change) {
  const json = readJson(path);
  change(json);
  writeFileSync(path, JSON.stringify(json, null, 2));
}

/** A terminal in `cwd`. There is no network, so `npm install` is a script that counts its calls. */
function terminal(cwd) {
  const tools = tree({ npm: '#!/bin/sh\necho "$@" >> "$0.log"', "npm.log": "" });
  chmodSync(join(tools, "npm"), 0o755);
  const env = { PATH: tools + delimiter + process.env.PATH, MCPLAB_STATE: undefined };
  const run = (command, args, options = {}) =>
    execa(command, args, { cwd, reject: false, ...options, env: { ...env, ...options.env } });
  return {
    node: (...args) => run(process.execPath, args),
    run,
    npmStart: () => run(which.sync("npm"), ["start"]),
    installs: () => read(tools, "npm.log").split("install").length - 1,
  };
}

async function scores(user, ...args) {
  const { stdout, stderr } = await user.node(
    "bin/mcplab.js",
    "check",
    "--json",
    "--seed",
    "1",
    ...args,
  );
  expect(stdout, stderr).toContain("labs");
  return Object.fromEntries(JSON.parse(stdout).labs.map(({ id, score, max }) => [id, score / max]));
}

/** The present kit with lab 01 as lab 00, another package, another script and another root file. */
function laterKit() {
  const kit = scratch();
  installKit(ROOT, kit, "all");
  rmSync(join(kit, "mcplab.lock"));
  for (const [path, text] of Object.entries(snapshot(kit))) {
    writeFileSync(join(kit, path), text.replaceAll("01-json-rpc", "00-json-rpc"), "latin1");
  }
  for (const top of ["labs", "solutions"]) {
    renameSync(join(kit, top, "01-json-rpc"), join(kit, top, "00-json-rpc"));
  }
  editJson(join(kit, "package.json"), (json) => Object.assign(json.dependencies, { later: "1" }));
  editJson(join(kit, "grader/learn/workspace/layout.json"), (layout) => {
    layout.written["NEWS.md"] = "News.";
    layout.scripts.later = "echo later";
  });
  // The way in changes too, so that half of this kit cannot start.
  renameSync(join(kit, "bin/start.js"), join(kit, "bin/later.js"));
  const start = read(kit, "bin/mcplab.js").replace("start.js", "later.js");
  return tree({ "bin/mcplab.js": start }, kit);
}

async function releasedWorkspace(isSolved) {
  const [release, root] = [await unpackRelease(), scratch()];
  await terminal(release).node("bin/mcplab.js", "init", root, "--no-install");
  linkPackages(root);
  const skeleton = readCode(join(root, "labs"));
  const work = [...readCode(join(release, "solutions"))].filter(
    ([key, { text }]) => isSolved(key) && text !== skeleton.get(key).text,
  );
  writeCode(join(root, "labs"), work);
  editJson(join(root, "package.json"), (json) => {
    json.dependencies.mine = "1";
    json.scripts.mine = "echo mine";
  });
  return { root, work, user: terminal(root) };
}

function expectMerged(root, kit, scripts = {}) {
  const json = readJson(root, "package.json");
  const { dependencies } = readJson(kit, "package.json");
  expect(json.dependencies).toMatchObject({ ...dependencies, mine: "1" });
  expect(json.scripts).toMatchObject({ ...scripts, mine: "echo mine" });
  expect(existsSync(join(root, "package.json.new"))).toBe(false);
  const view = "labs/24-app/poll-view.html";
  expect(read(root, view)).toBe(read(kit, "labs/24-app/checks/poll-view.html"));
  expect(Object.keys(snapshot(root)).filter((path) => path.endsWith("/"))).toEqual([]);
}

test("a solved workspace of the first release survives this update and the next", async () => {
  const { root, work, user } = await releasedWorkspace(() => true);
  const first = await scores(user);
  expect(Object.values(first)).toEqual(Array(20).fill(1));
  const answers = { input: "a\n".repeat(20) };
  await user.run("node", ["bin/mcplab.js", "quiz", "errors", "--seed", "5"], answers);
  const history = readJson(root, ".mcplab/quiz.json").questions;
  expect(Object.keys(history)).not.toEqual([]);

  expect((await user.node("bin/mcplab.js", "update", ROOT)).exitCode).toBe(0);
  const started = await user.npmStart();
  expect(started.stdout, started.stderr).toMatch(/01-json-rpc.*labs passed/s);
  expect(started.exitCode).toBe(0);
  expectMerged(root, ROOT);
  for (const [key, { text }] of work) expect(read(root, "labs", key), key).toBe(text);
  // Checks get stricter, so the work need not have full marks. It scores as it would if handed in.
  const second = await scores(user);
  const handedIn = writeCode(scratch(), work);
  expect(second).toEqual(await scores(terminal(ROOT), "--submission", handedIn));
  for (const id of Object.keys(first)) {
    expect(second[id], id).toBeGreaterThan(0);
    expect(readJson(root, ".mcplab/progress.json").labs[id].passed, id).toBe(true);
  }
  expect((await user.node("mcplab", "update", ROOT)).stdout).toBe("Updated 0 files and removed 0.");

  const [kit, zip, installs] = [laterKit(), join(scratch(), "main.zip"), user.installs()];
  const entries = Object.keys(snapshot(kit)).map((it) => [
    `main/${it}`,
    readFileSync(join(kit, it)),
  ]);
  writeFileSync(zip, await zipOf(entries));
  const updated = await user.node("mcplab", "update", zip);
  expect(updated.stdout, updated.stderr).toContain("labs/01-json-rpc is now labs/00-json-rpc");
  expect(user.installs()).toBe(installs + 1);
  expectMerged(root, kit, { later: "echo later" });
  expect([read(root, "NEWS.md"), existsSync(join(root, "labs/01-json-rpc"))]).toEqual([
    "News.",
    false,
  ]);
  expect(await scores(user)).toEqual(second);
  expect((await user.npmStart()).stdout).toContain("00-json-rpc");

  const quizzes = await user.node("mcplab", "quiz", "--list");
  expect([quizzes.exitCode, quizzes.stderr]).toEqual([0, ""]);
  expect(readJson(root, ".mcplab/quiz.json").questions).toEqual(history);
}, 900_000);

test("the first release can go straight to a kit with a new package and a renumbered lab", async () => {
  const { root, user } = await releasedWorkspace((key) => /^0[12]-/.test(key));
  const kit = laterKit();
  await user.node("bin/mcplab.js", "update", kit);
  expect(user.installs()).toBe(0);
  expect((await user.npmStart()).exitCode).toBe(0);
  expect(user.installs()).toBe(1);
  expectMerged(root, kit, { later: "echo later" });
  expect(existsSync(join(root, "labs/01-json-rpc"))).toBe(false);
  expect(read(root, "labs/00-json-rpc/jsonrpc.ts")).not.toContain('throw new Error("TODO');
  expect(read(root, "labs/02-server/session.ts")).not.toContain("01-json-rpc");
  expect((await user.node("mcplab", "run", "server")).exitCode).toBe(0);
});

const killedAt = (user, step, ...args) =>
  user.run(
    process.execPath,
    ["--import", pathToFileURL(join(ROOT, "tests/support/disk-steps.js")).href, ...args],
    { env: { KILL_AT_STEP: String(step) } },
  );

test("an edited package.json is merged with only the first release's packages installed", async () => {
  const { root, user } = await releasedWorkspace(() => false);
  const { dependencies } = readJson(root, "package.json");
  rmSync(join(root, "node_modules"));
  for (const name of Object.keys(dependencies).filter((it) => it !== "mine")) {
    mkdirSync(dirname(join(root, "node_modules", name)), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), join(root, "node_modules", name), "junction");
  }
  expect((await user.node("bin/mcplab.js", "update", ROOT)).exitCode).toBe(0);
  const { stderr } = await user.node("bin/mcplab.js", "list");
  expectMerged(root, ROOT);
  expect(stderr).toContain("delete node_modules");
});

test("where the first release's updater was killed, another copy of the kit repairs it", async () => {
  const { root, work, user } = await releasedWorkspace((key) => key.startsWith("01-"));
  await user.node("bin/mcplab.js", "--help");
  expect((await killedAt(user, 150, "bin/mcplab.js", "update", ROOT)).signal).toBe("SIGKILL");
  await terminal(ROOT).node("mcplab", "update", ".", "--workspace", root);
  expect((await user.node("mcplab", "list")).exitCode).toBe(0);
  expectMerged(root, ROOT);
  for (const [key, { text }] of work) expect(read(root, "labs", key), key).toBe(text);
});

const workspace = () => solvedWorkspace("01-json-rpc", "02-server");

test("after kill -9 of update, the next command works, on the old kit or the new", async () => {
  const [kit, original] = [laterKit(), workspace()];
  await terminal(original).node("mcplab", "--help");
  const prepared = async () => {
    const root = scratch();
    cpSync(original, root, { recursive: true, verbatimSymlinks: true });
    const user = terminal(root);
    await user.node("mcplab", "--help");
    return { root, user };
  };
  const done = await prepared();
  const { stderr } = await killedAt(done.user, -1, "mcplab", "update", kit);
  const steps = /steps: (.*)/.exec(stderr)[1].split(",");
  const [before, after] = [snapshot(original), snapshot(done.root)];
  const firstRemoval = steps.indexOf("unlinkSync");
  const firstWrite = steps.indexOf("mkdirSync", firstRemoval);
  const beforeInstall = steps.lastIndexOf("renameSync") + 1;

  // interrupted-update.test.ts tries every step. These are one of each phase.
  const points = [20, firstRemoval + 5, firstWrite + 10, beforeInstall - 100, beforeInstall];
  for (const step of points) {
    const { root, user } = await prepared();
    expect((await killedAt(user, step, "mcplab", "update", kit)).signal).toBe("SIGKILL");
    // The start that finishes it is killed too.
    await killedAt(user, 3, "mcplab", "--help");
    expect(await scores(user, "json-rpc", "server")).toEqual({ "json-rpc": 1, server: 1 });
    rmSync(join(root, ".mcplab/results"), { recursive: true });
    rmSync(join(root, ".mcplab/progress.json"));
    const isCommitted = step > firstRemoval;
    expect(snapshot(root), `step ${step}`).toMatchObject(isCommitted ? after : before);
    expect((await user.node("mcplab", "update", kit)).exitCode).toBe(0);
    expect(snapshot(root), `step ${step}, again`).toEqual(after);
    expect(user.installs(), `step ${step}`).toBe(1);
  }
}, 900_000);

test.runIf(canMount).each([
  ["full", [SMALL_DISK, fill(100)]],
  ["read-only", [READ_ONLY]],
])("on a disk that is %s, update changes nothing", async (cause, steps) => {
  const env = { TMPDIR: scratch(), KIT: laterKit() };
  const run = await privateMounts({ cwd: workspace(), env });
  for (const step of steps) await run(step);
  const contents = async () => (await run("find . -type f | sort | xargs -d '\\n' cksum")).stdout;
  const before = await contents();
  expect(await run('node mcplab update "$KIT" --no-install')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(`^mcplab: .*the disk is ${cause}.*$`),
  });
  expect(await contents()).toBe(before);
  expect((await run("node mcplab check 1")).exitCode).toBe(0);
});

test.runIf(canMount)("update works where labs/ is a disk of its own", async () => {
  const run = await privateMounts({ cwd: workspace(), env: { KIT: laterKit() } });
  await run("mount --bind labs labs");
  expect((await run('node mcplab update "$KIT" --no-install')).stderr).toBe("");
  expect((await run("node mcplab check 0 2")).exitCode).toBe(0);
});
