// The arguments of a tool that x-mcp-header marks for HTTP headers, as of 2026-07-28.

import { type HeaderChanges, headerValue } from "../../engine/converse/headers.ts";
import { type Json, show, textOf } from "../../engine/wire/json.ts";

const MARK = "x-mcp-header";
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const TYPES = ["string", "integer", "boolean", "null"];
const DATA_KEYWORDS = ["const", "default", "enum", "examples"];

/** The `Mcp-Param-` headers of a call. */
export function markedHeaders(inputSchema: Json, given: Json): HeaderChanges {
  if (markProblem(inputSchema)) return {};
  const headers = marks(inputSchema, []).map(({ name, path = [] }) => [
    `mcp-param-${name}`.toLowerCase(),
    headerValue(path.reduce<Json>((value, key) => value?.[key], given)),
  ]);
  return Object.fromEntries(headers);
}

/** Why HTTP clients will drop a tool with this schema, if they will. */
export function markProblem(inputSchema: Json): string | undefined {
  const names = new Set<string>();
  for (const { name, type, path } of marks(inputSchema, [])) {
    const has = `has the ${MARK} ${show(name)}`;
    const isPrimitive = (Array.isArray(type) ? type : [type]).every((it) =>
      TYPES.includes(textOf(it)),
    );
    if (typeof name !== "string" || !HEADER_NAME.test(name))
      return `${has}, which is no header name`;
    if (!path?.length) return `${has} where "properties" alone do not lead`;
    if (!isPrimitive) return `${has} on the type ${show(type)}`;
    if (names.has(name.toLowerCase())) return `${has} twice`;
    names.add(name.toLowerCase());
  }
  return undefined;
}

/** `path` leads to the argument. It is lost below any keyword but `properties`. */
function marks(schema: Json, path?: string[]): { name: Json; type: Json; path?: string[] }[] {
  if (typeof schema !== "object" || schema === null) return [];
  const own = MARK in schema ? [{ name: schema[MARK], type: schema.type, path }] : [];
  const below = Object.entries<Json>(schema).flatMap(([keyword, value]) => {
    if (keyword !== "properties") return DATA_KEYWORDS.includes(keyword) ? [] : marks(value);
    return Object.entries(value ?? {}).flatMap(([key, it]) => marks(it, path && [...path, key]));
  });
  return [...own, ...below];
}
