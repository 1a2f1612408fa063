import type { Locate, Position } from "../build/positions.ts";
import type { Check } from "../course/lab.ts";
import { RemoteError } from "../run/channel.ts";
import type { Patience } from "../run/watchdog.ts";
import { clip } from "../wire/json.ts";
import type { Violation } from "./conversation.ts";
import { Failure, Skip, thrown } from "./failure.ts";
import { importLoops } from "./import-loops.ts";
import { enforceLimits } from "./limits.ts";
import type { Tester } from "./tester.ts";
import type { Entry } from "./transcript.ts";

/** What happened in one check, before any points are given. */
export interface Outcome {
  status: "pass" | "fail" | "warn" | "skip";
  message?: string;
  /** Why it failed, where that is not what the check is about. */
  cause?: "build" | "not-run" | "nothing-new" | "promise";
  /** The student's file and line. */
  location?: string;
  /** The label of the unfilled TODO that made it fail. */
  todo?: string;
  /** The code had to be stopped. */
  hung?: boolean;
  /** It kept a core busy until then, so the machine's load was not the cause. */
  isBusy?: boolean;
  transcript: Entry[];
  /** Position in the transcript of the message at fault. */
  culprit?: number;
  /** What the student's code printed. */
  output?: string;
  violations: Violation[];
  /** What the check was about when it ended, as `Check.about` says it. */
  about?: string;
  /** The stack of the exception or the loop that made it fail. */
  frames?: Position[];
  isLoop?: boolean;
  /** It passes with ordinary values, and this happens with awkward ones. */
  withAwkwardValues?: Outcome;
}

const MAX_MESSAGE = 700;

/** Runs one check to its end, whatever the student's code does. Throws only for a grader's fault. */
export async function perform(
  check: Check<Tester>,
  tester: Tester,
  { patience, locate }: { patience: Patience; locate: Locate },
): Promise<Outcome> {
  const { sandbox } = tester;
  const guard = enforceLimits(tester, patience);
  let ending: unknown;
  try {
    await Promise.race([tester.aborted, play(check, tester)]);
  } catch (error) {
    ending = error instanceof RemoteError ? thrown(error) : error;
  }
  const seen = evidence(tester);
  const { about, awkwardCase } = tester;
  if (ending instanceof Failure && ending.details.hung) await guard.endHungCode();
  else if (ending instanceof Failure && !ending.details.todo && sandbox.alive) {
    // An exception that nothing caught may come just before a wrong answer, or just after it.
    await Promise.race([sandbox.child.nextTurn(), guard.sandboxEnded]);
    ending = tester.crash ?? ending;
    // So may what was printed before it, which comes through another pipe.
    seen.output = tester.output || undefined;
  }
  tester.shared(importLoops).learn(tester.bundlesUsed, ending, locate);
  const diagnostics = { ...tester, awkwardCase };

  tester.release();
  sandbox.channel.forget();
  if (sandbox.alive) await Promise.race([sandbox.child.reset(), guard.sandboxEnded]);
  sandbox.channel.forget();
  guard.dismiss();
  return { ...verdict(ending, diagnostics, locate), ...seen, about: about ?? check.about };
}

async function play(check: Check<Tester>, tester: Tester): Promise<void> {
  await check.run(tester);
  await tester.settle();
  tester.takeLastLook();
}

function verdict(
  ending: unknown,
  {
    warnings,
    caught,
    unawaited,
    awkwardCase,
  }: Pick<Tester, "warnings" | "caught" | "unawaited" | "awkwardCase">,
  locate: Locate,
): Omit<Outcome, "transcript" | "violations"> {
  if (ending === undefined) {
    const message = warnings.join(" ");
    return message ? { status: "warn", message } : { status: "pass" };
  }
  if (ending instanceof Skip) return { status: "skip", message: ending.message };

  // Any other exception is the grader's fault.
  if (!(ending instanceof Failure)) throw ending;
  const { stack = "", todo, hung, isBusy, culprit, isLoop } = ending.details;
  const frames = locate(stack);
  const outcome = { status: "fail" as const, todo, hung, isBusy, culprit, isLoop, frames };
  if (todo) return { ...outcome, message: clip(ending.message, MAX_MESSAGE) };

  const caughtAt = outcome.frames.length === 0 && caught ? locate(caught.stack) : [];
  const sentences = [
    unawaited && "Your code used a Promise as if it were its value. Is an `await` missing?",
    awkwardCase && `It works in the ordinary case, but not for ${awkwardCase}.`,
    clip(ending.message, MAX_MESSAGE),
    caughtAt.length > 0 &&
      `Along the way, your code threw and caught ${clip(`${caught?.message}`, 200)}.`,
  ];
  return {
    ...outcome,
    message: sentences.filter(Boolean).join(" "),
    cause: unawaited && "promise",
    frames: [...locate(unawaited?.stack ?? ""), ...outcome.frames, ...caughtAt],
  };
}

function evidence({ transcript, output, violations }: Tester) {
  return {
    transcript: [...transcript.entries],
    output: output || undefined,
    violations: [...violations],
  };
}
