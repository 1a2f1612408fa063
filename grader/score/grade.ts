import { availableParallelism } from "node:os";
import pMap from "p-map";
import type { Outcome } from "../converse/perform.ts";
import type { Stage } from "../converse/stage.ts";
import type { Lab } from "../course/lab.ts";
import { type Code, codeOf, overlay } from "../pick/code.ts";
import { referenceCode } from "../pick/sources.ts";
import { unfilledTodos } from "../pick/todos.ts";
import { handled } from "../run/channel.ts";
import { attempt, type GradeOptions, type Outcomes } from "./attempt.ts";
import { bestCase, byCategory, scoreChecks } from "./points.ts";
import { isFull, type LabResult, RESULT_FORMAT, type Result, total } from "./result.ts";

export async function grade(
  labs: Lab<Stage>[],
  code: Code,
  options: GradeOptions,
): Promise<Result> {
  const concurrency = options.debug ? 1 : availableParallelism();
  const stopped = new Set<string>();

  // Someone is waiting, and has already sat through one lab's hangs. So a lab that builds on a
  // stopped one goes straight to the reference for it, and no lab may hang more than once.
  async function gradeNext(lab: Lab<Stage>): Promise<LabResult> {
    const hangLimit = stopped.size > 0 ? 1 : options.hangLimit;
    const standIns = lab.earlier.some(({ id }) => stopped.has(id)) && standInsFor(lab, code);
    if (!standIns)
      return gradeLab(lab, code, { ...options, hangLimit, onStop: () => stopped.add(lab.id) });
    const outcomes = await attempt(lab, overlay(code, standIns), { ...options, hangLimit });
    return summarise(lab, code, outcomes, "reference");
  }

  const results = await pMap(labs, gradeNext, { concurrency });
  return { format: RESULT_FORMAT, seed: options.seed, ...total(results), labs: results };
}

/**
 * A bug costs once: a lab that fails on the student's own earlier labs is also tried on the
 * reference for those, and the better result counts.
 */
export async function gradeLab(
  lab: Lab<Stage>,
  code: Code,
  options: GradeOptions,
): Promise<LabResult> {
  const standIns = standInsFor(lab, code);
  let second: Promise<Outcomes> | undefined;
  // It starts at the first failure, so that the two attempts overlap.
  const tryReference = () => {
    if (standIns) second ??= handled(attempt(lab, overlay(code, standIns), options));
    return second;
  };

  async function referenceBeats(ownScore: number): Promise<boolean> {
    const onReference = await tryReference();
    if (!onReference) return false;
    const { score } = total(scoreChecks(lab, onReference));
    if (score !== ownScore) return score > ownScore;
    // On a tie, the report that is about this lab is the more useful one.
    return lab.earlier.some((each) => unfilledTodos(code, each).length > 0);
  }

  const outcomes = await attempt(lab, code, options, async (soFar) => {
    if (!options.debug) tryReference();
    return options.frugal && (await referenceBeats(bestCase(lab, soFar))) ? "stop" : "go on";
  });
  let best = summarise(lab, code, outcomes, "own");
  if (isFull(best)) return best;

  const onReference = (await referenceBeats(best.score)) && (await second);
  if (onReference) best = summarise(lab, code, onReference, "reference");
  return isFull(best) ? best : { ...best, blockedBy: await blockingLab(lab, code, options) };
}

/** The reference for the earlier labs, if there is one and it differs from the student's. */
function standInsFor(lab: Lab, code: Code): Code | undefined {
  if (lab.ownCodeOnly || lab.earlier.length === 0) return undefined;
  const standIns = codeOf(referenceCode(), lab.earlier);
  return [...standIns].some(([key, { text }]) => code.get(key)?.text !== text)
    ? standIns
    : undefined;
}

/** The first earlier lab that fails and that no reference can stand in for. */
async function blockingLab(
  lab: Lab<Stage>,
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
  const outcome: Outcome = { status: "fail", message, transcript: [], breaches: [] };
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
