/**
 * A value that someone else sent. Any field of it can be read with `?.`, which never throws.
 * To use it as a string, a list or an object, match or test it first.
 */
export type Json =
  ((string | number | boolean | Json[]) & JsonObject) | JsonObject | null | undefined;

export interface JsonObject {
  [key: string]: Json;
}

/** Deeper JSON is not read: it could overflow the stack of whatever walks through it. */
export const MAX_JSON_DEPTH = 256;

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

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The items of a list, or none if the value is no list. */
export function itemsOf(value: unknown): Json[] {
  return Array.isArray(value) ? value : [];
}

/** The fields of an object, or none if the value is no object. */
export function fieldsOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** The value if it is a string, or else the empty string. */
export function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function isId(value: unknown): value is string | number {
  return typeof value === "string" || Number.isInteger(value);
}

const LABEL = "[a-z]([a-z\\d-]*[a-z\\d])?";
const META_KEY = new RegExp(`^(${LABEL}(\\.${LABEL})*/)?([a-z\\d]([\\w.-]*[a-z\\d])?)?$`, "i");

/** An optional prefix of dotted labels and a slash, then a name with alphanumeric ends. */
export function isMetaKey(key: string): boolean {
  return META_KEY.test(key);
}

/** The value of a JSON text, or undefined if it is not JSON or nests too deeply. */
export function parseJson(text: string): Json {
  try {
    return nestsTooDeeply(text) ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** True if the brackets outside the text's strings go deeper than the limit. */
export function nestsTooDeeply(text: string, limit = MAX_JSON_DEPTH): boolean {
  if (text.length <= limit || text.split(/[([{]/, limit + 2).length <= limit + 1) return false;
  let [depth, isInString] = [0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '"') isInString = !isInString;
    else if (isInString) at += Number(character === "\\");
    else if (")]}".includes(character)) depth--;
    else if ("([{".includes(character) && ++depth > limit) return true;
  }
  return false;
}

export function eraOf(request: unknown): Era {
  return fieldsOf(request).params?._meta?.[META.protocolVersion] === undefined
    ? "legacy"
    : "modern";
}

/** A value as it should appear in a sentence. */
export function show(value: unknown, length = 120): string {
  return clip(JSON.stringify(value) ?? "nothing", length);
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
