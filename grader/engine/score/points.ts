import type { Outcome } from "../converse/perform.ts";
import type { Check, Lab } from "../course/lab.ts";
import { legacy } from "../course/rules.ts";
import { WIRE_RULES } from "../wire/rules.ts";
import { type CheckResult, type LabResult, total } from "./result.ts";

/** A check as reports and hints know it. */
export type RubricItem = Omit<Check, "run">;

/** Where a lab is charged, once, for breaking any wire rule in any of its checks. */
const WIRE_CHECK: RubricItem = {
  id: "wire-rules",
  title: "Every message follows the wire rules",
  category: "wire-fidelity",
  points: 2,
  keeps: true,
  rule: legacy(
    "basic/index#messages",
    "Every message has the form that the specification gives it.",
  ),
  hints: {
    nudge: "This check reads every message that your code sent in all the other checks.",
    outline: "Find where the marked message is built, and compare it with the rule's page.",
  },
};

/** All that a lab gives points for. */
export function rubric(lab: Lab): RubricItem[] {
  return lab.waive === "all" ? lab.checks : [...lab.checks, WIRE_CHECK];
}

/** Gives points for the outcomes, which are keyed by check id. */
export function scoreChecks(lab: Lab, outcomes: ReadonlyMap<string, Outcome>): CheckResult[] {
  const passes = (id: string) => ["pass", "warn"].includes(outcomes.get(id)?.status ?? "");
  const hasEarned = lab.checks.some(({ id, keeps }) => !keeps && passes(id));

  return rubric(lab).flatMap((item) => {
    const outcome = item === WIRE_CHECK ? wireOutcome(lab, outcomes) : outcomes.get(item.id);
    if (!outcome) return [];
    const { violations: _charged, ...seen } = outcome;
    if (item.keeps && !hasEarned && (seen.status === "pass" || seen.status === "warn")) {
      seen.status = "fail";
      seen.cause = "nothing-new";
      seen.message = "This scores once some other check of the lab passes.";
    }
    const { id, title, category, rule, task, points } = item;
    const max = seen.status === "skip" ? 0 : points;
    const score = seen.status === "fail" ? 0 : max;
    return { id, title, category, rule, task, ...seen, score, max };
  });
}

function wireOutcome(
  { waive = [] }: Lab,
  outcomes: ReadonlyMap<string, Outcome>,
): Outcome & Partial<Pick<CheckResult, "rule" | "seenIn">> {
  // What follows an unfilled TODO is not yet the student's work.
  const violations = [...outcomes]
    .filter(([, { todo }]) => !todo)
    .flatMap(([seenIn, { violations, transcript }]) =>
      violations.map((violation) => ({ ...violation, transcript, seenIn })),
    )
    .filter(({ rule }) => !waive.includes(rule));
  const worst = violations.find(({ level }) => level === "error") ?? violations[0];
  if (!worst) return { status: "pass", transcript: [], violations: [] };

  const { level, message, culprit, transcript, seenIn } = worst;
  const { says, url } = WIRE_RULES[worst.rule];
  const status = level === "error" ? "fail" : "warn";
  return {
    status,
    message: `${message} ${says}`,
    rule: { says, url },
    culprit,
    transcript,
    seenIn,
    violations,
  };
}

export function byCategory(checks: readonly CheckResult[]): LabResult["categories"] {
  const names = new Set(checks.map(({ category }) => category));
  const inCategory = (name: string) => checks.filter(({ category }) => category === name);
  return Object.fromEntries([...names].map((name) => [name, total(inCategory(name))]));
}
