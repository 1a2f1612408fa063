/** Whatever crossed the wire. Nothing is known of it until it has been matched. */
// biome-ignore lint/suspicious/noExplicitAny: checks should read like the conversation, not like casts
export type Json = any;

export const META = {
  protocolVersion: "io.modelcontextprotocol/protocolVersion",
  clientCapabilities: "io.modelcontextprotocol/clientCapabilities",
  clientInfo: "io.modelcontextprotocol/clientInfo",
  serverInfo: "io.modelcontextprotocol/serverInfo",
  logLevel: "io.modelcontextprotocol/logLevel",
  subscriptionId: "io.modelcontextprotocol/subscriptionId",
} as const;

export const VERSIONS = { legacy: "2025-11-25", modern: "2026-07-28" } as const;
export type Era = keyof typeof VERSIONS;
export const REVISIONS = [VERSIONS.legacy, VERSIONS.modern] as const;

export function isObject(value: unknown): value is Record<string, Json> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isId(value: unknown): value is string | number {
  return typeof value === "string" || Number.isInteger(value);
}

/** An optional prefix of dotted labels and a slash, then a name with alphanumeric ends. */
export function isMetaKey(key: string): boolean {
  const label = "[a-z]([a-z\\d-]*[a-z\\d])?";
  return new RegExp(`^(${label}(\\.${label})*/)?([a-z\\d]([\\w.-]*[a-z\\d])?)?$`, "i").test(key);
}

/** The value of a JSON text, or undefined if it is not JSON. */
export function parseJson(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function eraOf(request: Json): Era {
  return request?.params?._meta?.[META.protocolVersion] === undefined ? "legacy" : "modern";
}

/** A value as it should appear in a sentence. */
export function show(value: unknown, length = 120): string {
  return clip(JSON.stringify(value) ?? "nothing", length);
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
