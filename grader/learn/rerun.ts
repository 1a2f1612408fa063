import type { Tester } from "../engine/converse/tester.ts";
import type { Lab } from "../engine/course/lab.ts";
import type { Code } from "../engine/pick/code.ts";
import { attempt, type GradeOptions } from "../engine/score/attempt.ts";
import { codeBehind, summarise } from "../engine/score/grade.ts";
import { type CheckResult, firstFailure } from "../engine/score/result.ts";
import type { GradedWork } from "./verdicts.ts";

/**
 * Runs the check that the learner is working on, alone, on the code that they have just saved.
 * That takes a fraction of the time of the whole lab. Its result is shown, and never stored.
 */
export async function rerunFirstFailure(
  lab: Lab<Tester>,
  own: Code,
  { result, seed }: GradedWork,
  options: Omit<GradeOptions, "seed">,
): Promise<CheckResult | undefined> {
  const shown = firstFailure(result);
  // What the grader adds, and what a starter keeps, depend on all the other checks.
  const canRunAlone = lab.checks.some(({ id, keeps }) => id === shown?.id && !keeps);
  if (!shown || !canRunAlone) return undefined;
  const code = codeBehind(result, lab, own);
  const outcomes = await attempt(lab, code, { ...options, seed, only: [shown.id] });
  return summarise(lab, own, outcomes).checks.find(({ id }) => id === shown.id);
}
