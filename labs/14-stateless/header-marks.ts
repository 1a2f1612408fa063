// Given: finds the `x-mcp-header` marks in a tool's input schema. A mark asks for a copy of that
// argument in an HTTP header, where a gateway can see it without reading the body.

import { isObject, type JsonObject } from "../01-json-rpc/messages.ts";

const MARK = "x-mcp-header";
const HEADER_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const MIRRORED_TYPES: unknown[] = ["string", "integer", "boolean"];
/** Keywords that hold data, in which a key that looks like a mark is not one. */
const DATA_KEYWORDS = ["const", "default", "enum", "examples"];

export interface Mark {
  /** The whole header name, in lower case: `mcp-param-region`. */
  header: string;
  /** The keys that lead to the argument. */
  path: string[];
}

/** A schema's marks, or else the `problem` that makes its tool unusable over HTTP. */
export function readMarks(inputSchema: JsonObject): { marks: Mark[]; problem?: string } {
  const marks: Mark[] = [];
  for (const { schema, path } of markedSchemas(inputSchema, [])) {
    const name = schema[MARK];
    const header = `mcp-param-${name}`.toLowerCase();
    const refuse = (why: string) => ({ marks: [], problem: `${JSON.stringify(name)} ${why}` });

    if (typeof name !== "string" || !HEADER_TOKEN.test(name)) return refuse("is no header name");
    if (!path?.length) return refuse("is not reached through `properties` alone");
    if (!hasMirroredType(schema)) return refuse("is not on a string, an integer or a boolean");
    if (marks.some((mark) => mark.header === header)) return refuse("is used twice");
    marks.push({ header, path });
  }
  return { marks };
}

/** The argument that a mark points to, if the call has it. */
export function markedValue({ path }: Mark, args: unknown): unknown {
  return path.reduce(
    (value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    args,
  );
}

function hasMirroredType({ type }: JsonObject): boolean {
  const types = [type].flat().filter((name) => name !== "null");
  return types.length > 0 && types.every((name) => MIRRORED_TYPES.includes(name));
}

/** `path` is undefined below any keyword other than `properties`. */
function* markedSchemas(
  schema: unknown,
  path?: string[],
): Generator<{ schema: JsonObject; path?: string[] }> {
  if (Array.isArray(schema)) for (const item of schema) yield* markedSchemas(item);
  if (!isObject(schema)) return;
  if (MARK in schema) yield { schema, path };
  for (const [keyword, value] of Object.entries(schema)) {
    if (keyword === "properties" && isObject(value)) {
      for (const key in value) yield* markedSchemas(value[key], path && [...path, key]);
    } else if (!DATA_KEYWORDS.includes(keyword)) {
      yield* markedSchemas(value);
    }
  }
}
