import { readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeEach, expect, test } from "vitest";
import { codeOf, writeCode } from "../../grader/engine/pick/code.ts";
import { skeletonCode } from "../../grader/engine/pick/sources.ts";
import { makeWorkspace, startWatch } from "../../scripts/workspace.ts";
import { solved } from "../support/code.ts";
import { read, readJson } from "../support/files.ts";
import { scratch } from "../support/mcplab.ts";
import { runIn } from "../support/workspace.ts";

const root = makeWorkspace(scratch(afterAll));
const state = join(root, ".mcplab");
const work = join(root, "labs/01-json-rpc/jsonrpc.ts");
const buggy = solved().replace("id !== undefined && { id }", "id && { id }");
const run = (...args) => runIn(root, ...args);
const progress = () => readJson(state, "progress.json");

beforeEach(() => {
  rmSync(state, { recursive: true, force: true });
  writeCode(join(root, "labs"), codeOf(skeletonCode(), [{ folder: "01-json-rpc" }]));
});

test("without a terminal, watch prints the scores as they are now, and the next step", async () => {
  expect((await run("watch")).stdout).toMatch(/01-json-rpc.* 0\/\d+.*20-capstone.*Next: TODO 1 /s);
  writeFileSync(work, solved());
  expect((await run("watch")).stdout).toMatch(/01-json-rpc.* (\d+)\/\1\n.*Next: TODO A1 /s);
});

test("hints come one step at a time, and start again with the next failure", async () => {
  const steps = async () => (await run("hint")).stdout.match(/Nudge|Rule|Outline/g);
  expect(await steps()).toEqual(["Nudge"]);
  expect(await steps()).toEqual(["Nudge", "Rule"]);
  expect(await steps()).toEqual(["Nudge", "Rule", "Outline"]);
  writeFileSync(work, buggy);
  expect(await steps()).toEqual(["Nudge"]);
  writeFileSync(work, "const = 1;");
  expect((await run("hint")).stdout).toMatch(/jsonrpc.ts:1.*No check can run/s);
});

test("trace marks the message at fault, and names the checks if it cannot tell which", async () => {
  writeFileSync(work, buggy);
  expect((await run("trace", "1")).stdout).toMatch(/✗ │◀── error -32603/);
  expect(await run("trace", "1", "nonsense")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("built-ids"),
  });
});

test("solution shows nothing of a lab that is not passed, unless told to", async () => {
  writeFileSync(work, buggy);
  expect(await run("solution", "1")).toMatchObject({ exitCode: 2, stdout: "" });
  expect((await run("solution", "1", "--yes")).stdout).toMatch(
    /^-.*\(id && .*\n\+.*id !== undefined/m,
  );
  writeFileSync(work, solved());
  expect((await run("solution", "1")).exitCode).toBe(0);
});

test("reset keeps a backup, and a second reset does not bury it", async () => {
  writeFileSync(work, buggy);
  const backup = /Your work is in (.*)/.exec((await run("reset", "1")).stdout)[1];
  expect(read(root, backup, "jsonrpc.ts")).toBe(buggy);
  expect(read(work)).toContain('throw new Error("TODO 1")');
  await run("reset", "1");

  writeFileSync(work, solved());
  const replaced = /What it replaced is in (.*)/.exec(
    (await run("reset", "1", "--undo")).stdout,
  )[1];
  expect(read(work)).toBe(buggy);
  expect(read(root, replaced, "jsonrpc.ts")).toBe(solved());
});

test("damaged progress is set aside with a message, and newer progress is left alone", async () => {
  await run("hint");
  writeFileSync(join(state, "progress.json"), '{"format":1,"labs":');
  expect(await run("list")).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/damaged/),
  });
  expect(readdirSync(state).filter((name) => name.includes(".damaged-"))).toHaveLength(1);

  writeFileSync(join(state, "progress.json"), '{"format":99}');
  expect(await run("hint")).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/newer/) });
  expect(progress()).toEqual({ format: 99 });
});

test("watch mode: choose a path, fail, take a hint, save mid-run, pass, move on", async (context) => {
  const watch = startWatch(root);
  context.onTestFinished(() => watch.quit());
  await watch.shows(/Which way/);
  watch.press("\r");
  await watch.shows(/TODO 1 is not filled in/);
  watch.press("h");
  await watch.shows(/Nudge/);
  const heldSeed = progress().labs["json-rpc"].seed;

  writeFileSync(`${work}~`, buggy.replace("const isCall =", "const isCall: number ="));
  renameSync(`${work}~`, work);
  await watch.shows(/id should be 0.*Type error at labs\/01-json-rpc\/jsonrpc.ts:\d+/s);
  expect(progress().labs["json-rpc"].seed).toBe(heldSeed);

  // The check that was failing is judged at once, although an earlier one now hangs.
  writeFileSync(work, solved().replace(/function notification\(.*\{/, "$& for (;;) {}"));
  await watch.shows(/✓ The ids 0.*grading…/s);
  writeFileSync(work, solved());
  await watch.shows(/01-json-rpc passes/);
  expect(progress().labs["json-rpc"]).toMatchObject({ passed: true });
  expect(progress().labs["json-rpc"].seed).not.toBe(heldSeed);

  watch.press("n");
  await watch.shows(/TODO A1 is not filled in/);
  watch.press("l");
  await watch.shows(/The protocol by hand\n {2}01-json-rpc.*\n❯ 02-server/);
  expect(await watch.quit()).toBe(0);
});

test("run names an unfilled TODO and its place, caught or not, and shows no stack trace", async () => {
  const { stderr, exitCode } = await run("run", "json-rpc");
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/^TODO 1 at labs\/01-json-rpc\/jsonrpc\.ts:\d+ is not filled in yet\./);
  expect(stderr).toContain("Next: TODO 1 ");
  expect(stderr).not.toContain("    at ");

  const demo = join(root, "labs/01-json-rpc/demo.ts");
  writeFileSync(
    demo,
    `import { request } from "./jsonrpc.ts";
    class Mine extends Error {}
    try { request(1, "ping"); } catch {}
    throw new Mine("A bug of my own");`,
  );
  expect((await run("run", "json-rpc")).stderr).toMatch(
    /^TODO 1 at .*Mine.*A bug of my own\n +at .*demo\.ts:4/s,
  );
});

test("check leaves no official client waiting when the student's server never answers", async () => {
  const tellsWhatLingers = `data:text/javascript,
    const print = console.log;
    console.log = (...report) => {
      print(...report);
      setTimeout(() => console.error(process.getActiveResourcesInfo().join()), 10_000).unref();
    };`;
  const env = { MCPLAB_STATE: state };
  const args = ["--import", tellsWhatLingers, "bin/mcplab.js", "check", "capstone"];
  const { stdout, stderr } = await execa(process.execPath, args, { cwd: root, env, reject: false });
  expect(stdout).toContain("Score 0/");
  expect(stderr).not.toContain("Timeout");
});
