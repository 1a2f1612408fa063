// Given: the names, codes and types that the 2026-07-28 revision adds.

import type { JsonObject } from "../01-json-rpc/messages.ts";

export const MODERN_VERSION = "2026-07-28";

/** The revisions that this library speaks with no handshake. */
export const MODERN_VERSIONS: readonly string[] = [MODERN_VERSION];

/** The keys that MCP reserves in `_meta`. */
export const Meta = {
  /** Required on every request. */
  protocolVersion: "io.modelcontextprotocol/protocolVersion",
  /** Required on every request. */
  clientCapabilities: "io.modelcontextprotocol/clientCapabilities",
  clientInfo: "io.modelcontextprotocol/clientInfo",
  /** On a request that wants log messages. */
  logLevel: "io.modelcontextprotocol/logLevel",
  /** On results. */
  serverInfo: "io.modelcontextprotocol/serverInfo",
  /** On everything that belongs to a `subscriptions/listen` request: that request's id. */
  subscriptionId: "io.modelcontextprotocol/subscriptionId",
} as const;

export const ModernErrorCode = {
  HeaderMismatch: -32020,
  /** `data` is `{ requiredCapabilities }`, shaped like a client's capabilities. */
  MissingClientCapability: -32021,
  /** `data` is `{ supported, requested }`. */
  UnsupportedVersion: -32022,
} as const;

/** The methods whose complete results carry CacheHints. */
export const CACHEABLE_METHODS: ReadonlySet<string> = new Set([
  "server/discover",
  "tools/list",
  "prompts/list",
  "resources/list",
  "resources/templates/list",
  "resources/read",
]);

/** Methods of the handshake era that this revision no longer has. */
export const REMOVED_METHODS: ReadonlySet<string> = new Set([
  "initialize",
  "ping",
  "logging/setLevel",
  "resources/subscribe",
  "resources/unsubscribe",
]);

export interface CacheHints {
  /** How long the result stays fresh after it arrives. 0: not at all. */
  ttlMs: number;
  /** "public": anyone may be given this result. "private": only the caller who asked. */
  cacheScope: "public" | "private";
}

/** What a client wants to hear through `subscriptions/listen`. */
export interface ListenFilter extends JsonObject {
  toolsListChanged?: boolean;
  promptsListChanged?: boolean;
  resourcesListChanged?: boolean;
  resourceSubscriptions?: string[];
}
