import type { Outcome } from "../converse/perform.ts";
import type { Check, Lab } from "../course/lab.ts";
import { brief, legacy } from "../course/rules.ts";
import { WIRE_RULES } from "../wire/rules.ts";
import type { Place } from "./locate.ts";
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
  nudge: "This check reads every message that your code sent in all the other checks.",
  outline: "Find where the marked message is built, and compare it with the rule's page.",
};

/** Where a lab is charged, once, for any check that fails only with awkward values. */
const AWKWARD_CHECK: RubricItem = {
  id: "awkward-values",
  title: "Names, texts and objects pass through unchanged",
  category: "wire-fidelity",
  points: 1,
  keeps: true,
  awkward: true,
  rule: brief(
    "Keep the case, spaces and signs of names and texts, and change no object that you are given.",
  ),
  nudge:
    "Every check also runs with capitals in names, signs and spaces in texts, and frozen arguments.",
  outline:
    "Look for a change of case, a trim, a decoding, a `replace`, or an assignment into an argument.",
};

/** All that a lab gives points for. */
export function rubric(lab: Lab): RubricItem[] {
  const added = [lab.waive !== "all" && WIRE_CHECK, lab.awkwardValues && AWKWARD_CHECK];
  return [...lab.checks, ...added.flatMap((item) => item || [])];
}

/** Gives points for the outcomes, which are keyed by check id. */
export function scoreChecks(
  lab: Lab,
  outcomes: ReadonlyMap<string, Outcome>,
  place: (failure: Outcome) => Place | undefined = () => undefined,
): CheckResult[] {
  const passes = (id: string) => ["pass", "warn"].includes(outcomes.get(id)?.status ?? "");
  const hasEarned = lab.checks.some(({ id, keeps }) => !keeps && passes(id));

  return rubric(lab).flatMap((item) => {
    const summed = item === AWKWARD_CHECK ? awkwardOutcome : item === WIRE_CHECK && wireOutcome;
    const outcome = summed ? summed(lab, outcomes) : outcomes.get(item.id);
    if (!outcome) return [];
    const { violations, frames, isLoop, about, withAwkwardValues, ...seen } = outcome;
    if (item.keeps && !hasEarned && (seen.status === "pass" || seen.status === "warn")) {
      seen.status = "fail";
      seen.cause = "nothing-new";
      seen.message = "This scores once some other check of the lab passes.";
    }
    const { id, title, category, rule, task, awkward, points } = item;
    const max = seen.status === "skip" ? 0 : points;
    const score = seen.status === "fail" ? 0 : max;
    const where = seen.status === "fail" ? place({ ...outcome, about: about ?? item.about }) : {};
    return {
      id,
      title,
      category,
      rule,
      about: item.about,
      task,
      awkward,
      ...where,
      ...seen,
      score,
      max,
    };
  });
}

function awkwardOutcome(
  lab: Lab,
  outcomes: ReadonlyMap<string, Outcome>,
): Outcome & Pick<CheckResult, "seenIn"> {
  for (const { id, title } of lab.checks) {
    const failure = outcomes.get(id)?.withAwkwardValues;
    if (!failure) continue;
    const values =
      "capitals in names, signs and spaces in texts, and arguments that may not be changed";
    const message = `"${title}" works with ordinary values, but not with ${values}. ${failure.message}`;
    return { ...failure, message, seenIn: id };
  }
  return { status: "pass", transcript: [], violations: [] };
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
    about: outcomes.get(seenIn)?.about,
    violations,
  };
}

export function byCategory(checks: readonly CheckResult[]): LabResult["categories"] {
  const names = new Set(checks.map(({ category }) => category));
  const inCategory = (name: string) => checks.filter(({ category }) => category === name);
  return Object.fromEntries([...names].map((name) => [name, total(inCategory(name))]));
}
