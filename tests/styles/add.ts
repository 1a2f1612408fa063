// `npx tsx tests/styles/add.ts LAB NAME [FOLDER]`: keeps a solved lab as a second solution.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { reportFault } from "../../grader/cli/faults.ts";
import { findLab } from "../../grader/engine/course/catalogue.ts";
import { UsageError } from "../../grader/engine/course/errors.ts";
import { displayPath, LABS } from "../../grader/engine/course/paths.ts";
import { codeOf } from "../../grader/engine/pick/code.ts";
import { skeletonCode, submissionCode } from "../../grader/engine/pick/sources.ts";
import { unfilledTodos } from "../../grader/engine/pick/todos.ts";
import { extractStyle } from "../support/extract-style.ts";

await new Command("npx tsx tests/styles/add.ts")
  .argument("<lab>", "an id, a number or a folder")
  .argument("<name>", "a name for the solution, which the lab does not have yet")
  .argument("[folder]", "where the work is, laid out like labs/", LABS)
  .action((id: string, name: string, folder: string) => {
    if (!/^[\w-]+$/.test(name)) throw new UsageError("A name has only letters, digits, - and _.");
    const lab = findLab(id);
    const [skeleton, work] = [skeletonCode(), codeOf(submissionCode(folder), [lab])];
    const [todo] = unfilledTodos(work, lab);
    if (todo) throw new UsageError(`TODO ${todo.label} is not filled: ${todo.location}`);

    const sections = [...work].map(([key, { text }]) =>
      extractStyle(key.slice(lab.folder.length + 1), skeleton.get(key)?.text, text),
    );
    const path = join(import.meta.dirname, lab.folder, `${name}.txt`);
    if (existsSync(path)) throw new UsageError(`${displayPath(path)} exists. Choose another name.`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, sections.filter(Boolean).join("\n"));
    console.log(`Wrote ${displayPath(path)}`);
  })
  .parseAsync()
  .catch((error) => process.exit(reportFault(error)));
