// Given: the names, codes and types that the 2026-07-28 revision adds.

import { isObject, isRequest, type JsonObject, type Message } from "../01-json-rpc/messages.ts";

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

/** The `_meta` of params or of a result, or `{}`. */
export function metaOf(holder?: JsonObject): JsonObject {
  return isObject(holder?._meta) ? holder._meta : {};
}

/** A copy of params or of a result with more `_meta` fields. The other fields there are kept. */
export function withMeta(holder: JsonObject | undefined, fields: JsonObject): JsonObject {
  return { ...holder, _meta: { ...metaOf(holder), ...fields } };
}

/** Whether `_meta` has the two fields that every request must have. */
export function hasRequiredMeta(meta: JsonObject): boolean {
  return typeof meta[Meta.protocolVersion] === "string" && isObject(meta[Meta.clientCapabilities]);
}

/** Whether a message is a request that uses this era's `_meta`, correctly or not. */
export function claimsModern(message: Message): boolean {
  if (!isRequest(message)) return false;
  const meta = metaOf(message.params);
  return Meta.protocolVersion in meta || Meta.clientCapabilities in meta;
}

/** Whether an error has one of the codes that only this era uses. */
export function isModernError({ code }: { code: number }): boolean {
  return Object.values<number>(ModernErrorCode).includes(code);
}
