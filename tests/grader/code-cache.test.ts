import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { runWithCodeCache } from "../../grader/engine/build/code-cache.js";
import { setupProblem } from "../../grader/engine/build/setup-problems.js";
import { replaceFile } from "../../grader/engine/course/disk.js";
import { ROOT } from "../../grader/engine/root.js";
import { scratch } from "../support/mcplab.ts";

const CHUNKS = pathToFileURL(join(ROOT, "grader/engine/build/chunks.js")).href;

function bundleWith(files) {
  const folder = join(scratch(), "cli-a1B2c3");
  for (const [name, text] of Object.entries(files)) replaceFile(join(folder, name), text);
  return folder;
}

test("a code cache is made once, and again only if it is damaged", async () => {
  const folder = bundleWith({
    "main.cjs": 'console.log(require("./other.cjs").twice(21));',
    "other.cjs": "module.exports = { twice: (n) => 2 * n };",
  });
  const script = `(await import("${CHUNKS}")).runChunks(process.argv[1], "main.cjs")`;
  const run = async () =>
    (await execa("node", ["--input-type=module", "-e", script, folder])).stdout;
  expect(await run()).toBe("42");
  const caches = readdirSync(folder).filter((name) => name.endsWith(".bin"));
  const [damaged, whole] = caches.map((name) => join(folder, name));
  const { ino } = statSync(whole);
  const garbage = readFileSync(damaged).fill(255, 40);
  writeFileSync(damaged, garbage);

  expect(await run()).toBe("42");
  expect(readFileSync(damaged)).not.toEqual(garbage);
  expect(statSync(whole).ino).toBe(ino);
});

test("a chunk that is gone is named as a deleted cache", async () => {
  const run = async () => runWithCodeCache(join(bundleWith({}), "main.cjs"), {});
  expect(await run().catch(setupProblem)).toMatch(/cache was deleted/);
});
