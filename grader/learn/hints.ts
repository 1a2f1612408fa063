import type { Lab } from "../engine/course/lab.ts";
import { rubric } from "../engine/score/points.ts";
import { type CheckResult, firstFailure, type LabResult } from "../engine/score/result.ts";
import { progress } from "./progress.ts";

export interface HintStep {
  name: "Nudge" | "Rule" | "Outline";
  text: string;
  url?: string;
}

export interface Hints {
  check: CheckResult;
  /** The steps that have been shown so far. */
  steps: HintStep[];
  hasMore: boolean;
}

/** The check's own hints would lead to code that is right. */
const GENERAL_NUDGES: Partial<Record<NonNullable<CheckResult["cause"]>, string>> = {
  build: "No check can run until that is mended. A missing bracket is often above the line named.",
  promise:
    "Find a call of an async function whose result you use without `await`. A type error often names its line.",
};

/** The hints for the check that is failing now. With `more`, one further step is given away. */
export function hintsFor(lab: Lab, result: LabResult, more: boolean): Hints | undefined {
  const check = firstFailure(result);
  const { nudge = "", outline = "" } = rubric(lab).find(({ id }) => id === check?.id) ?? {};
  if (!check) return undefined;
  const text = check.cause && GENERAL_NUDGES[check.cause];
  if (text) return { check, steps: [{ name: "Nudge", text }], hasMore: false };
  const all: HintStep[] = [
    { name: "Nudge", text: nudge },
    { name: "Rule", text: check.rule.says, url: check.rule.url },
    { name: "Outline", text: outline },
  ];

  const { hints: old, hintsShown } = progress.read().labs[lab.id] ?? {};
  const seen = hintsShown?.[check.id] ?? (old?.check === check.id ? old.shown : 0);
  const shown = Math.min(all.length, seen + Number(more));
  if (shown > seen) {
    progress.update(({ labs }) => {
      Object.assign(labs[lab.id] ?? {}, { hintsShown: { ...hintsShown, [check.id]: shown } });
    });
  }
  return { check, steps: all.slice(0, shown), hasMore: shown < all.length };
}
