import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { referenceCode } from "../../grader/engine/pick/sources.ts";
import { failureLines } from "../../grader/engine/report/failure.ts";
import { realDisk } from "../../solutions/18-host-defence/disk.ts";
import { confine } from "../../solutions/18-host-defence/guard-paths.ts";
import { edited, graded, partlyFilled } from "../support/code.ts";
import { tree } from "../support/files.ts";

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

test("the first failure names the next TODO, and each finished file raises the score", async () => {
  const code = new Map(partlyFilled(LAB));
  // TODOs 3 and 5 share their files with 2 and 4.
  const tasks = { 1: "pins", 2: "offer", 4: "gate", 6: "servers", 7: "scopes", 8: "paths" };
  let result = await graded(LAB, code);
  for (const [label, name] of Object.entries(tasks)) {
    const [file, before] = [`guard-${name}.ts`, result.score];
    const failure = result.checks.find(({ status }) => status === "fail");
    expect(failureLines(result, failure).join("\n")).toMatch(
      RegExp(`Task.*TODO ${label} in ${file}`),
    );
    const key = `${LAB}/${file}`;
    expect(code.get(key).text).toContain(`// TODO ${label}: `);
    code.set(key, referenceCode().get(key));
    result = await graded(LAB, code);
    expect(result.score, key).toBeGreaterThan(before);
  }
  expect(result.score).toBe(result.max);
});

// The checks use a disk in memory, since making a link on Windows needs privileges.
test.skipIf(process.platform === "win32")("the reference confines a real folder", async () => {
  const home = realpathSync(tree({ "work-private/secret": "4711" }));
  const root = join(home, "work");
  mkdirSync(root);
  symlinkSync(`${root}-private`, join(root, "out"));
  symlinkSync(join(home, "planted"), join(root, "dangling"));
  symlinkSync(root, join(home, "alias"));

  for (const path of ["..", "../work-private/secret", "out/secret", "out/new", "dangling"]) {
    await expect(confine(realDisk, root, path), path).rejects.toThrow();
  }
  expect(await confine(realDisk, join(home, "alias"), "..notes")).toBe(join(root, "..notes"));
});
