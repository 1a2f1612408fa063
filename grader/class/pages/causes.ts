import type { CheckResult } from "../../engine/score/result.ts";

/** Checks that have one message. Code that does not build, say, fails them all in the same words. */
export type Cause = [CheckResult, ...CheckResult[]];

/** A cause that fails this many checks is about none of them in particular. */
export const MANY = 5;

export function byCause(checks: CheckResult[]): Cause[] {
  const causes = new Map<string | undefined, Cause>();
  for (const check of checks) {
    const cause = causes.get(check.message);
    if (cause) cause.push(check);
    else causes.set(check.message, [check]);
  }
  return [...causes.values()];
}

/** One for each card of a feedback page. A few checks may say the same of different conversations. */
export function cardsOf(checks: CheckResult[]): Cause[] {
  return byCause(checks).flatMap((cause) =>
    cause.length >= MANY ? [cause] : cause.map((check): Cause => [check]),
  );
}
