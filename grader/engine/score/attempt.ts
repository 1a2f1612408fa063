import { type Bundle, bundleLab } from "../build/bundle.ts";
import { Failure } from "../converse/failure.ts";
import { type Outcome, perform } from "../converse/perform.ts";
import { Random } from "../converse/random.ts";
import { sharing, Tester } from "../converse/tester.ts";
import type { Check, Lab } from "../course/lab.ts";
import type { Code } from "../pick/code.ts";
import { Sandbox } from "../run/sandbox.ts";

export interface GradeOptions {
  seed: number;
  /** Ids of the checks to run. Absent: all of them. */
  only?: readonly string[];
  /** Lifts the time limit, and lets a debugger attach. */
  debug?: boolean;
  /** After this many hangs in a row, the rest of the lab is not run. */
  hangLimit?: number;
  /** Hears of a hang at once, since the checks that are left may take several time-outs more. */
  onHang?(hang: Hang): void;
  /** A stdio server to grade in place of the code. */
  command?: Tester["command"];
  /** Ends the grading at once, with the signal's reason as its exception. */
  signal?: AbortSignal;
  /** For fronts that confine sandboxes, or keep one ready. */
  openSandbox?(): Promise<Sandbox>;
  /** Whether the student caused this exception in a check. Absent: it is the grader's fault. */
  isStudentsFault?(check: Check, error: unknown): Promise<boolean>;
}

export interface Hang {
  lab: Lab;
  code: Code;
  /** Of the check. */
  id: string;
  outcome: Outcome;
}

export type Outcomes = Map<string, Outcome>;

export const HANG_LIMIT = 3;
const NO_BUNDLE: Bundle = { files: new Map(), packages: new Map(), locate: () => [] };

/** Builds one version of the code, and runs the lab's checks on it until the caller gives up. */
export async function attempt(
  lab: Lab<Tester>,
  code: Code,
  options: GradeOptions,
  givesUpAfter?: (failure: Outcome) => Promise<boolean>,
): Promise<Outcomes> {
  const { only, debug, command } = options;
  const checks = lab.checks.filter(({ id }) => only?.includes(id) ?? true);
  if (!command) checks.sort((a, b) => Number(b.early ?? false) - Number(a.early ?? false));
  const isSplit = lab.twoProcesses && checks.length > 1 && !debug && !command;
  const groups = isSplit ? [0, 1].map((n) => checks.filter((_it, at) => at % 2 === n)) : [checks];
  const runs = groups.map((group) => runInTurn(group, lab, code, options, givesUpAfter));
  return new Map((await Promise.all(runs)).flatMap((outcomes) => [...outcomes]));
}

/** Runs checks one after another in one sandbox, and in a new one after a check that ends it. */
async function runInTurn(
  checks: Check<Tester>[],
  lab: Lab<Tester>,
  code: Code,
  options: GradeOptions,
  givesUpAfter?: (failure: Outcome) => Promise<boolean>,
): Promise<Outcomes> {
  const { seed, debug, signal, hangLimit = HANG_LIMIT } = options;
  const { openSandbox = () => Sandbox.open({ debug }) } = options;
  const silence = debug ? Number.POSITIVE_INFINITY : (lab.patience ?? 1);
  const patience = { silence, total: lab.longChecks ? 2 * silence : silence };
  const outcomes: Outcomes = new Map();
  const shared = sharing(new Random(seed, lab.id));

  function failTheRest(why: Partial<Outcome>): Outcomes {
    for (const { id } of checks) if (!outcomes.has(id)) outcomes.set(id, failed(why));
    return outcomes;
  }

  async function broke(check: Check, error: unknown): Promise<Outcome> {
    if (await options.isStudentsFault?.(check, error)) {
      return failed({ message: `What your code gave lacks the expected shape (${error}).` });
    }
    throw new Error(`The check ${lab.id}/${check.id} broke.`, { cause: error });
  }

  let tester: Tester | undefined;
  const interrupt = () => tester?.abort(new Failure("Interrupted.", { hung: true }));
  signal?.addEventListener("abort", interrupt);

  // The child starts up while the code is being built.
  let sandbox = await openSandbox();
  try {
    const bundle = options.command ? NO_BUNDLE : await bundleLab(lab, code);
    if ("problem" in bundle) {
      const { problem, ...rest } = bundle;
      return failTheRest({
        ...rest,
        cause: "build",
        message: `Your code does not build. ${problem}`,
      });
    }
    sandbox.install(bundle, debug);

    const run = async (check: Check<Tester>, isAwkward: boolean): Promise<Outcome> => {
      await sandbox.ready;
      if (!sandbox.alive) {
        sandbox = await openSandbox();
        sandbox.install(bundle, debug);
        await sandbox.ready;
      }
      signal?.throwIfAborted();
      tester = new Tester(new Random(seed, `${lab.id}/${check.id}`, isAwkward), sandbox, shared);
      tester.command = options.command;
      tester.code = code;
      const outcome = await perform(check, tester, { patience, locate: bundle.locate }).catch(
        (error) => broke(check, error),
      );
      signal?.throwIfAborted();
      if (outcome.status !== "fail" || !options.command) return outcome;
      if (sandbox.alive) await sandbox.child.endKept();
      return tester.isOnUsedServer ? run(check, isAwkward) : outcome;
    };

    let [hangs, hasFailed] = [0, false];
    for (const check of checks) {
      const outcome: Outcome =
        lab.awkwardValues && !check.ordinaryValues && !check.awkward
          ? await withBothValues((isAwkward) => run(check, isAwkward), hasFailed)
          : await run(check, false);
      hasFailed = outcome.status === "fail";
      outcomes.set(check.id, outcome);
      hangs = outcome.hung ? hangs + 1 : 0;
      if (outcome.hung) options.onHang?.({ lab, code, id: check.id, outcome });
      if (hangs === hangLimit || (hasFailed && (await givesUpAfter?.(outcome)))) {
        return failTheRest({
          cause: "not-run",
          message: "Not run, because the checks before it hung.",
        });
      }
    }
    return outcomes;
  } finally {
    signal?.removeEventListener("abort", interrupt);
    sandbox.close();
  }
}

/**
 * The outcome with ordinary values, and with awkward ones if only those fail. Code that passes with
 * awkward values needs no second run, and nor does code that fails with ordinary ones.
 */
async function withBothValues(
  run: (isAwkward: boolean) => Promise<Outcome>,
  isLikelyToFail: boolean,
): Promise<Outcome> {
  let ordinary = isLikelyToFail ? await run(false) : undefined;
  if (ordinary?.status === "fail") return ordinary;
  const awkward = await run(true);
  if (awkward.status !== "fail" || awkward.todo || (awkward.hung && !ordinary)) return awkward;
  ordinary ??= await run(false);
  if (ordinary.status === "fail") return ordinary;
  // If it passes this time, the values were not the cause: the code depends on what ran before.
  const again = await run(true);
  return again.status === "fail" ? { ...ordinary, withAwkwardValues: again } : awkward;
}

/** A failure that had no conversation. */
export function failed(why: Partial<Outcome>): Outcome {
  return { status: "fail", transcript: [], violations: [], ...why };
}
