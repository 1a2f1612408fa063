import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { installKit } from "../../grader/learn/workspace/install.ts";
import { FINISHER, JOURNAL, resume } from "../../grader/learn/workspace/journal.js";
import { watchSteps } from "../support/disk-steps.js";
import { snapshot, tree } from "../support/files.ts";

import { newer, workspace } from "../workspace/small-kits.ts";

/** Runs an update whose steps fail where `fails` says so. Gives the error, if there was one. */
function failing(from, root, fails) {
  const stop = watchSteps((step, name) => {
    if (fails(step, name)) throw Object.assign(new Error("ENOSPC"), FULL_DISK);
  });
  try {
    installKit(from, root, "all");
  } catch (error) {
    return error;
  } finally {
    stop();
  }
}
const FULL_DISK = { code: "ENOSPC", syscall: "write" };
const isCommitted = (root) => existsSync(join(root, JOURNAL, FINISHER));

function nextStart(root) {
  vi.spyOn(console, "error").mockImplementation(() => {});
  if (isCommitted(root)) resume(pathToFileURL(root));
  return Object.fromEntries(
    Object.entries(snapshot(root)).filter(([path]) => !path.startsWith(".mcplab/")),
  );
}

test.each([
  ["the process ends", () => true],
  ["the disk fills", (name) => !/^(rm|unlink)/.test(name)],
])("an update is whole or not there, at whichever step %s", (_cause, isStopped) => {
  const [from, done] = [newer(), workspace()];
  const before = snapshot(done);
  let steps = 0;
  failing(from, done, () => void steps++);
  const after = snapshot(done);
  const bytes = Object.entries(before).map(([path, text]) => [path, Buffer.from(text, "latin1")]);

  const outcomes = new Set();
  for (let at = 0; at < steps; at++) {
    const root = tree(Object.fromEntries(bytes));
    failing(from, root, (step, name) => step >= at && isStopped(name));
    const found = nextStart(root);
    outcomes.add(found["bin/mcplab.js"]);
    expect(found, `step ${at}`).toEqual(found["bin/mcplab.js"] === "start" ? before : after);
    installKit(from, root, "all");
    expect(snapshot(root), `step ${at}, again`).toEqual(after);
  }
  expect([...outcomes]).toEqual(["start", "start 2"]);
});

test("an interrupted update keeps what is edited before the next start", () => {
  const root = workspace();
  expect(failing(newer(), root, () => isCommitted(root)).message).toMatch(/not finished/);
  const late = { "grader/cli/main.ts": "late", "grader/gone/old.ts": "late" };
  tree({ ...late, "labs/01-a/given.ts": "late" }, root);
  expect(nextStart(root)).toMatchObject({
    ...late,
    "grader/cli/main.ts.new": "main 2",
    "labs/02-a/given.ts": "late",
  });
});

test("an update is left to the process that is still at it", () => {
  const root = workspace();
  tree({ [`${JOURNAL}/owner-${process.ppid}`]: "" }, root);
  expect(() => installKit(newer(), root, "all")).toThrow(/An update is running/);
});
