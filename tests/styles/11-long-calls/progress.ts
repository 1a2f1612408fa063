import type { JsonObject } from "../01-json-rpc/messages.ts";
import type { Context } from "../02-server/seams.ts";
import type { Link } from "../03-client/links.ts";
import { type Progress, wrapLink } from "./wrap-link.ts";

const PROGRESS = "notifications/progress";
let tokens = 0;

/** For handlers: makes the function with which one call says how far it has come. */
export function progressReporter(context: Context): (report: Progress) => void {
  const { progressToken } = context.meta;
  if (typeof progressToken !== "string" && !Number.isInteger(progressToken)) return () => {};
  let best: number | undefined;
  return ({ progress, total, message }) => {
    if (best !== undefined && progress <= best) return;
    best = progress;
    context.notify(PROGRESS, { message, total, progress, progressToken });
  };
}

/** Client: asks for progress on behalf of each caller that passes `onProgress`. */
export function withProgress(link: Link): Link {
  return wrapLink(link, async (method, params, options) => {
    const onProgress = options?.onProgress;
    if (!onProgress) return link.request(method, params, options);
    const progressToken = ++tokens;
    const stop = link.watch((news) => {
      if (news.method === PROGRESS && news.params?.progressToken === progressToken) {
        onProgress(news.params as unknown as Progress);
      }
    });
    const _meta = { ...(params?._meta as JsonObject), progressToken };
    return link.request(method, { ...params, _meta }, options).finally(stop);
  });
}
