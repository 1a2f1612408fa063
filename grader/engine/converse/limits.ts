import { OVERRUNS, type Overrun, type Patience, Watchdog } from "../run/watchdog.ts";
import { deferred } from "./deferred.ts";
import { Failure, uncaught } from "./failure.ts";
import type { Tester } from "./tester.ts";

export interface Guard {
  sandboxEnded: Promise<void>;
  /** Resolves once hung code has been ended. */
  endHungCode(): Promise<void>;
  dismiss(): void;
}

const STALL_POLL_MS = 25;
const TRACE_WAIT_MS = 2000;
const MAX_TRACE = 256 * 1024;

/** Ends the check when the code hangs, stalls, floods or dies. */
export function enforceLimits(tester: Tester, patience: Patience): Guard {
  const { sandbox } = tester;
  const ended = deferred();
  let stoppingLoop: Promise<void> | undefined;

  function stop(message: string, hung: boolean): void {
    tester.abort(new Failure(message, { hung }));
    sandbox.close();
    ended.put();
  }

  function overrun(what: Overrun): void {
    const hang = `Your code hung while the grader waited for ${awaited(tester)}.`;
    const advice = "Look for an endless loop, or a promise that never settles.";
    const message = what === "time" ? `${hang} ${advice}` : OVERRUNS[what];
    if (what === "time" || what === "output")
      stoppingLoop ??= stopLoop(new Failure(message, { hung: true, isBusy: watchdog.isBusy }));
    else stop(message, true);
  }

  /** Before the code is ended, Node is asked where it is running. */
  async function stopLoop(failure: Failure): Promise<void> {
    const trace = deferred<string>();
    let printed = "";
    watchdog.stop();
    tester.abort(failure);
    tester.onOutput = (text) => {
      printed = (printed + text).slice(-MAX_TRACE);
      if (/KEYBOARD_INTERRUPT.*\n\n/s.test(printed)) trace.put(printed);
    };
    const timer = setTimeout(() => trace.put(printed), TRACE_WAIT_MS);
    sandbox.events.ended = () => trace.put(printed);
    sandbox.events.traffic = () => {};
    if (!sandbox.interrupt()) trace.put("");
    const [, stack] = (await trace.value).split("KEYBOARD_INTERRUPT");
    Object.assign(failure.details, { stack, isLoop: true });
    clearTimeout(timer);
    sandbox.close();
    ended.put();
  }

  const watchdog = new Watchdog(sandbox, patience, overrun);
  tester.onOutput = (text) => {
    if (text.includes("JavaScript heap out of memory")) watchdog.outOfMemory();
    else watchdog.countOutput(text.length);
  };
  sandbox.events = {
    output(text, stream) {
      tester.print(text);
      if (stream === "stdout") tester.onStdout?.(text);
      else tester.onStderr?.(text);
    },
    traffic: (bytes) => watchdog.countWire(bytes),
    diagnostic: (diagnostic) => tester.diagnostic(diagnostic),
    crash(error, isRejection) {
      tester.crash ??= uncaught(error, isRejection);
      tester.abort(tester.crash);
    },
    ended: (how) => stop(`The process that runs your code ${how} in mid-check.`, false),
  };
  const stopWatching = watchForStall(tester);

  return {
    sandboxEnded: ended.value,
    async endHungCode() {
      await stoppingLoop;
      sandbox.close();
    },
    dismiss() {
      watchdog.stop();
      stopWatching();
      tester.onOutput = undefined;
    },
  };
}

/** Code that has nothing left to run will never answer, so there is no need to wait for it. */
function watchForStall(tester: Tester): () => void {
  const { channel, child } = tester.sandbox;
  let timer = setTimeout(look, STALL_POLL_MS);
  let stopped = false;
  /** How many packets the child had seen when it last ran out of work. */
  let idleAfter = -1;

  async function look(): Promise<void> {
    if (idleAfter === channel.sent && tester.isStudentsTurn) {
      const stall = `The grader waited for ${awaited(tester)}, but your code had nothing left to do.`;
      const cause = tester.stallCauses.map((explain) => explain()).findLast(Boolean);
      tester.abort(new Failure(cause ?? stall));
      return;
    }
    idleAfter = tester.isStudentsTurn ? await child.idle().catch(() => -1) : -1;
    if (!stopped) timer = setTimeout(look, STALL_POLL_MS);
  }

  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

function awaited(tester: Tester): string {
  return tester.waitingFor ?? "it to return";
}
