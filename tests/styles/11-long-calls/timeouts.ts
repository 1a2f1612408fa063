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

/** Client: no request waits for ever. Put it outside `withProgress`, so that it hears progress. */
export function withTimeouts(link: Link, clock: Clock = systemClock): Link {
  return wrapLink(link, async (method, params, options = {}) => {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, maxTotalMs = timeoutMs * MAX_STRETCH } = options;
    const expiry = new AbortController();

    /** Aborts `expiry` after `ms`. Returns the function that calls it off. */
    function expireAfter(ms: number): () => void {
      if (ms > LONGEST_TIMER_MS) return () => {};
      return clock.after(ms, () => expiry.abort(new TimeoutError(`${method} took over ${ms} ms`)));
    }

    const stopTotal = expireAfter(maxTotalMs);
    let stopQuiet = expireAfter(timeoutMs);
    const mine = { ...options, signal: expiry.signal };
    if (options.signal) mine.signal = AbortSignal.any([options.signal, expiry.signal]);
    if (options.onProgress) {
      mine.onProgress = (report: Progress) => {
        options.onProgress?.(report);
        stopQuiet();
        stopQuiet = expireAfter(timeoutMs);
      };
    }
    return link.request(method, params, mine).finally(() => {
      stopQuiet();
      stopTotal();
    });
  });
}
