// From the points of the checks to a percentage, by the course file's weights.

import { byCategory } from "../engine/score/points.ts";
import { type CheckResult, type LabResult, type Points, total } from "../engine/score/result.ts";
import type { ClassRun, CourseLab, StudentResult } from "./result.ts";

/** The share of the grade that each lab, the final and each part graded by hand has. They add up to 1. */
export function weightsOf(
  run: Pick<ClassRun, "labs" | "finalWeight" | "parts">,
  labs: { max: number }[],
): { labs: number[]; final: number; parts: number[] } {
  const ofLabs = labs.map(({ max }, at) => (max > 0 ? (run.labs[at]?.weight ?? max) : 0));
  const ofParts = run.parts?.map(({ weight }) => weight) ?? [];
  const { finalWeight = 0 } = run;
  const whole = [...ofLabs, ...ofParts].reduce((sum, weight) => sum + weight, finalWeight) || 1;
  const share = (weight: number) => weight / whole;
  return { labs: ofLabs.map(share), final: share(finalWeight), parts: ofParts.map(share) };
}

export function percentEarned(
  run: ClassRun,
  { labs, final, parts }: Pick<StudentResult, "final" | "parts"> & { labs: Points[] },
): number {
  const shares = weightsOf(run, labs);
  const earned = (share = 0, { score = 0, max = 0 }: Partial<Points> = {}) =>
    max ? (share * score) / max : 0;
  const each = [
    ...labs.map((lab, at) => earned(shares.labs[at], lab)),
    ...shares.parts.map((share, at) => earned(share, parts?.[at])),
    earned(shares.final, final),
  ];
  return 100 * each.reduce((sum, part) => sum + part, 0);
}

/** The result, with the points that the course file gives some of its checks. Nothing is run again. */
export function withCheckPoints(
  lab: LabResult,
  { checkPoints }: Partial<CourseLab> = {},
): LabResult {
  if (!checkPoints) return lab;
  const checks = lab.checks.map((check): CheckResult => {
    const max = Object.hasOwn(checkPoints, check.id) ? checkPoints[check.id] : undefined;
    if (max === undefined || check.status === "skip") return check;
    if (max > 0) return { ...check, max, score: check.status === "fail" ? 0 : max };
    const { id, title, category, rule } = check;
    const message = "This check does not count in this assignment.";
    return { id, title, category, rule, status: "skip", message, score: 0, max };
  });
  return { ...lab, ...total(checks), categories: byCategory(checks), checks };
}
