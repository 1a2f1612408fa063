// What a student may see of a result. It follows from where each part came from, never from its text.

import { type CheckResult, type LabResult, type Points, total } from "../engine/score/result.ts";
import type { ClassRun } from "./result.ts";

/** A lab as its feedback page has it. `withheld` are the points of the checks that were taken out. */
export function forFeedback(run: ClassRun, result: LabResult): LabResult & { withheld?: Points } {
  const lab = withoutReference(result);
  const ids = run.labs.find(({ id }) => id === lab.id)?.privateChecks ?? [];
  if (run.revealsPrivateChecks || ids.length === 0) return lab;
  const checks = lab.checks
    .filter(({ id }) => !ids.includes(id))
    .map((check) => (ids.includes(check.seenIn ?? "") ? withoutPrivateConversation(check) : check));
  return { ...lab, checks, withheld: total(lab.checks.filter(({ id }) => ids.includes(id))) };
}

/**
 * Code that runs beside a reference can read it, and could put it into anything that it sends,
 * prints or throws. So the points come from that run, and the diagnosis from the run on the
 * student's own earlier labs.
 */
export function withoutReference(lab: LabResult): LabResult {
  function withhold(check: CheckResult): CheckResult {
    const { onOwnCode, status } = check;
    if (status === "pass") return pointsOf(check);
    const unfilled = lab.todos.find(({ label }) => label === check.todo);
    if (unfilled) {
      const { label: todo, location } = unfilled;
      return { ...pointsOf(check), todo, location, message: `TODO ${todo} is not filled in yet.` };
    }
    if (onOwnCode?.status === status) return onOwnCode;
    const message =
      "This happened only on the reference for the earlier labs, so what your code sent is not shown.";
    return { ...pointsOf(check), message, seenIn: check.seenIn };
  }
  return lab.earlierLabs === "own" ? lab : { ...lab, checks: lab.checks.map(withhold) };
}

/** A public check that shows a private check's conversation, without it. */
export function withoutPrivateConversation(check: CheckResult): CheckResult {
  const message = "A message in a private check broke a rule. Your instructor will release it.";
  return { ...pointsOf(check), message, rule: { says: check.title } };
}

/** A list of what may stay, so that a new field is withheld until it is added here. */
function pointsOf({
  id,
  title,
  category,
  rule,
  task,
  status,
  score,
  max,
}: CheckResult): CheckResult {
  return { id, title, category, rule, task, status, score, max };
}
