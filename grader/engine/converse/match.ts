import { isDeepStrictEqual } from "node:util";
import { isId, isObject, type Json, type JsonObject, show } from "../wire/json.ts";

/**
 * What a value should look like. An object may have more keys than its pattern, and a key whose
 * pattern is `undefined` must be absent. An array has exactly the pattern's items, in order.
 */
export type Pattern = unknown;

/** The type of a value that has matched the pattern `P`. What `P` leaves open stays `Json`. */
export type Matched<P> = unknown extends P
  ? Json
  : P extends Test<infer Value>
    ? Value
    : P extends string | number | boolean | Json
      ? P
      : { -readonly [Key in keyof P]: Matched<P[Key]> } & JsonObject;

/** A pattern that a function decides. A value that passes is a `Value`. */
class Test<Value> {
  readonly expected: string;
  readonly passes: (value: Json) => boolean;
  declare readonly matched: Value;

  constructor(expected: string, passes: (value: Json) => boolean) {
    this.expected = expected;
    this.passes = passes;
  }

  toJSON(): string {
    return `<${this.expected}>`;
  }
}

export type { Test };

/** `expected` finishes the sentence "it should be ...". */
export function satisfying<Value = Json>(
  expected: string,
  passes: (value: Json) => unknown,
): Test<Value> {
  return new Test(expected, (value) => Boolean(passes(value)));
}

export const anyString = satisfying<string>("a string", (it) => typeof it === "string");
export const anyText = satisfying<string>("some text", (it) => typeof it === "string" && it.trim());
export const anyNumber = satisfying<number>("a number", (it) => typeof it === "number");
export const anyId = satisfying<string | number>("a string or an integer", isId);
export const anyList = satisfying<Json[]>("a list", Array.isArray);
export const anyObject = satisfying<JsonObject>("an object", isObject);
export const present = satisfying("present", (it) => it !== undefined);

export function containing(part: string): Test<string> {
  return satisfying(`text with ${show(part)}`, (it) => typeof it === "string" && it.includes(part));
}

/** The same value, with no extra keys. Their order is free. */
export function exactly<Value>(value: Value): Test<Value> {
  return satisfying(`exactly ${show(value)}`, (it) => isDeepStrictEqual(it, value));
}

export function oneOf<P extends Pattern[]>(...patterns: P): Test<Matched<P[number]>> {
  const expected = patterns.map((pattern) => show(pattern)).join(" or ");
  return satisfying(expected, (it) => patterns.some((pattern) => matches(it, pattern)));
}

/** A list of any length, all of whose items fit. */
export function listOf<P>(pattern: P): Test<Matched<P>[]> {
  const passes = (it: Json) => Array.isArray(it) && it.every((item) => matches(item, pattern));
  return satisfying(`a list of ${show(pattern, 300)}`, passes);
}

/** A list with these items, and perhaps others. */
export function including(...patterns: Pattern[]): Test<Json[]> {
  return satisfying(`a list that includes ${show(patterns, 300).slice(1, -1)}`, (it) =>
    hasAll(it, patterns),
  );
}

/** A list of just these items, in any order. */
export function inAnyOrder(patterns: Pattern[]): Test<Json[]> {
  const passes = (it: Json) => hasAll(it, patterns) && it?.length === patterns.length;
  return satisfying(`${show(patterns, 300)} in any order`, passes);
}

function hasAll(list: unknown, patterns: Pattern[]): boolean {
  return Array.isArray(list) && patterns.every((each) => list.some((item) => matches(item, each)));
}

export function matches(value: unknown, pattern: Pattern): boolean {
  return mismatch(value, pattern) === undefined;
}

/** Words the first difference: `tools[0].name should be "a", but is "b"`. */
export function mismatch(value: unknown, pattern: Pattern, path = ""): string | undefined {
  const differs = (expected: string) =>
    `${path || "it"} should be ${expected}, but is ${value === undefined ? "missing" : show(value)}`;

  if (pattern instanceof Test)
    return pattern.passes(value as Json) ? undefined : differs(pattern.expected);
  if (Array.isArray(pattern)) {
    if (!Array.isArray(value) || value.length !== pattern.length) return differs(show(pattern));
    return pattern.map((each, i) => mismatch(value[i], each, `${path}[${i}]`)).find(Boolean);
  }
  if (isObject(pattern)) {
    if (!isObject(value)) return differs("an object");
    return Object.entries(pattern)
      .map(([key, each]) => mismatch(value[key], each, path ? `${path}.${key}` : key))
      .find(Boolean);
  }
  if (value === pattern) return undefined;
  return differs(pattern === undefined ? "absent" : show(pattern));
}
