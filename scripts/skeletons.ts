// Writes the skeletons in labs/ from the solutions. With --check it only reports drift.

import { parseArgs } from "node:util";
import { findLab, labNames } from "../grader/engine/course/catalogue.ts";
import { displayPath, LABS } from "../grader/engine/course/paths.ts";
import { codeOf, writeCode } from "../grader/engine/pick/code.ts";
import { skeletonCode, workspaceCode } from "../grader/engine/pick/sources.ts";

const { values, positionals } = parseArgs({
  options: { check: { type: "boolean" } },
  allowPositionals: true,
});
if (!values.check && positionals.length === 0) {
  console.error(
    "This overwrites work in labs/, so name the labs: npm run skeletons -- LAB... | all",
  );
  process.exit(2);
}

const isAll = positionals.length === 0 || positionals.includes("all");
const labs = isAll ? labNames() : positionals.map(findLab);
const wanted = codeOf(skeletonCode(), labs);
const found = codeOf(workspaceCode(), labs);

for (const [key, { path, text }] of wanted) {
  if (found.get(key)?.text === text) continue;
  if (values.check) {
    console.error(`${displayPath(path)} differs from its solution's skeleton.`);
    process.exitCode = 1;
  } else {
    writeCode(LABS, new Map([[key, { path, text }]]));
    console.log(`Wrote ${displayPath(path)}`);
  }
}
for (const [key, { path }] of found) {
  if (wanted.has(key)) continue;
  console.error(`${displayPath(path)} has no counterpart in solutions/.`);
  process.exitCode = 1;
}
