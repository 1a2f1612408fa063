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
    // TODO 1: Return `whole` with only one page of the items in `whole[list.field]`.
    // A page has `pageSize` items, unless fewer are left, and a `nextCursor` only if more follow.
    // `cursor` is undefined for the first page. Any other value that is not a cursor of this list
    // is InvalidParams. Between two pages, items may be added, removed or reordered: each item that
    // stays must still appear exactly once. cursors.ts is given.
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
    // TODO 2: Return one result that has the items of all pages, in order, and no `nextCursor`.
    // Each request keeps the caller's `params` and `options`. Only the server knows what a cursor
    // means. The list ends only at a page whose `nextCursor` is absent or null. The caller must
    // never get part of a list: throw if a page has no array in `list.field`, or if the list would
    // need more than `maxPages` requests.
    throw new Error("TODO 2");
  });
}
