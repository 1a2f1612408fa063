import type { Locate } from "../build/positions.ts";
import type { Check } from "../course/lab.ts";
import { RemoteError } from "../run/channel.ts";
import { clip } from "../wire/json.ts";
import type { Violation } from "./conversation.ts";
import { Failure, Skip, thrown } from "./failure.ts";
import { enforceLimits } from "./limits.ts";
import type { Tester } from "./tester.ts";
import type { Entry } from "./transcript.ts";

/** What happened in one check, before any points are given. */
export interface Outcome {
  status: "pass" | "fail" | "warn" | "skip";
  message?: string;
  /** Why it failed, where that is nothing that the code did in this check. */
  cause?: "build" | "not-run" | "nothing-new";
  /** The student's file and line. */
  location?: string;
  /** The label of the unfilled TODO that made it fail. */
  todo?: string;
  /** The code had to be stopped. */
  hung?: boolean;
  transcript: Entry[];
  /** Position in the transcript of the message at fault. */
  culprit?: number;
  /** What the student's code printed. */
  output?: string;
  violations: Violation[];
}

const MAX_MESSAGE = 700;

/** Runs one check to its end, whatever the student's code does. Throws only for a grader's fault. */
export async function perform(
  check: Check<Tester>,
  tester: Tester,
  { patience, locate }: { patience: number; locate: Locate },
): Promise<Outcome> {
  const { sandbox } = tester;
  const guard = enforceLimits(tester, patience);
  let ending: unknown;
  try {
    await Promise.race([tester.aborted, play(check, tester)]);
  } catch (error) {
    ending = error;
  }
  const seen = evidence(tester);

  tester.release();
  sandbox.channel.forget();
  if (ending instanceof Failure && ending.details.hung) sandbox.close();
  if (sandbox.alive) await Promise.race([sandbox.child.reset(), guard.sandboxEnded]);
  sandbox.channel.forget();
  guard.dismiss();
  return { ...verdict(ending, tester, locate), ...seen };
}

async function play(check: Check<Tester>, tester: Tester): Promise<void> {
  await check.run(tester);
  await tester.settle();
  tester.takeLastLook();
}

function verdict(
  ending: unknown,
  tester: Tester,
  locate: Locate,
): Omit<Outcome, "transcript" | "violations"> {
  if (ending === undefined) {
    const message = tester.warnings.join(" ");
    return message ? { status: "warn", message } : { status: "pass" };
  }
  if (ending instanceof Skip) return { status: "skip", message: ending.message };

  const failure = asFailure(ending);
  const { stack, todo, hung, culprit } = failure.details;
  let message = clip(failure.message, MAX_MESSAGE);
  let location = stack && locate(stack);
  const caughtAt = !location && tester.caught && locate(tester.caught.stack);
  if (caughtAt) {
    message += ` Along the way, your code threw and caught ${clip(`${tester.caught?.message}`, 200)}.`;
    location = caughtAt;
  }
  return { status: "fail", message, location, todo, hung, culprit };
}

function asFailure(ending: unknown): Failure {
  if (ending instanceof Failure) return ending;
  if (ending instanceof RemoteError) return thrown(ending);
  throw ending;
}

function evidence({ transcript, output, violations }: Tester) {
  return {
    transcript: [...transcript.entries],
    output: output || undefined,
    violations: [...violations],
  };
}
