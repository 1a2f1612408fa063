import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { realDisk } from "../../solutions/18-host-defence/disk.ts";
import { confine } from "../../solutions/18-host-defence/guard-paths.ts";
import { edited, graded, partlyFilled } from "../support/code.ts";

const LAB = "18-host-defence";

test("a host that refuses everything scores 0", async () => {
  const code = edited(
    LAB,
    { file: "guard-gate.ts", from: "const concern =", to: "return false; const concern =" },
    { file: "guard-scopes.ts", from: "scopes.length === 0", to: "true" },
    { file: "guard-paths.ts", from: "isAbsolute(route)", to: "true" },
  );
  const { score, checks } = await graded(LAB, code);
  expect(checks.filter(({ message }) => /does not build/.test(message))).toEqual([]);
  expect(score).toBe(0);
});

test("each file of the starter, finished in order, raises the score", async () => {
  const code = new Map(partlyFilled(LAB));
  let before = 0;
  for (const name of ["pins", "offer", "gate", "servers", "scopes", "paths"]) {
    const key = `${LAB}/guard-${name}.ts`;
    code.set(key, referenceCode().get(key));
    const { score } = await graded(LAB, code);
    expect(score, key).toBeGreaterThan(before);
    before = score;
  }
});

// The checks use a disk in memory, since making a link on Windows needs privileges.
test.skipIf(process.platform === "win32")("the reference confines a real folder", async () => {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "host defence ")));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const root = join(home, "work");
  for (const folder of [root, `${root}-private`]) mkdirSync(folder);
  writeFileSync(join(`${root}-private`, "secret"), "4711");
  symlinkSync(`${root}-private`, join(root, "out"));
  symlinkSync(join(home, "planted"), join(root, "dangling"));
  symlinkSync(root, join(home, "alias"));

  for (const path of ["..", "../work-private/secret", "out/secret", "out/new", "dangling"]) {
    await expect(confine(realDisk, root, path), path).rejects.toThrow();
  }
  expect(await confine(realDisk, join(home, "alias"), "..notes")).toBe(join(root, "..notes"));
});
