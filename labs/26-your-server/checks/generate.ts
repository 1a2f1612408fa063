// Makes arguments from a tool's inputSchema, each by one change to the arguments of an example.

import {
  fieldsOf,
  isObject,
  itemsOf,
  type Json,
  type JsonObject,
  textOf,
} from "../../../grader/author.ts";
import type { Place } from "./values.ts";

/** Larger bounds, such as those that zod lists for every integer, are not tried. */
const LARGEST = 100_000;
const MAX_DEPTH = 4;

/** One place in the arguments, with what the schema and the example say of it. */
export interface Slot {
  place: Place;
  schema: JsonObject;
  /** Empty if the schema allows any. */
  types: string[];
  isRequired: boolean;
  /** Undefined if the example leaves it out. */
  given: Json;
}

export interface Change {
  /** Finishes the sentence "The argument ...". */
  what: string;
  value: unknown;
}

type Resolve = (root: JsonObject, ref: Json) => Json;

/** Each argument, and what lies inside those that the example gives. */
export function slotsOf(root: JsonObject, args: Json, resolveRef: Resolve): Slot[] {
  const resolved = (schema: Json) => ({
    ...fieldsOf(resolveRef(root, schema?.$ref)),
    ...fieldsOf(schema),
  });

  function slots(place: Place, written: Json, given: Json, isRequired: boolean): Slot[] {
    const outer = resolved(written);
    const branches = itemsOf(outer.anyOf ?? outer.oneOf).map(resolved);
    const typesOf = ({ type }: JsonObject) => [type].flat().map(textOf).filter(Boolean);
    const types = [outer, ...branches].flatMap(typesOf);
    // A value that may also be null has the bounds of its one other branch.
    const [only, second] = branches.filter(({ type }) => type !== "null");
    const schema = second ? outer : { ...only, ...outer };
    const own = place.length > 0 ? [{ place, schema, types, isRequired, given }] : [];
    if (place.length === MAX_DEPTH) return own;
    if (Array.isArray(given)) {
      return given.length > 0
        ? [...own, ...slots([...place, 0], schema.items, given[0], false)]
        : own;
    }
    if (!isObject(given)) return own;
    const inner = Object.entries(fieldsOf(schema.properties)).flatMap(([key, property]) => {
      const value = Object.hasOwn(given, key) ? given[key] : undefined;
      return slots(
        [...place, key],
        property,
        value,
        itemsOf(schema.required).some((it) => it === key),
      );
    });
    return [...own, ...inner];
  }
  return slots([], root, args, true);
}

/** Values that the schema refuses. No text is empty, since a careless path would then start at "/". */
export function wrongValues({ schema, types, isRequired, given }: Slot, word: string): Change[] {
  const changes: Change[] = [];
  const add = (applies: unknown, what: string, value: () => unknown) =>
    applies && changes.push({ what, value: value() });
  const bound = (name: string) => {
    const value = schema[name];
    return typeof value === "number" && Math.abs(value) <= LARGEST ? Number(value) : Number.NaN;
  };
  const has = (type: string) => types.includes(type);

  add(isRequired, "was left out", () => undefined);
  // These are types that no SDK converts to the right one by itself.
  if (!has("string")) add(types.length > 0, "was a text", () => word);
  else add(!has("array"), "was a list", () => [textOf(given) || word]);
  add(
    typeof given === "number" && types.length > 0 && !has("array"),
    "was a number in a list",
    () => [given],
  );
  add(isRequired && types.length > 0 && !has("null"), "was null", () => null);
  add(
    has("integer") && !has("number"),
    "was no whole number",
    () => (typeof given === "number" ? given : 1) + 0.5,
  );
  add(schema.enum, "was none of its listed values", () => word);
  add(schema.pattern, "did not fit its pattern", () => `${word} !`);
  for (const [name, step] of [
    ["minimum", -1],
    ["exclusiveMinimum", 0],
    ["maximum", 1],
    ["exclusiveMaximum", 0],
  ] as const) {
    add(!Number.isNaN(bound(name)), `was beyond its ${name}`, () => bound(name) + step);
  }
  add(bound("minLength") > 1, "was too short", () => "a");
  add(bound("maxLength") >= 0, "was too long", () => "a".repeat(bound("maxLength") + 1));
  add(bound("minItems") > 0, "had too few items", () => []);
  add(bound("maxItems") <= 1000 && itemsOf(given).length > 0, "had too many items", () =>
    Array.from({ length: bound("maxItems") + 1 }, () => given?.[0]),
  );
  return changes;
}

/** Values that a schema may well allow, and that the author may not have thought of. */
export function unusualValues({ schema, types, isRequired, given }: Slot, word: string): Change[] {
  const isText = types.includes("string") && !schema.enum;
  const isNumber = types.includes("number") || types.includes("integer");
  const changes = [
    isText && { what: "was a text that the server does not know", value: word },
    isText && { what: 'was "constructor", which every object has as a key', value: "constructor" },
    isText && { what: "was an empty text", value: "" },
    isNumber && { what: "was 0", value: 0 },
    isNumber && { what: "was negative", value: -1 },
    types.includes("array") && { what: "was an empty list", value: [] },
    !isRequired && given !== undefined && { what: "was left out", value: undefined },
  ];
  return changes.flatMap((change) => change || []);
}
