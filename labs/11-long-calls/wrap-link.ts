// Given: how a feature is added to a link, and what a caller may now say about one request.

import type { Link } from "../03-client/links.ts";

/** How far a request has come. `progress` rises; `total` is absent while nobody knows it. */
export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

declare module "../03-client/links.ts" {
  interface RequestOptions {
    /** Asks the server for progress reports, and hears them. */
    onProgress?: (report: Progress) => void;
    /** How long to wait for the answer or the next progress report. Infinity: for ever. */
    timeoutMs?: number;
    /** How long to wait in all, whatever the progress. */
    maxTotalMs?: number;
  }
}

/** A link that is `link` in everything but how it makes a request. */
export function wrapLink(link: Link, request: Link["request"]): Link {
  return {
    request,
    notify: (method, params) => link.notify(method, params),
    watch: (listener) => link.watch(listener),
    close: () => link.close(),
  };
}
