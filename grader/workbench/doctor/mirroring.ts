// The parts of a request that HTTP headers repeat, as of 2026-07-28.

import { base64Header } from "../../engine/converse/bodies.ts";
import { type Json, META, show, VERSIONS } from "../../engine/wire/json.ts";
import type { Headers } from "./http.ts";

const MARK = "x-mcp-header";
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const DATA_KEYWORDS = ["const", "default", "enum", "examples"];

export function mirroredHeaders(method: string, params: Json): Headers {
  const isNamed = ["tools/call", "prompts/get", "resources/read"].includes(method);
  const name = isNamed ? (params?.name ?? params?.uri) : undefined;
  const version = params?._meta?.[META.protocolVersion] ?? VERSIONS.modern;
  return { "mcp-protocol-version": version, "mcp-method": method, "mcp-name": headerValue(name) };
}

function headerValue(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  const text = String(value);
  return /^[!-~]([ -~]*[!-~])?$/.test(text) && !text.startsWith("=?") ? text : base64Header(text);
}

/** The `Mcp-Param-` headers of a call. */
export function markedHeaders(inputSchema: Json, given: Json): Headers {
  if (markProblem(inputSchema)) return {};
  const headers = marks(inputSchema, []).map(({ name, path = [] }) => [
    `mcp-param-${name}`.toLowerCase(),
    headerValue(path.reduce((value, key) => value?.[key], given)),
  ]);
  return Object.fromEntries(headers);
}

/** Why HTTP clients will drop a tool with this schema, if they will. */
export function markProblem(inputSchema: Json): string | undefined {
  const names = new Set<string>();
  for (const { name, type, path } of marks(inputSchema, [])) {
    const has = `has the ${MARK} ${show(name)}`;
    const isPrimitive = [type]
      .flat()
      .every((it) => ["string", "integer", "boolean", "null"].includes(it));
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
