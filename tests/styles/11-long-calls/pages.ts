import { ErrorCode, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import type { Service } from "../02-server/seams.ts";
import { wrapService } from "../02-server/wrap-service.ts";
import type { Link } from "../03-client/links.ts";
import { decodeCursor, encodeCursor, LISTS, type List } from "./cursors.ts";
import { wrapLink } from "./wrap-link.ts";

/** Server: cuts the four lists into pages. */
export function withPages(service: Service, pageSize = 100): Service {
  if (!Number.isInteger(pageSize) || pageSize < 1) {
    throw new RangeError(`A page holds one item or more, not ${pageSize}`);
  }

  function cut(whole: JsonObject, method: string, list: List, cursor: unknown): JsonObject {
    const after = cursor === undefined ? undefined : decodeCursor(method, cursor);
    if (cursor !== undefined && after === undefined) {
      throw new RpcError(ErrorCode.InvalidParams, "I never issued that cursor", { cursor });
    }
    const byKey = new Map((whole[list.field] as JsonObject[]).map((x) => [String(x[list.key]), x]));
    const keys = [...byKey.keys()].filter((key) => after === undefined || key > after).sort();
    const shown = keys.slice(0, pageSize);
    const page: JsonObject = { ...whole, [list.field]: shown.map((key) => byKey.get(key)) };
    if (keys.length > pageSize) page.nextCursor = encodeCursor(method, shown.at(-1) as string);
    return page;
  }

  return wrapService(service, {
    dispatch(method, params, context) {
      const list = LISTS.get(method);
      const result = service.dispatch(method, params, context);
      return list ? result.then((whole) => cut(whole, method, list, params.cursor)) : result;
    },
  });
}

/** Client: makes each of the four lists arrive whole, however many pages it takes. */
export function withAllPages(link: Link, maxPages = 1000): Link {
  return wrapLink(link, async (method, params, options) => {
    const list = LISTS.get(method);
    if (!list) return link.request(method, params, options);
    let items: unknown[] = [];
    let asked = params;
    for (let left = maxPages; left > 0; left--) {
      const { nextCursor, ...page } = await link.request(method, asked, options);
      const more = page[list.field];
      if (!Array.isArray(more)) throw new TypeError(`A page came without ${list.field}`);
      items = items.concat(more);
      if (typeof nextCursor !== "string") return { ...page, [list.field]: items };
      asked = { cursor: nextCursor, ...omitCursor(params) };
    }
    throw new RangeError("This list goes on and on");
  });
}

function omitCursor({ cursor: _, ...rest }: JsonObject = {}): JsonObject {
  return rest;
}
