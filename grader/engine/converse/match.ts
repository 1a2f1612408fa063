import { isDeepStrictEqual } from "node:util";
import { fieldsOf, isId, isObject, type Json, type JsonObject, show } from "../wire/json.ts";
import { textDifference } from "./difference.ts";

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
  /** Names the part that is wrong, where it can. */
  readonly explain?: (value: Json, path: string) => string | undefined;
  declare readonly matched: Value;

  constructor(expected: string, passes: Test<Value>["passes"], explain?: Test<Value>["explain"]) {
    this.expected = expected;
    this.passes = passes;
    this.explain = explain;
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
  // Text that is put into a sentence may lose the spaces at its ends.
  const core = part.trim() || part;
  return satisfying(`text with ${show(core)}`, (it) => typeof it === "string" && it.includes(core));
}

/** The same value, with no extra keys. Their order is free. */
export function exactly<Value>(value: Value): Test<Value> {
  const explain = (it: Json, path: string) => {
    if (typeof value !== "object" || value === null) return mismatch(it, value, path);
    if (Array.isArray(value)) {
      return mismatch(it, it?.length === value.length ? value.map(exactly) : value, path);
    }
    if (!isObject(it) || Object.keys(value).length === 0) return undefined;
    const absent = Object.keys(it).map((key) => [key, undefined]);
    const wanted = Object.entries(value).map(([key, each]) => [key, exactly(each)]);
    return mismatch(it, Object.fromEntries([...absent, ...wanted]), path);
  };
  return new Test(`exactly ${show(value)}`, (it) => isDeepStrictEqual(it, value), explain);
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
  const expected = `a list that includes ${show(patterns, 300).slice(1, -1)}`;
  return new Test(
    expected,
    (it) => hasAll(it, patterns),
    (it, path) => lackingItem(it, patterns, path),
  );
}

/** A list of just these items, in any order. */
export function inAnyOrder(patterns: Pattern[]): Test<Json[]> {
  const passes = (it: Json) => hasAll(it, patterns) && it?.length === patterns.length;
  const explain = (it: Json, path: string) => lackingItem(it, patterns, path);
  return new Test(`${show(patterns, 300)} in any order`, passes, explain);
}

function hasAll(list: unknown, patterns: Pattern[]): boolean {
  return Array.isArray(list) && patterns.every((each) => list.some((item) => matches(item, each)));
}

/** For a list that is too long to compare by eye: how its nearest item differs from one that it lacks. */
function lackingItem(list: Json, patterns: Pattern[], path: string): string | undefined {
  if (!Array.isArray(list) || !isLong(list, patterns)) return undefined;
  const lacking = patterns.find((each) => !list.some((item) => matches(item, each)));
  if (lacking === undefined) return wrongLength(list, patterns, path);
  const [key = "", first] = Object.entries(fieldsOf(lacking))[0] ?? [];
  const nearest = key ? list.findIndex((item) => matches(item?.[key], first)) : -1;
  if (nearest >= 0) return mismatch(list[nearest], lacking, `${path}[${nearest}]`);
  return `${path || "it"} should include ${show(lacking)}, but is ${show(list)}`;
}

function wrongLength(list: unknown[], patterns: Pattern[], path: string): string {
  const extra = list.find((item) => !patterns.some((each) => matches(item, each)));
  const lacking = patterns.find((each) => !list.some((item) => matches(item, each)));
  const which =
    lacking === undefined
      ? `, such as ${show(extra ?? list.at(-1))}`
      : `, without ${show(lacking)}`;
  const items = patterns.length === 1 ? "1 item" : `${patterns.length} items`;
  return `${path || "it"} should be a list of ${items}, but has ${list.length}${which}`;
}

const isLong = (...values: unknown[]) => values.some((value) => show(value).endsWith("…"));

export function matches(value: unknown, pattern: Pattern): boolean {
  return mismatch(value, pattern) === undefined;
}

/** Words the first difference: `tools[0].name should be "a", but is "b"`. */
export function mismatch(value: unknown, pattern: Pattern, path = ""): string | undefined {
  const differs = (expected: string) =>
    `${path || "it"} should be ${expected}, but is ${value === undefined ? "missing" : show(value)}`;

  if (pattern instanceof Test) {
    if (pattern.passes(value as Json)) return undefined;
    return pattern.explain?.(value as Json, path) ?? differs(pattern.expected);
  }
  if (Array.isArray(pattern)) {
    if (!Array.isArray(value)) return differs(show(pattern));
    if (value.length !== pattern.length) {
      return isLong(value, pattern) ? wrongLength(value, pattern, path) : differs(show(pattern));
    }
    return pattern.map((each, i) => mismatch(value[i], each, `${path}[${i}]`)).find(Boolean);
  }
  if (isObject(pattern)) {
    if (!isObject(value)) return differs("an object");
    // An error has its message by inheritance, but no object has a "constructor" that way.
    const own = (key: string) => (key in {} && !Object.hasOwn(value, key) ? undefined : value[key]);
    return Object.entries(pattern)
      .map(([key, each]) => mismatch(own(key), each, path ? `${path}.${key}` : key))
      .find(Boolean);
  }
  if (value === pattern) return undefined;
  if (typeof value === "string" && typeof pattern === "string") {
    return `${path || "it"} ${textDifference(pattern, value)}`;
  }
  return differs(pattern === undefined ? "absent" : show(pattern));
}
