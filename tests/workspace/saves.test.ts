import { cpSync, mkdirSync, rmSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { watchSaves } from "../../grader/learn/saves.ts";
import { tree } from "../support/files.ts";

vi.mock("node:fs", async (original) => ({ ...(await original()), watch: vi.fn() }));
const real = await vi.importActual("node:fs");
const KEY = "01-a/a.ts";

function watching(system) {
  watch.mockReset().mockImplementation(system);
  const root = tree({ [KEY]: "one" });
  mkdirSync(join(root, "01-a/empty"));
  let latest = new Map();
  onTestFinished(watchSaves({ saved: (code) => (latest = code), unreadable() {} }, root));
  const sees = (key, text) =>
    expect.poll(() => latest.get(key)?.text, { timeout: 60_000, interval: 5 }).toBe(text);
  const save = (key, text) => {
    writeFileSync(join(root, key), text);
    return sees(key, text);
  };
  return { root, sees, save };
}

describe.each([
  ["sends events", real.watch],
  ["sends no events", (folder) => real.watch(folder)],
  ["has no watch left", () => real.watch("")],
])("on a system that %s", (_name, system) => {
  test("a save is seen in an empty folder, and after a lab is deleted and restored", async () => {
    const { root, sees, save } = watching(system);
    await save("01-a/empty/new.ts", "new");
    const copy = tree({});
    cpSync(root, copy, { recursive: true });
    rmSync(join(root, "01-a"), { recursive: true });
    await sees(KEY, undefined);
    cpSync(copy, root, { recursive: true });
    await save(KEY, "two");
  });
});

test("a save opens no watcher, and a folder that is replaced gets a new one", async () => {
  const { root, save } = watching(real.watch);
  await save(KEY, "two");
  await save(KEY, "six");
  expect(watch).toHaveBeenCalledTimes(3);
  rmSync(join(root, "01-a/empty"), { recursive: true });
  mkdirSync(join(root, "01-a/empty"));
  await expect.poll(() => watch.mock.calls.length, { timeout: 60_000 }).toBe(4);
});
