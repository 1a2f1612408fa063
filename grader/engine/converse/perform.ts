import type { Locate } from "../build/positions.ts";
import type { Check } from "../course/lab.ts";
import { RemoteError } from "../run/channel.ts";
import { clip } from "../wire/json.ts";
import type { Breach } from "./conversation.ts";
import { Failure, Skip, thrown } from "./failure.ts";
import { guardStage } from "./limits.ts";
import type { Stage } from "./tester.ts";
import type { Entry } from "./transcript.ts";

/** What happened in one check, before any points are given. */
export interface Outcome {
  status: "pass" | "fail" | "warn" | "skip";
  message?: string;
  /** The student's file and line. */
  location?: string;
  todo?: string;
  hung?: boolean;
  transcript: Entry[];
  culprit?: number;
  output?: string;
  breaches: Breach[];
}

const MAX_MESSAGE = 700;

/** Runs one check to its end, whatever the student's code does. Throws only for a grader's fault. */
export async function perform(
  check: Check<Stage>,
  stage: Stage,
  { patience, locate }: { patience: number; locate: Locate },
): Promise<Outcome> {
  const { sandbox } = stage;
  const guard = guardStage(stage, patience);
  let ending: unknown;
  try {
    await Promise.race([stage.aborted, play(check, stage)]);
  } catch (error) {
    ending = error;
  }
  const seen = evidence(stage);

  stage.release();
  sandbox.channel.forget();
  if (ending instanceof Failure && ending.details.hung) sandbox.close();
  if (sandbox.alive) await Promise.race([sandbox.child.reset(), guard.sandboxEnded]);
  sandbox.channel.forget();
  guard.dismiss();
  return { ...verdict(ending, stage, locate), ...seen };
}

async function play(check: Check<Stage>, stage: Stage): Promise<void> {
  await check.run(stage);
  await stage.settle();
  stage.takeLastLook();
}

function verdict(
  ending: unknown,
  stage: Stage,
  locate: Locate,
): Omit<Outcome, "transcript" | "breaches"> {
  if (ending === undefined) {
    const message = stage.warnings.join(" ");
    return message ? { status: "warn", message } : { status: "pass" };
  }
  if (ending instanceof Skip) return { status: "skip", message: ending.message };

  const failure = asFailure(ending);
  const { stack, todo, hung, culprit } = failure.details;
  let message = clip(failure.message, MAX_MESSAGE);
  let location = stack && locate(stack);
  const caughtAt = !location && stage.caught && locate(stage.caught.stack);
  if (caughtAt) {
    message += ` Along the way, your code threw and caught ${clip(`${stage.caught?.message}`, 200)}.`;
    location = caughtAt;
  }
  return { status: "fail", message, location, todo, hung, culprit };
}

function asFailure(ending: unknown): Failure {
  if (ending instanceof Failure) return ending;
  if (ending instanceof RemoteError) return thrown(ending);
  // The check reached into something that the student's code should have sent, and found a hole.
  if (
    ending instanceof TypeError &&
    /^Cannot (read|destr)|not (a function|iterable)/.test(ending.message)
  ) {
    return new Failure(`What your code gave lacks the expected shape (${ending.message}).`);
  }
  throw ending;
}

function evidence({ transcript, output, breaches }: Stage) {
  return {
    transcript: [...transcript.entries],
    output: output || undefined,
    breaches: [...breaches],
  };
}
