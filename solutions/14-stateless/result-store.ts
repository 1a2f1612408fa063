// Given: the store of cached results. What may go in, and for how long, is decided in
// result-cache.ts.

import type { JsonObject } from "../01-json-rpc/messages.ts";

const MAX_ENTRIES = 1000;

export interface Stored {
  result: JsonObject;
  /** The time on the clock from which the result is stale. */
  staleAt: number;
}

/** Results of one server, by method and params. It hands out copies, which callers may change. */
export class ResultStore {
  private readonly entries = new Map<string, Stored & { method: string; uri: unknown }>();

  get(method: string, params?: JsonObject): Stored | undefined {
    return structuredClone(this.entries.get(keyOf(method, params)));
  }

  set(method: string, params: JsonObject | undefined, stored: Stored): void {
    this.entries.set(keyOf(method, params), {
      ...structuredClone(stored),
      method,
      uri: params?.uri,
    });
    const [oldest = ""] = this.entries.keys();
    if (this.entries.size > MAX_ENTRIES) this.entries.delete(oldest);
  }

  /** Drops the results of a method: every page of a list, or only the reads of one `uri`. */
  drop(method: string, uri?: unknown): void {
    for (const [key, entry] of this.entries) {
      if (entry.method === method && (uri === undefined || entry.uri === uri)) {
        this.entries.delete(key);
      }
    }
  }
}

/** `_meta` describes the client, not what it asks for, so it is no part of the key. */
function keyOf(method: string, { _meta, ...question }: JsonObject = {}): string {
  return JSON.stringify([method, question]);
}
