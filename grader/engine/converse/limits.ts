import { OVERRUNS, type Overrun, Watchdog } from "../run/watchdog.ts";
import { deferred } from "./deferred.ts";
import { Failure, thrown } from "./failure.ts";
import type { Stage } from "./tester.ts";

export interface Guard {
  sandboxEnded: Promise<void>;
  dismiss(): void;
}

const STALL_POLL_MS = 25;

/** Ends the check when the code hangs, stalls, floods or dies. */
export function guardStage(stage: Stage, patience: number): Guard {
  const { sandbox } = stage;
  const ended = deferred();

  function stop(message: string, hung: boolean): void {
    stage.abort(new Failure(message, { hung }));
    sandbox.close();
    ended.put();
  }

  function overrun(what: Overrun): void {
    const hang = `Your code hung while the grader waited for ${awaited(stage)}.`;
    const advice = "Look for an endless loop, or a promise that never settles.";
    stop(what === "time" ? `${hang} ${advice}` : OVERRUNS[what], true);
  }

  const watchdog = new Watchdog(sandbox, patience, overrun);
  stage.onOutput = (text) => {
    if (text.includes("JavaScript heap out of memory")) watchdog.outOfMemory();
    else watchdog.countOutput(text.length);
  };
  sandbox.events = {
    output(text, stream) {
      stage.print(text);
      if (stream === "stdout") stage.onStdout?.(text);
    },
    traffic: (bytes) => watchdog.countWire(bytes),
    sign: (sign) => stage.sign(sign),
    crash: (error) => stage.abort(thrown(error, ", and nothing caught it")),
    ended: (how) => stop(`The process that runs your code ${how} in mid-check.`, false),
  };
  const stopWatching = watchForStall(stage);

  return {
    sandboxEnded: ended.value,
    dismiss() {
      watchdog.stop();
      stopWatching();
      stage.onOutput = undefined;
    },
  };
}

/** Code that has nothing left to run will never answer, so there is no need to wait for it. */
function watchForStall(stage: Stage): () => void {
  const { channel, child } = stage.sandbox;
  let timer = setTimeout(look, STALL_POLL_MS);
  let stopped = false;
  /** How many packets the child had seen when it last ran out of work. */
  let idleAfter = -1;

  async function look(): Promise<void> {
    if (idleAfter === channel.sent && stage.isStudentsTurn) {
      const stall = `The grader waited for ${awaited(stage)}, but your code had nothing left to do.`;
      stage.abort(new Failure(stall));
      return;
    }
    idleAfter = stage.isStudentsTurn ? await child.idle().catch(() => -1) : -1;
    if (!stopped) timer = setTimeout(look, STALL_POLL_MS);
  }

  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

function awaited(stage: Stage): string {
  return stage.waitingFor ?? "a call to finish";
}
