// Given: the wait between two polls.

import type { Clock } from "../04-stdio/clock.ts";
import { unlessAborted } from "../15-round-trips/waiting.ts";

const DEFAULT_POLL_MS = 1000;

/** A timer that is set to more than this fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Waits for `ms`, or for a second if that is no positive number. An abort rejects at once. */
export function pause(clock: Clock, ms: unknown, signal?: AbortSignal): Promise<void> {
  const wait = typeof ms === "number" && ms > 0 ? Math.min(ms, LONGEST_TIMER_MS) : DEFAULT_POLL_MS;
  let callOff = () => {};
  const sleep = () =>
    new Promise<void>((resolve) => {
      callOff = clock.after(wait, resolve);
    });
  return unlessAborted(signal, sleep).finally(() => callOff());
}
