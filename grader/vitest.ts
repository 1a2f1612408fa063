// The front for editors and debuggers: each check of a lab as one vitest test.

import { url as inspectorUrl } from "node:inspector";
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, type RunnerTestFile, test } from "vitest";
import type { Tester } from "./engine/converse/tester.ts";
import { loadLab } from "./engine/course/catalogue.ts";
import { solutionCode, workspaceCode } from "./engine/pick/sources.ts";
import { failureLines, outputLines } from "./engine/report/failure.ts";
import { gradeLab } from "./engine/score/grade.ts";
import { rubric } from "./engine/score/points.ts";
import { freshSeed, type LabResult } from "./engine/score/result.ts";

/** `testFile` is the `import.meta.url` of a file in the lab's folder. */
export async function testLab(testFile: string): Promise<void> {
  const lab = await loadLab<Tester>(basename(dirname(fileURLToPath(testFile))));
  const { LAB_MODULE = "skeleton", LAB_SEED } = process.env;
  if (!["skeleton", "solution"].includes(LAB_MODULE)) {
    throw new Error(`LAB_MODULE is "${LAB_MODULE}". It must be "solution" or "skeleton".`);
  }
  const seed = LAB_SEED ? Number(LAB_SEED) : freshSeed();
  const items = rubric(lab);
  let result: LabResult;

  // biome-ignore lint/correctness/noEmptyPattern: vitest insists on a pattern in this place
  beforeAll(async ({}, file) => {
    const chosen = items.filter((_item, i) => (file as RunnerTestFile).tasks[i]?.mode === "run");
    // Some checks depend on all the others.
    const only = chosen.some(({ keeps }) => keeps) ? undefined : chosen.map(({ id }) => id);
    const code = LAB_MODULE === "solution" ? solutionCode([lab]) : workspaceCode();
    result = await gradeLab(lab, code, { seed, only, debug: inspectorUrl() !== undefined });
    const printed = outputLines(result);
    if (printed.length > 0) console.log(printed.join("\n"));
  }, 0);

  for (const { id, title } of items) {
    test(title, async (context) => {
      const check = result.checks.find((each) => each.id === id);
      if (!check || check.status === "skip") return context.skip(check?.message);
      if (check.status === "warn") await context.annotate(check.message ?? "", "warning");
      if (check.status !== "fail") return;
      const error = new Error([...failureLines(result, check), `  Seed   ${seed}`].join("\n"));
      // The trace that matters is the student's.
      error.stack = check.location ? `Error\n    at ${check.location}:1` : "";
      throw error;
    });
  }
}
