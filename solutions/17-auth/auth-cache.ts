import type { JsonObject } from "../01-json-rpc/messages.ts";
import type { Service } from "../02-server/seams.ts";
import { wrapService } from "../02-server/wrap-service.ts";
import { type Clock, systemClock } from "../04-stdio/clock.ts";
import type { Caller } from "./caller.ts";

const MAX_ENTRIES = 1000;

/** The cache has separate parts, called shelves here. Every caller may read from this one. */
const PUBLIC = "public";

/** The part of the cache in which a result may be kept, or undefined if there is none. */
function partitionFor(cacheScope: unknown, caller: Caller | undefined): string | undefined {
  // #region TODO 5: Return a name that only the callers who may share this result will get.
  // Only a result that says "public" may be shared by all (PUBLIC). Any other belongs to the one
  // token that it was made for, because even the same user's next token may allow less. If the
  // caller is unknown, such a result is not cached.
  return cacheScope === "public" ? PUBLIC : caller?.fingerprint;
  // #endregion
}

/** Wraps a Service that has many users: avoids reading a resource again within its `ttlMs`. */
export function cacheReads(service: Service, clock: Clock = systemClock): Service {
  let entries = new Map<string, { result: JsonObject; staleAt: number }>();
  // A new map, so that a read which began before the change is put into the old one.
  service.watch(() => {
    entries = new Map();
  });

  return wrapService(service, {
    async dispatch(method, params, context) {
      // The answer to a retry (lab 15) depends on more than the URI.
      const isRetry = "inputResponses" in params || "requestState" in params;
      if (method !== "resources/read" || isRetry) return service.dispatch(method, params, context);

      const kept = entries;
      const key = (partition: string | undefined) => JSON.stringify([partition, params.uri]);
      for (const cacheScope of ["private", "public"]) {
        const entry = kept.get(key(partitionFor(cacheScope, context.caller)));
        const ttlMs = entry ? entry.staleAt - clock.now() : 0;
        // Only the time that is left, or the next cache would keep it for a whole `ttlMs` again.
        if (ttlMs > 0) return { ...entry?.result, ttlMs };
      }

      const result = await service.dispatch(method, params, context);
      const partition = partitionFor(result.cacheScope, context.caller);
      if (partition !== undefined && typeof result.ttlMs === "number" && result.ttlMs > 0) {
        if (kept.size >= MAX_ENTRIES) kept.clear();
        kept.set(key(partition), { result, staleAt: clock.now() + result.ttlMs });
      }
      return result;
    },
  });
}
