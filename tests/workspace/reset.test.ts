import fs, {
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { tree } from "../support/files.ts";
import { scratch } from "../support/mcplab.ts";

// The real skeletons, and a scratch folder for the work and its backups.
const root = scratch(afterAll);
const labs = join(root, "labs");
vi.stubEnv("MCPLAB_STATE", join(root, "state"));
vi.resetModules();
vi.doMock("../../grader/engine/course/paths.ts", async (real) => ({
  ...(await real()),
  LABS: labs,
}));
const { backupsOf } = await import("../../grader/learn/backups.ts");
const { resetLab, restoreLab } = await import("../../grader/learn/reset.ts");

const lab = { id: "json-rpc", folder: "01-json-rpc" };
const folder = join(labs, lab.folder);
const work = join(folder, "jsonrpc.ts");
const backups = join(root, "state/backups/json-rpc");
const read = (path = work) => readFileSync(path, "utf8");

beforeEach(() => {
  rmSync(root, { recursive: true });
  cpSync(join(ROOT, "labs", lab.folder), folder, { recursive: true });
  resetLab(lab);
  rmSync(backups, { recursive: true, force: true });
});

function workAndReset(content) {
  writeFileSync(work, content);
  return resetLab(lab);
}

/** As the first release made it: a copy of the lab's sources, which nothing marks as finished. */
const oldBackup = (name, files) => tree(files, join(backups, name));

/** The disk is full once this many more files have been written. */
function fillDiskAfter(files, atThatMoment = () => {}) {
  const real = fs.writeFileSync;
  let left = files;
  const spy = vi.spyOn(fs, "writeFileSync").mockImplementation((path, content, options) => {
    if (left-- > 0) return real(path, content, options);
    real(path, content.subarray(0, 5), options);
    atThatMoment();
    throw Object.assign(new Error("ENOSPC: no space left on device"), { syscall: "write" });
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
}

test("every backup can be brought back, by a number that does not change", () => {
  for (const text of ["a week of work", "one line"]) workAndReset(text);
  restoreLab(lab, 1);
  expect(read()).toBe("a week of work");
  writeFileSync(work, "more work");
  restoreLab(lab, 2);
  expect(read()).toBe("one line");
  restoreLab(lab, 3);
  expect(read()).toBe("more work");
  expect(() => restoreLab(lab, 9)).toThrow(/no backup 9/);
});

test("a repeated restore changes nothing", () => {
  workAndReset("first");
  writeFileSync(work, "second");
  expect([restoreLab(lab, 1).changed, restoreLab(lab, 1).changed]).toEqual([true, false]);
  expect([read(), backupsOf(lab).length]).toEqual(["first", 2]);
});

test("any bytes come back exactly", () => {
  const skeleton = read();
  const examples = [
    Buffer.from("// caf\xe9\r\n", "latin1"),
    Buffer.from(`\uFEFF${skeleton}`),
    Buffer.from(skeleton.replaceAll("\n", "\r\n")),
    Buffer.from(`\uFEFF${skeleton}`, "utf16le"),
    Buffer.alloc(2 ** 20 + 1, "x"),
    Buffer.alloc(0),
  ].map((bytes) => [bytes]);
  const roundTrip = (bytes) => {
    workAndReset(bytes);
    expect(read()).toBe(skeleton);
    restoreLab(lab);
    expect(readFileSync(work).equals(bytes)).toBe(true);
  };
  fc.assert(fc.property(fc.uint8Array(), roundTrip), { seed: 1, numRuns: 12, examples });
});

test("helper files stay, and one past a limit stops nothing", () => {
  const large = "1".repeat(2 ** 20 + 1);
  writeFileSync(join(folder, "large.json"), large);
  writeFileSync(join(folder, "README.md"), "my notes");
  workAndReset("mine");
  restoreLab(lab);
  expect([read(), read(join(folder, "README.md"))]).toEqual(["mine", "my notes"]);
  expect(read(join(folder, "large.json")) === large).toBe(true);
});

test.skipIf(process.platform === "win32")("a reset does not write through a link", () => {
  writeFileSync(join(root, "elsewhere.ts"), "mine");
  rmSync(work);
  symlinkSync(join(root, "elsewhere.ts"), work);
  resetLab(lab);
  expect(read(join(root, "elsewhere.ts"))).toBe("mine");
  restoreLab(lab);
  expect(read()).toBe("mine");
});

// The backup has three files, and two are then replaced.
test.each([0, 1, 2, 3, 4])("a disk that is full after %i files changes nothing", (files) => {
  writeFileSync(work, "my work");
  writeFileSync(join(folder, "demo.ts"), "my demo");
  const before = readdirSync(folder);
  const whole = files < 3 ? [] : ["my work"];
  const offered = () => backupsOf(lab).map(({ path }) => read(join(path, "jsonrpc.ts")));
  let leftByAKill = ["not reached"];
  fillDiskAfter(files, () => {
    leftByAKill = offered();
  });
  expect(() => resetLab(lab)).toThrow(/Nothing was changed.*no space left/);
  expect([read(), read(join(folder, "demo.ts"))]).toEqual(["my work", "my demo"]);
  expect(readdirSync(folder)).toEqual(before);
  expect([leftByAKill, offered()]).toEqual([whole, whole]);
});

test("the first release's backups keep their order, and an unfinished one is not offered", () => {
  const given = { "demo.ts": "demo", "messages.ts": "messages" };
  const first = oldBackup("2026-01-01T100000-zzzzzz", { ...given, "jsonrpc.ts": "oldest" });
  oldBackup("2026-01-02T100000-aaaaaa", { "demo.ts": "demo", "jsonrpc.ts": "newer" });
  oldBackup("2026-01-03T100000-bbbbbb", { "demo.ts": "demo" });
  oldBackup("2026-01-04T100000-cccccc", { ...given, "jsonrpc.ts": "" });
  // Copying a workspace changes the folders' times.
  utimesSync(first, new Date(2030, 0), new Date(2030, 0));

  const { message } = restoreLab(lab);
  expect(read()).toBe("newer");
  expect(message).toContain("has no messages.ts");
  expect(message).not.toContain("back as it was");
  for (const number of [3, 4]) expect(() => restoreLab(lab, number)).toThrow(/incomplete/);
  expect(restoreLab(lab, 1).message).toContain("back as it was");
  expect(read()).toBe("oldest");
});

test("of the first release's backups from one second, the one written last is the newest", () => {
  for (const [index, letters] of ["mmmmmm", "zzzzzz", "aaaaaa"].entries()) {
    const path = oldBackup(`2026-01-01T100000-${letters}`, { "jsonrpc.ts": letters });
    const written = new Date(Date.UTC(2026, 0, 1, 10, 0, 0, 300 * index));
    utimesSync(path, written, written);
  }
  expect(backupsOf(lab).map(({ path }) => path.slice(-6))).toEqual(["mmmmmm", "zzzzzz", "aaaaaa"]);
});
