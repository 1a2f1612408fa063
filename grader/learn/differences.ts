import { structuredPatch } from "diff";
import { UsageError } from "../engine/course/errors.ts";
import type { LabName } from "../engine/course/lab.ts";
import { cutRegions } from "../engine/course/regions.ts";
import { type Code, codeOf, isTestData, readProblem } from "../engine/pick/code.ts";
import { solutionCode } from "../engine/pick/sources.ts";

export interface Difference {
  /** "labs/02-server/tools.ts:31" */
  location: string;
  /** Each starts with "-" for the student's, "+" for the reference's, or a space for both. */
  lines: string[];
}

export function differencesFromReference(lab: LabName, own: Code): Difference[] {
  return [...codeOf(solutionCode([lab]), [lab])].flatMap(([key, { text }]) => {
    if (isTestData(key)) return [];
    const problem = readProblem(own, key);
    if (problem) throw new UsageError(problem);
    const [yours, reference] = [own.get(key)?.text ?? "", cutRegions(text, () => true)];
    const { hunks } = structuredPatch(key, key, yours, reference, "", "", {
      stripTrailingCr: true,
    });
    return hunks.map(({ oldStart, lines }) => ({ location: `labs/${key}:${oldStart}`, lines }));
  });
}
