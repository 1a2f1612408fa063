// A check says which TODO it is about, but the cause of its failure may lie in another. Where the
// lab's reference is at hand, an experiment tells: the reference takes the place of one file at a time.

import type { Tester } from "../converse/tester.ts";
import type { Lab } from "../course/lab.ts";
import { displayPath } from "../course/paths.ts";
import { type Code, overlay } from "../pick/code.ts";
import { referenceOf } from "../pick/sources.ts";
import { attempt, type GradeOptions } from "./attempt.ts";
import { codeBehind } from "./grade.ts";
import { Locator } from "./locate.ts";
import { scoreChecks } from "./points.ts";
import { type CheckResult, firstFailure, isMistake, type LabResult } from "./result.ts";

/** The result, with the first failure and those that have the same cause placed in the right file. */
export async function withConfirmedFile(
  lab: Lab<Tester>,
  own: Code,
  result: LabResult,
  options: GradeOptions,
): Promise<LabResult> {
  const first = firstFailure(result);
  const canRerun = (check: CheckResult) =>
    isMistake(check) && !check.hung && check.cause !== "build";
  if (!first || !canRerun(first) || lab.ownDesign) return result;
  const code = codeBehind(result, lab, own);
  const isIn = (key: string, { location }: CheckResult) =>
    location?.startsWith(`${displayPath(own.get(key)?.path ?? key)}:`) ?? false;

  /** Those of the checks that pass with the reference for this file. */
  async function mendedBy(key: string, checks: CheckResult[]): Promise<CheckResult[]> {
    const file = new Map([...referenceOf([lab])].filter(([each]) => each === key));
    const only = checks.map(({ id, seenIn }) => seenIn ?? id);
    const again = scoreChecks(
      lab,
      await attempt(lab, overlay(code, file), { ...options, only, hangLimit: 1 }),
    );
    const passes = (it: CheckResult) =>
      (it.status !== "fail" || it.cause === "nothing-new") && it.status !== "skip";
    const passing = new Set(again.filter(passes).map(({ id }) => id));
    return checks.filter(({ id, seenIn = id }) => passing.has(id) && passing.has(seenIn));
  }

  const suspects = [...referenceOf([lab])]
    .filter(([key, { text }]) => own.has(key) && own.get(key)?.text !== text)
    .map(([key]) => key)
    .sort((a, b) => Number(isIn(b, first)) - Number(isIn(a, first)));
  for (const key of suspects) {
    if ((await mendedBy(key, [first])).length === 0) continue;
    const elsewhere = result.checks.filter((check) => canRerun(check) && !isIn(key, check));
    const mended = elsewhere.length > 0 ? await mendedBy(key, elsewhere) : [];
    const locator = new Locator(lab, own);
    const aboutOf = ({ id, seenIn = id }: CheckResult) =>
      lab.checks.find((it) => it.id === seenIn)?.about;
    const checks = result.checks.map((check) =>
      mended.includes(check) ? { ...check, ...locator.inFile(key, aboutOf(check)) } : check,
    );
    return { ...result, checks };
  }
  return result;
}
