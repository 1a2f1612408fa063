// The commands, watch mode and the page tell a learner the same thing.

import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadSyllabus } from "../../grader/engine/course/syllabus.ts";
import { startWeb } from "../../scripts/web.ts";
import { startWatch } from "../../scripts/workspace.ts";
import { RPC, solved, untouched } from "../support/code.ts";
import { readJson, tree } from "../support/files.ts";
import { runIn, solvedWorkspace } from "../support/workspace.ts";

const save = (root, text) => tree({ [`labs/${RPC}`]: text }, root);
const WRONG_CODE = solved().replace("ErrorCode.ParseError", "ErrorCode.InternalError");

test("after a change of path, the page and list name the same lab", async () => {
  const path = (title) => loadSyllabus().paths.find((it) => it.title === title);
  const [short, long] = [path("One afternoon"), path("Wire first")];
  const labs = short.steps.filter(({ kind }) => kind === "lab");
  const root = solvedWorkspace(...labs.map(({ file }) => file.split("/")[1]));
  const lessons = long.steps.map(({ id }) => id);
  const files = {
    "progress.json": { path: short.id },
    "reading.json": {
      lessons: lessons.filter((id) => loadSyllabus().lessons.some((it) => it.id === id)),
    },
  };
  for (const [name, data] of Object.entries(files)) {
    tree({ [name]: JSON.stringify({ format: 1, ...data }) }, join(root, ".mcplab"));
  }
  expect((await runIn(root, "list")).stdout).toContain("finished all the labs of your path");

  const web = await startWeb(root);
  onTestFinished(web.stop);
  const body = new URLSearchParams({ path: long.id });
  const page = await (await fetch(`${web.url}/path`, { method: "POST", body })).text();
  expect(page).toMatch(/id="up-next"[^>]*href="\/labs\/01-json-rpc/);
  expect((await runIn(root, "list")).stdout).toMatch(/Read +labs\/01-json-rpc/);
});

test("check LAB CHECK runs that check, and stores no score", async () => {
  const root = solvedWorkspace("01-json-rpc", "02-server");
  const { stdout, exitCode } = await runIn(root, "check", "server", "ping");
  expect([exitCode, stdout.match(/^[✓✗○]/gm)]).toEqual([0, ["✓"]]);
  expect(stdout).not.toMatch(/\d\/\d/);
  expect(existsSync(join(root, ".mcplab/progress.json"))).toBe(false);

  save(root, untouched());
  const todo = await runIn(root, "check", "1", "built-ids", "--json");
  expect(todo.exitCode).toBe(1);
  expect(JSON.parse(todo.stdout).labs[0].checks).toMatchObject([
    { id: "built-ids", status: "fail" },
  ]);
  expect(await runIn(root, "check", "server", "clinet")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/no lab "clinet".*No check of 02-server.*ping/s),
  });
});

test("check groups what is to do, and keeps another check's output away from a failure", async () => {
  const root = solvedWorkspace();
  const { stdout } = await runIn(root, "check", "server");
  expect(stdout).toMatch(/^Part A\nTODO A1\n○ .*^Part B\nTODO B\d\n○ /ms);
  expect(stdout).not.toContain("✗");
  expect((await runIn(root, "check", "migrate")).stdout).toMatch(/^[^✗]*○[^✗]*$/);

  save(root, WRONG_CODE.replace(/^export function request.*$/m, '$& console.log("noise");'));
  const report = (await runIn(root, "check", "1")).stdout;
  expect(report).not.toContain("noise");
  const command = report.match(/To see it: node mcplab\s+(check\s+\S+\s+\S+)/)[1];
  expect((await runIn(root, ...command.split(/\s+/))).stdout).toContain("│ noise");
});

test("hints stay when another check's are taken, also those that release 0.1.0 stored", async () => {
  const root = solvedWorkspace();
  const steps = async () => (await runIn(root, "hint", "1")).stdout.match(/Nudge|Rule|Outline/g);
  await steps();
  const progress = readJson(root, ".mcplab/progress.json");
  const { hintsShown, ...lab } = progress.labs["json-rpc"];
  progress.labs["json-rpc"] = { ...lab, hints: { check: Object.keys(hintsShown)[0], shown: 1 } };
  tree({ ".mcplab/progress.json": JSON.stringify(progress) }, root);

  save(root, WRONG_CODE);
  expect(await steps()).toEqual(["Nudge"]);
  save(root, untouched());
  expect(await steps()).toEqual(["Nudge", "Rule"]);
  save(root, WRONG_CODE);
  expect(await steps()).toEqual(["Nudge", "Rule"]);
});

test("watch mode follows a save back to an earlier lab, and recovers from trouble unasked", async () => {
  const root = solvedWorkspace();
  const watch = startWatch(root, ["server"]);
  onTestFinished(() => watch.quit());
  await watch.shows(/Which way/);
  watch.press("\r");
  await watch.shows(/TODO A1 is not filled in/);
  save(root, solved());
  await watch.shows(/01-json-rpc passes/);

  const [checks, away] = [join(root, "labs/01-json-rpc/checks"), join(root, "away")];
  renameSync(checks, away);
  save(root, WRONG_CODE);
  await watch.shows(/No verdict/);
  renameSync(away, checks);
  await watch.shows(/-32700.*-32603/s);
});
