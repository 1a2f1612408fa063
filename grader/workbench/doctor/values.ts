// Reads a server's values leniently. The wire rules report those of a wrong type.

import type { Json } from "../../engine/wire/json.ts";

/** As String() does, except that String() throws on an object with a key "toString". */
export function spell(value: Json): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** The items of a list, or the one value that stands in its place. */
export function asList(value: Json): Json[] {
  if (Array.isArray(value)) return value;
  return value == null ? [] : [value];
}
