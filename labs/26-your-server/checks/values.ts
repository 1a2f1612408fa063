// Walks through a tool's arguments and results.

import { fieldsOf, isObject, type Json, type JsonObject } from "../../../grader/author.ts";

/** The keys and indexes that lead to a value. */
export type Place = (string | number)[];

export const isKey = (part: Place[number]) => typeof part === "string";

export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  const text = JSON.stringify(value, (_key, it) => (typeof it === "string" ? change(it) : it));
  return text === undefined ? value : JSON.parse(text);
}

/** Every string, number, boolean and null in a value. */
export function leavesOf(value: Json, place: Place = []): { place: Place; value: Json }[] {
  if (Array.isArray(value)) return value.flatMap((item, at) => leavesOf(item, [...place, at]));
  if (!isObject(value)) return [{ place, value }];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...place, key]));
}

/** A copy of the arguments with one value replaced. `undefined` leaves it out. */
export function withValue(args: JsonObject, place: Place, value: unknown): JsonObject {
  const replace = (whole: Json, [key, ...rest]: Place): unknown => {
    if (key === undefined) return value;
    if (!Array.isArray(whole)) return { ...fieldsOf(whole), [key]: replace(whole?.[key], rest) };
    return whole.map((item, at) => (at === key ? replace(item, rest) : item));
  };
  return JSON.parse(JSON.stringify(replace(args, place)));
}

/** "entities[0].name" */
export function spellPlace(place: Place): string {
  const parts = place.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`));
  return parts.join("").slice(1);
}

/** "maxItems" and "max_items" both give max and items. */
export function wordsInName(place: Place): string[] {
  const name = String(place.findLast(isKey));
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
}
