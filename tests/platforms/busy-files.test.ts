// Windows refuses to rename over a file that another program has open.

import fs from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { afterEach, expect, test, vi } from "vitest";
import { replaceFile } from "../../grader/engine/course/disk.js";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { Store } from "../../grader/learn/store.ts";
import { installKit } from "../../grader/learn/workspace/install.ts";
import { linkPackages } from "../../scripts/workspace.ts";
import { read, scratchFile } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { pretendPlatform } from "./support.ts";

afterEach(() => vi.restoreAllMocks());

/** The next `times` renames to a path with this ending fail. */
function holdOpen(ending: string, times: number, code = "EPERM") {
  const rename = fs.renameSync;
  let left = times;
  return vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
    if (!String(to).endsWith(ending) || left-- <= 0) return rename(from, to);
    throw Object.assign(new Error(code), { code, syscall: "rename", path: from });
  });
}

test.each(["EPERM", "EBUSY", "EACCES"])("%s that passes is waited out", (code) => {
  const path = scratchFile("grades.csv", "old");
  pretendPlatform("win32");
  holdOpen("grades.csv", 3, code);
  replaceFile(path, "new");
  expect(read(path)).toBe("new");
});

test("elsewhere, EPERM is final", () => {
  const path = scratchFile("grades.csv", "old");
  pretendPlatform("linux");
  holdOpen("grades.csv", 1);
  expect(() => replaceFile(path, "new")).toThrow("EPERM");
});

test("progress that stays open is named, and neither it nor the new data is lost", () => {
  const path = scratchFile("progress.json", '{"format":1,"score":1}');
  const store = new Store(path, 1, v.object({ score: v.number() }));
  const warn = vi.spyOn(console, "error").mockImplementation(() => {});
  pretendPlatform("win32");
  holdOpen("progress.json", Number.POSITIVE_INFINITY);
  store.write({ score: 2 });
  expect(warn.mock.calls.join()).toContain(`${path} is open in another program`);
  expect([JSON.parse(read(path)).score, store.read().score]).toEqual([1, 2]);
  expect(fs.readdirSync(join(path, ".."))).toEqual(["progress.json"]);
});

test("an update names the file to close, and the next command finishes it", async () => {
  const root = scratch();
  pretendPlatform("win32");
  holdOpen("tsconfig.json", Number.POSITIVE_INFINITY);
  expect(() => installKit(ROOT, root, "all")).toThrow(/tsconfig\.json is open in another program/);
  // The finisher must run while the kit's own files are half replaced.
  expect(read(root, ".mcplab/update/finish.mjs")).not.toMatch(/from "\./);
  vi.restoreAllMocks();
  fs.rmSync(join(root, ".mcplab/update", `owner-${process.pid}`));
  expect((await mcplab(["--help"], { root: linkPackages(root) })).exitCode).toBe(0);
  expect(read(root, "tsconfig.json")).toBe(read(ROOT, "tsconfig.json"));
});
