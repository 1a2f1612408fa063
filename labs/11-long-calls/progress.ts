import { randomUUID } from "node:crypto";
import type { JsonObject } from "../01-json-rpc/messages.ts";
import type { Context } from "../02-server/seams.ts";
import type { Link } from "../03-client/links.ts";
import { type Progress, wrapLink } from "./wrap-link.ts";

const PROGRESS = "notifications/progress";

/** For handlers: makes the function with which one call says how far it has come. */
export function progressReporter(context: Context): (report: Progress) => void {
  // TODO 6: Return a function that sends a report as PROGRESS, with `context.notify`.
  // Add the request's own token, `context.meta.progressToken`: a string or an integer, 0 and ""
  // included. Without one, send nothing. Drop a report whose `progress` is not above the last
  // one sent. The first may be 0.
  throw new Error("TODO 6");
}

/** Wraps a Link: asks for progress on behalf of each caller that passes `onProgress`. */
export function withProgress(link: Link): Link {
  return wrapLink(link, async (method, params, options) => {
    const onProgress = options?.onProgress;
    if (!onProgress) return link.request(method, params, options);
    // TODO 7: Make the request with a `progressToken` of its own in `params._meta`.
    // Keep whatever else `_meta` holds, and pass `options` on. Until the request ends, well or
    // badly, give `onProgress` the params of each PROGRESS with that token (`link.watch`).
    throw new Error("TODO 7");
  });
}
