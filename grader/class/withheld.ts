import { type CheckResult, DOES_NOT_BUILD, type LabResult } from "../engine/score/result.ts";

const WITHHELD =
  "ran beside the reference for an earlier lab, so what your code sent is not shown. " +
  "Mend the earlier labs, and `check` shows it all.";

/**
 * A result as its student may see it. Code that runs beside a reference can read it, and could put
 * it into a message or an exception. So nothing that such code said goes back to its author.
 */
export function forStudent(lab: LabResult): LabResult {
  function withhold(check: CheckResult): CheckResult {
    if (!check.message || check.message.startsWith(DOES_NOT_BUILD)) return check;
    const todo = lab.todos.find(({ label }) => label === check.todo)?.label;
    const message = todo ? `TODO ${todo} is not filled in yet.` : `"${check.title}" ${WITHHELD}`;
    return { ...check, todo, message, transcript: undefined, culprit: undefined };
  }
  return lab.earlierLabs === "own" ? lab : { ...lab, checks: lab.checks.map(withhold) };
}
