import type { Link } from "../03-client/links.ts";
import { type Clock, systemClock } from "../04-stdio/clock.ts";
import { type Progress, wrapLink } from "./wrap-link.ts";

export const DEFAULT_TIMEOUT_MS = 60_000;

/** Unless the caller says otherwise, progress can stretch a wait to this many time-outs. */
const MAX_STRETCH = 10;

/** A Node timer that is set for longer than this, some 25 days, fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class TimeoutError extends Error {
  override readonly name = "TimeoutError";
}

/** Wraps a Link: no request waits for ever. Put it outside `withProgress`, to hear progress. */
export function withTimeouts(link: Link, clock: Clock = systemClock): Link {
  return wrapLink(link, async (method, params, options = {}) => {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, maxTotalMs = timeoutMs * MAX_STRETCH } = options;
    const expiry = new AbortController();

    /** Aborts `expiry` after `ms`. Returns the function that calls it off. */
    function expireAfter(ms: number): () => void {
      if (ms > LONGEST_TIMER_MS) return () => {};
      return clock.after(ms, () => expiry.abort(new TimeoutError(`${method} took over ${ms} ms`)));
    }

    // TODO 10: Make the request with a `signal` that fires on expiry or with the caller's.
    // Run two timers. The one of `timeoutMs` starts afresh at each progress report. The one of
    // `maxTotalMs` never does: a server could report for ever. To hear the reports, wrap the
    // caller's `onProgress`; if there is none, ask for none. Keep the other options.
    // However the request ends, call both timers off.
    throw new Error("TODO 10");
  });
}
