// What a student may see of a result. It follows from where each part came from, never from its text.

import type { CheckResult, LabResult } from "../engine/score/result.ts";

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
    return { ...pointsOf(check), message };
  }
  return lab.earlierLabs === "own" ? lab : { ...lab, checks: lab.checks.map(withhold) };
}

/** A public check that shows a private check's conversation, without it. */
export function withoutPrivateConversation(check: CheckResult): CheckResult {
  const message = "A message in a private check broke a rule. It shows with the grades.";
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
