import { randomUUID } from "node:crypto";
import type { JsonObject } from "../01-json-rpc/messages.ts";
import type { Context } from "../02-server/seams.ts";
import type { Link } from "../03-client/links.ts";
import { type Progress, wrapLink } from "./wrap-link.ts";

const PROGRESS = "notifications/progress";

/** For handlers: makes the function with which one call says how far it has come. */
export function progressReporter(context: Context): (report: Progress) => void {
  // TODO 6: Return a function that sends this request's reports to the client, as PROGRESS.
  // A client asks for them with a `progressToken` in `context.meta`, which is any string or
  // integer. Without one, it gets none. The specification demands that `progress` rises with each
  // notification of a request, so a report that would break this rule is dropped.
  throw new Error("TODO 6");
}

/** Wraps a Link: asks for progress on behalf of each caller that passes `onProgress`. */
export function withProgress(link: Link): Link {
  return wrapLink(link, async (method, params, options) => {
    const onProgress = options?.onProgress;
    if (!onProgress) return link.request(method, params, options);
    // TODO 7: Make the request, and give `onProgress` the progress reports that belong to it.
    // The request needs a `progressToken` in `params._meta` that no other active request has. The
    // rest of the params and `_meta`, and the `options`, stay as they are. However the request
    // ends, nothing listens for its reports afterwards.
    throw new Error("TODO 7");
  });
}
