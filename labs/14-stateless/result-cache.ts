import type { JsonObject, Notification } from "../01-json-rpc/messages.ts";
import type { Link, RequestOptions } from "../03-client/links.ts";
import { type Clock, systemClock } from "../04-stdio/clock.ts";
import { wrapLink } from "../11-long-calls/wrap-link.ts";
import { CACHEABLE_METHODS } from "./modern.ts";
import { ResultStore } from "./result-store.ts";

/** The methods whose results a notification makes stale. */
const MADE_STALE = new Map([
  ["notifications/tools/list_changed", ["tools/list"]],
  ["notifications/prompts/list_changed", ["prompts/list"]],
  ["notifications/resources/list_changed", ["resources/list", "resources/templates/list"]],
  ["notifications/resources/updated", ["resources/read"]],
]);

/**
 * Wraps a Link: reuses results for as long as the server allows.
 * A host with many users gives all their links to one server the same `shared` store.
 * Private results last only until `authContext` changes.
 */
export function withCache(
  link: Link,
  clock: Clock = systemClock,
  shared = new ResultStore(),
  authContext: () => unknown = () => undefined,
): Link {
  /** The private results, all fetched with the credentials that `owner` stands for. */
  let own = new ResultStore();
  let owner = authContext();
  /** How many changes the server has announced. */
  let changes = 0;

  function recall(method: string, params?: JsonObject): JsonObject | undefined {
    // TODO B3: Return a result from `own` or `shared`, if there is one that is still fresh.
    throw new Error("TODO B3");
  }

  function keep(method: string, params: JsonObject | undefined, result: JsonObject): void {
    // TODO B3: Store the result for the next `ttlMs`, if that is a number above 0.
    // Other users read `shared`, so it holds only results whose `cacheScope` is "public". `own` is
    // for this user alone.
    throw new Error("TODO B3");
  }

  function invalidate({ method, params }: Notification): void {
    // TODO B4: Drop the results that this notification makes stale, whatever their `ttlMs`.
    // MADE_STALE and `forget` are given. An update of one resource leaves the reads of others
    // fresh.
    throw new Error("TODO B4");
  }

  async function ask(method: string, params?: JsonObject, options?: RequestOptions) {
    const [before, ownBefore] = [changes, own];
    const result = await link.request(method, params, options).catch((error) => {
      // A cursor that no longer works must not be handed out again by a cached page.
      if (params?.cursor !== undefined) forget(method);
      throw error;
    });
    // If the token changed on the way, nobody knows which of the two the server saw.
    checkOwner();
    const ours = own === ownBefore || result.cacheScope === "public";
    const final = (result.resultType ?? "complete") === "complete";
    // A result that was on its way when a change was announced may be older than that change.
    if (final && ours && changes === before) keep(method, params, result);
    return result;
  }

  /** Another token may be another user, or fewer rights, so it starts with an empty store. */
  function checkOwner(): void {
    const current = authContext();
    if (current !== owner) [own, owner] = [new ResultStore(), current];
  }

  function forget(method: string, uri?: unknown): void {
    for (const store of [own, shared]) store.drop(method, uri);
  }

  link.watch((notification) => {
    if (!MADE_STALE.has(notification.method)) return;
    changes++;
    invalidate(notification);
  });

  return wrapLink(link, async (method, params, options) => {
    // What follows a round trip (lab 15) depends on answers that are no part of the key.
    const isRetry = params?.inputResponses !== undefined || params?.requestState !== undefined;
    if (!CACHEABLE_METHODS.has(method) || isRetry) return link.request(method, params, options);
    checkOwner();
    if (options?.refresh) forget(method, params?.uri);
    return recall(method, params) ?? ask(method, params, options);
  });
}
