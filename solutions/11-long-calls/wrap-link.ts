// Given: how a feature is added to a link.

import type { Link } from "../03-client/links.ts";

// The options `onProgress`, `timeoutMs` and `maxTotalMs` are in 03-client/links.ts.
export type { Progress } from "../02-server/later-types.ts";

/** A link that behaves like `link`, except for how it makes a request. */
export function wrapLink(link: Link, request: Link["request"]): Link {
  return {
    request,
    notify: (method, params) => link.notify(method, params),
    watch: (listener) => link.watch(listener),
    close: () => link.close(),
  };
}
