import { type Bundle, bundleLab } from "../build/bundle.ts";
import { Failure } from "../converse/failure.ts";
import { type Outcome, perform } from "../converse/perform.ts";
import { Random } from "../converse/random.ts";
import { sharing, Tester } from "../converse/tester.ts";
import type { Lab } from "../course/lab.ts";
import type { Code } from "../pick/code.ts";
import { Sandbox } from "../run/sandbox.ts";
import { DOES_NOT_BUILD } from "./result.ts";

export interface GradeOptions {
  seed: number;
  /** Ids of the checks to run. Absent: all of them. */
  only?: readonly string[];
  /** Lifts the time limit, and lets a debugger attach. */
  debug?: boolean;
  /** After this many hangs in a row, the rest of the lab is not run. */
  hangLimit?: number;
  /** Hears that the hang limit was reached. */
  onStop?(): void;
  /** Runs one sandbox at a time, and drops an attempt that cannot win. The result is the same. */
  frugal?: boolean;
  /** Hears of each check that had to be stopped, in an attempt that counts or not. */
  onHang?(): void;
  /** A stdio server to grade in place of the code. */
  command?: Tester["command"];
  /** Ends the grading at once, with the signal's reason as its exception. */
  signal?: AbortSignal;
  /** For fronts that confine sandboxes, or keep one warm. */
  openSandbox?(): Promise<Sandbox>;
}

export type Outcomes = Map<string, Outcome>;

export const HANG_LIMIT = 3;
const NO_BUNDLE: Bundle = { files: new Map(), locate: () => undefined };

/** Builds one version of the code and runs the lab's checks on it, until `onFailure` says stop. */
export async function attempt(
  lab: Lab<Tester>,
  code: Code,
  options: GradeOptions & { prebuilt?: ReturnType<typeof bundleLab> },
  onFailure?: (soFar: Outcomes) => Promise<"stop" | "go on">,
): Promise<Outcomes> {
  const { seed, only, debug, signal, hangLimit = HANG_LIMIT } = options;
  const { openSandbox = () => Sandbox.open({ debug }) } = options;
  const checks = lab.checks
    .filter(({ id }) => only?.includes(id) ?? true)
    .sort((a, b) => Number(b.early ?? false) - Number(a.early ?? false));
  const patience = debug ? Number.POSITIVE_INFINITY : (lab.patience ?? 1);
  const outcomes: Outcomes = new Map();
  const shared = sharing(new Random(seed, lab.id));

  function failTheRest(message: string, location?: string): Outcomes {
    for (const { id } of checks.filter((check) => !outcomes.has(check.id))) {
      outcomes.set(id, { status: "fail", message, location, transcript: [], violations: [] });
    }
    return outcomes;
  }

  let tester: Tester | undefined;
  const interrupt = () => tester?.abort(new Failure("Interrupted.", { hung: true }));
  signal?.addEventListener("abort", interrupt);

  // The child starts up while the code is being built.
  let sandbox = await openSandbox();
  try {
    const bundle = options.command ? NO_BUNDLE : await (options.prebuilt ?? bundleLab(lab, code));
    if ("problem" in bundle) {
      return failTheRest(`${DOES_NOT_BUILD} ${bundle.problem}`, bundle.location);
    }
    sandbox.install(bundle, debug);

    let hangs = 0;
    for (const check of checks) {
      if (hangs === hangLimit) {
        options.onStop?.();
        return failTheRest("Not run, because the checks before it hung.");
      }
      await sandbox.ready;
      if (!sandbox.alive) {
        sandbox = await openSandbox();
        sandbox.install(bundle, debug);
        await sandbox.ready;
      }
      signal?.throwIfAborted();
      tester = new Tester(new Random(seed, `${lab.id}/${check.id}`), sandbox, shared);
      tester.command = options.command;
      const outcome = await perform(check, tester, { patience, locate: bundle.locate }).catch(
        (cause) => {
          throw new Error(`The check ${lab.id}/${check.id} broke.`, { cause });
        },
      );
      signal?.throwIfAborted();
      outcomes.set(check.id, outcome);
      hangs = outcome.hung ? hangs + 1 : 0;
      if (outcome.hung) options.onHang?.();
      if (outcome.status === "fail" && (await onFailure?.(outcomes)) === "stop") {
        return failTheRest("Not run.");
      }
    }
    return outcomes;
  } finally {
    signal?.removeEventListener("abort", interrupt);
    sandbox.close();
  }
}
