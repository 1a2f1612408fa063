import type { Link } from "../03-client/links.ts";
import { type Clock, systemClock } from "../04-stdio/clock.ts";
import { type Progress, wrapLink } from "./wrap-link.ts";

export const DEFAULT_TIMEOUT_MS = 60_000;

/** Unless the caller says otherwise, progress can extend a wait to this many time-outs. */
const MAX_STRETCH = 10;

/** A Node timer that is set for longer than this, about 25 days, fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class TimeoutError extends Error {
  override readonly name = "TimeoutError";
}

/** Wraps a Link: no request waits for ever. Put it outside `withProgress`, so that it sees progress. */
export function withTimeouts(link: Link, clock: Clock = systemClock): Link {
  return wrapLink(link, async (method, params, options = {}) => {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, maxTotalMs = timeoutMs * MAX_STRETCH } = options;
    const expiry = new AbortController();

    /** Aborts `expiry` after `ms`. Returns the function that cancels the timer. */
    function expireAfter(ms: number): () => void {
      if (ms > LONGEST_TIMER_MS) return () => {};
      return clock.after(ms, () => expiry.abort(new TimeoutError(`${method} took over ${ms} ms`)));
    }

    // #region TODO 10: Make the request, and stop it with a TimeoutError when either limit is reached.
    // `timeoutMs` limits the wait for the response or for the next progress report. `maxTotalMs`
    // limits the whole wait, since a server could report progress for ever. The caller's `signal`,
    // `onProgress` and other options still work, and progress is requested only if the caller asked
    // for it. No timer is left running after the request ends. `expireAfter` is given, above.
    const callOffTotal = expireAfter(maxTotalMs);
    let callOffSilence = expireAfter(timeoutMs);
    const onProgress = (report: Progress) => {
      callOffSilence();
      callOffSilence = expireAfter(timeoutMs);
      options.onProgress?.(report);
    };
    try {
      return await link.request(method, params, {
        ...options,
        signal: options.signal ? AbortSignal.any([options.signal, expiry.signal]) : expiry.signal,
        onProgress: options.onProgress && onProgress,
      });
    } finally {
      callOffTotal();
      callOffSilence();
    }
    // #endregion
  });
}
