import { availableParallelism } from "node:os";
import pMap from "p-map";
import type { Outcome } from "../converse/perform.ts";
import type { Tester } from "../converse/tester.ts";
import { isHandout } from "../course/handout.ts";
import type { Lab } from "../course/lab.ts";
import { type Code, codeOf, overlay } from "../pick/code.ts";
import { codeHash } from "../pick/fingerprint.ts";
import { hasReference, referenceOf, skeletonOf } from "../pick/sources.ts";
import { unfilledTodos } from "../pick/todos.ts";
import { attempt, failed, type GradeOptions, type Hang, type Outcomes } from "./attempt.ts";
import { Locator } from "./locate.ts";
import { byCategory, scoreChecks } from "./points.ts";
import {
  type CheckResult,
  isFull,
  isMistake,
  type LabResult,
  RESULT_FORMAT,
  type Result,
  total,
} from "./result.ts";

export async function grade(
  labs: Lab<Tester>[],
  code: Code,
  options: GradeOptions,
): Promise<Result> {
  // A lab often waits, so two more than there are cores keep them busy. Later labs take longer, so
  // they start first, and no core is idle at the end.
  const concurrency = options.debug ? 1 : availableParallelism() + 2;
  const order = options.debug ? labs : labs.toReversed();
  const results = await pMap(order, (lab) => gradeLab(lab, code, options), { concurrency });
  if (!options.debug) results.reverse();
  return { format: RESULT_FORMAT, seed: options.seed, ...total(results), labs: results };
}

export async function gradeLab(
  lab: Lab<Tester>,
  code: Code,
  options: GradeOptions,
): Promise<LabResult> {
  const result = await betterOfTwo(lab, code, options);
  // A handout lacks the packages that compare code.
  if (lab.ownDesign && !options.command && !isHandout()) {
    const { isCopyOfReference } = await import("../pick/likeness.ts");
    if (isCopyOfReference(lab, code)) result.isCopy = true;
  }
  return isFull(result) ? result : { ...result, blockedBy: await blockingLab(lab, code, options) };
}

/**
 * A bug costs once. Run the student's code; if that is not full marks, run the lab on the reference
 * for its earlier labs; keep the better. The two never run at once, so neither can talk to the other.
 */
async function betterOfTwo(
  lab: Lab<Tester>,
  code: Code,
  options: GradeOptions,
): Promise<LabResult> {
  const onReference = withEarlierReferences(lab, code);
  if (!onReference) return summarise(lab, code, await attempt(lab, code, options));

  let second: LabResult | undefined;
  const runSecond = async () => {
    second ??= summarise(lab, code, await attempt(lab, onReference, options));
    return second;
  };
  // Hangs are slow, and there is no need to wait for more if an earlier lab is their only cause.
  const isBeaten = async ({ hung }: Outcome) => hung === true && isFull(await runSecond());
  const outcomes = await attempt(lab, code, options, isBeaten);
  const own = summarise(lab, code, outcomes);
  if (isFull(own)) return own;

  const isEarlierUnfinished = lab.earlier.some((each) => unfilledTodos(code, each).length > 0);
  const isLikelyOwnFault = !isEarlierUnfinished && !own.hung;
  if (isLikelyOwnFault && (await failsAgain(lab, onReference, options, outcomes))) return own;
  const other = await runSecond();
  // On a tie, the report that is about this lab is the more useful one.
  const isBetter = other.score === own.score ? isEarlierUnfinished : other.score > own.score;
  const hung = own.hung || other.hung;
  return { ...(isBetter ? withOwnRun(other, own) : own), hung };
}

/** True in the usual case of watch mode, and quicker to find out than by a whole second run. */
async function failsAgain(
  lab: Lab<Tester>,
  code: Code,
  options: GradeOptions,
  first: Outcomes,
): Promise<boolean> {
  const only = scoreChecks(lab, first).flatMap(({ id, status }) => (status === "fail" ? id : []));
  // The wire rules, and what a starter keeps, depend on all the other checks.
  if (only.some((id) => first.get(id)?.status !== "fail")) return false;
  const again = await attempt(lab, code, { ...options, only });
  return [...again.values()].every(({ status, hung }) => status === "fail" && !hung);
}

/** Undefined where no reference is at hand, or it would change nothing. */
function withEarlierReferences(lab: Lab, code: Code): Code | undefined {
  if (lab.ownCodeOnly || lab.earlier.length === 0) return undefined;
  const references = referenceOf(lab.earlier);
  const differs = [...references].some(([key, { text }]) => code.get(key)?.text !== text);
  return differs ? overlay(code, references) : undefined;
}

/** The student's code, on whichever version of the earlier labs gave this result. */
export function codeBehind({ earlierLabs }: LabResult, lab: Lab, own: Code): Code {
  return (earlierLabs === "reference" && withEarlierReferences(lab, own)) || own;
}

function withOwnRun(onReference: LabResult, own: LabResult): LabResult {
  const checks = onReference.checks.map((check) => {
    if (check.status === "pass") return check;
    return { ...check, onOwnCode: own.checks.find(({ id }) => id === check.id) };
  });
  return { ...onReference, checks, earlierLabs: "reference" };
}

/** The first earlier lab that fails and that no reference can stand in for. */
async function blockingLab(
  lab: Lab<Tester>,
  code: Code,
  options: GradeOptions,
): Promise<string | undefined> {
  if (lab.ownCodeOnly) return undefined;
  for (const earlier of lab.earlier) {
    if (hasReference(earlier)) continue;
    if (unfilledTodos(code, earlier).length > 0) return earlier.id;
    if (!isFull(await betterOfTwo(earlier, code, { ...options, only: undefined })))
      return earlier.id;
  }
  return undefined;
}

/** The result of a lab that nobody could run. */
export function ungradedLab(lab: Lab, message: string): LabResult {
  const outcome = failed({ cause: "not-run", message });
  return summarise(lab, new Map(), new Map(lab.checks.map(({ id }) => [id, outcome])));
}

/** An `onHang` that shows only the first, as that check's result. */
export function onFirstHang(show: (lab: Lab, check: CheckResult) => void) {
  let isShown = false;
  return ({ lab, code, id, outcome }: Hang): void => {
    if (isShown) return;
    isShown = true;
    const { checks } = summarise(lab, code, new Map([[id, outcome]]));
    for (const check of checks) if (check.id === id) show(lab, check);
  };
}

export function summarise(lab: Lab, code: Code, outcomes: Outcomes): LabResult {
  const { id, folder, title } = lab;
  const checks = scoreChecks(lab, outcomes, new Locator(lab, code).ofFailure);
  const mayBeStarter = total(checks).score === 0 && checks.some(isMistake);
  if (mayBeStarter && codeHash(codeOf(code, [lab])) === codeHash(skeletonOf(lab))) {
    for (const check of checks) check.untouched = true;
  }
  return {
    ...{ id, folder, title, ...total(checks), categories: byCategory(checks), checks },
    earlierLabs: "own",
    todos: unfilledTodos(code, lab),
    hung: checks.some(({ hung }) => hung) || undefined,
  };
}
