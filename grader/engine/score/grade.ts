import { availableParallelism } from "node:os";
import pMap from "p-map";
import type { Outcome } from "../converse/perform.ts";
import type { Tester } from "../converse/tester.ts";
import type { Lab } from "../course/lab.ts";
import { type Code, codeOf } from "../pick/code.ts";
import { referenceCode } from "../pick/sources.ts";
import { unfilledTodos } from "../pick/todos.ts";
import { attempt, type GradeOptions, type Outcomes } from "./attempt.ts";
import { bestCase, byCategory, scoreChecks } from "./points.ts";
import { isFull, type LabResult, RESULT_FORMAT, type Result, total } from "./result.ts";
import { SecondAttempt } from "./second-attempt.ts";

export async function grade(
  labs: Lab<Tester>[],
  code: Code,
  options: GradeOptions,
): Promise<Result> {
  const concurrency = options.debug ? 1 : availableParallelism();
  const stopped = new Set<string>();

  // Someone is waiting, and has already sat through one lab's hangs. So a lab that builds on a
  // stopped one goes straight to the reference for it, and no lab may hang more than once.
  async function gradeNext(lab: Lab<Tester>): Promise<LabResult> {
    const hangLimit = stopped.size > 0 ? 1 : options.hangLimit;
    const second =
      lab.earlier.some(({ id }) => stopped.has(id)) &&
      SecondAttempt.ifUseful(lab, code, { ...options, hangLimit });
    if (!second)
      return gradeLab(lab, code, { ...options, hangLimit, onStop: () => stopped.add(lab.id) });
    return summarise(lab, code, await second.outcomes(), "reference");
  }

  const results = await pMap(labs, gradeNext, { concurrency });
  return { format: RESULT_FORMAT, seed: options.seed, ...total(results), labs: results };
}

/**
 * A bug costs once: a lab that fails on the student's own earlier labs is also tried on the
 * reference for those, and the better result counts.
 */
export async function gradeLab(
  lab: Lab<Tester>,
  code: Code,
  options: GradeOptions,
): Promise<LabResult> {
  const second = SecondAttempt.ifUseful(lab, code, options);
  const outcomes = await attempt(lab, code, options, async (soFar) => {
    const hasStarted = !options.debug && second?.prepare(soFar);
    const isBeaten = hasStarted && options.frugal && (await second?.beats(bestCase(lab, soFar)));
    return isBeaten ? "stop" : "go on";
  });
  let best = summarise(lab, code, outcomes, "own");
  if (isFull(best)) return best;

  if (second && (await second.mightGain(outcomes, best)) && (await second.beats(best.score))) {
    best = summarise(lab, code, await second.outcomes(), "reference");
  }
  return isFull(best) ? best : { ...best, blockedBy: await blockingLab(lab, code, options) };
}

/** The first earlier lab that fails and that no reference can stand in for. */
async function blockingLab(
  lab: Lab<Tester>,
  code: Code,
  options: GradeOptions,
): Promise<string | undefined> {
  if (lab.ownCodeOnly) return undefined;
  for (const earlier of lab.earlier) {
    if (codeOf(referenceCode(), [earlier]).size > 0) continue;
    if (unfilledTodos(code, earlier).length > 0) return earlier.id;
    if (!isFull(await gradeLab(earlier, code, { ...options, only: undefined }))) return earlier.id;
  }
  return undefined;
}

/** The result of a lab that nobody could run. */
export function ungradedLab(lab: Lab, message: string): LabResult {
  const outcome: Outcome = { status: "fail", message, transcript: [], violations: [] };
  return summarise(lab, new Map(), new Map(lab.checks.map(({ id }) => [id, outcome])), "own");
}

function summarise(
  lab: Lab,
  code: Code,
  outcomes: Outcomes,
  earlierLabs: LabResult["earlierLabs"],
): LabResult {
  const checks = scoreChecks(lab, outcomes);
  // Code that runs beside a reference could print it.
  if (earlierLabs === "reference") for (const check of checks) check.output = undefined;
  const { id, folder, title } = lab;
  const categories = byCategory(checks);
  const todos = unfilledTodos(code, lab);
  return { id, folder, title, ...total(checks), categories, checks, earlierLabs, todos };
}
