// Writes the skeletons in labs/ from the solutions. With --check it only reports drift.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { findLab, labNames } from "../grader/engine/course/catalogue.ts";
import { displayPath, LABS } from "../grader/engine/course/paths.ts";
import { codeOf, isView, writeCode } from "../grader/engine/pick/code.ts";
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
// The updater of release 0.1.0 takes no HTML for a skeleton, but it copies checks/. See first-update.ts.
for (const [key, { text }] of [...wanted].filter(([each]) => isView(each))) {
  const copy = join(LABS, key.replace("/", "/checks/"));
  if (!values.check) writeFileSync(copy, text);
  else if (!existsSync(copy) || readFileSync(copy, "utf8") !== text) {
    console.error(`${displayPath(copy)} differs from its solution's skeleton.`);
    process.exitCode = 1;
  }
}
for (const [key, { path }] of found) {
  if (wanted.has(key)) continue;
  console.error(`${displayPath(path)} has no counterpart in solutions/.`);
  process.exitCode = 1;
}
