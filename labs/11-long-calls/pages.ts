import { ErrorCode, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import type { Service } from "../02-server/seams.ts";
import { wrapService } from "../02-server/wrap-service.ts";
import type { Link } from "../03-client/links.ts";
import { decodeCursor, encodeCursor, LISTS, type List } from "./cursors.ts";
import { wrapLink } from "./wrap-link.ts";

/** Wraps a Service: cuts the four lists into pages. */
export function withPages(service: Service, pageSize = 100): Service {
  if (!Number.isInteger(pageSize) || pageSize < 1) {
    throw new RangeError(`A page holds one item or more, not ${pageSize}`);
  }

  function cut(whole: JsonObject, method: string, list: List, cursor: unknown): JsonObject {
    // TODO 1: Return `whole` with at most `pageSize` of the items in `whole[list.field]`.
    // Add `nextCursor` only if more items follow. `cursor` is undefined for the first page;
    // anything else that is no cursor of this list gets InvalidParams.
    // Items may come and go between two pages, and none that stays may be lost or repeated. So
    // count no positions: sort by `item[list.key]`, and go on after the last key (cursors.ts).
    throw new Error("TODO 1");
  }

  return wrapService(service, {
    dispatch(method, params, context) {
      const list = LISTS.get(method);
      const result = service.dispatch(method, params, context);
      return list ? result.then((whole) => cut(whole, method, list, params.cursor)) : result;
    },
  });
}

/** Wraps a Link: makes each of the four lists arrive whole, however many pages it takes. */
export function withAllPages(link: Link, maxPages = 1000): Link {
  return wrapLink(link, async (method, params, options) => {
    const list = LISTS.get(method);
    if (!list) return link.request(method, params, options);
    // TODO 2: Request pages until one has no `nextCursor`. Keep `params` and `options`.
    // Return one result with every item in `list.field`, in order, and no `nextCursor`.
    // A cursor is opaque: send back any string as it came, even "". An empty page is not the end,
    // but a `nextCursor` of null is. Throw if a page has no array in `list.field`.
    // A list might never end, so throw rather than request more than `maxPages`.
    throw new Error("TODO 2");
  });
}
