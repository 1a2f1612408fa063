import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, show } from "../wire/json.ts";

/**
 * What a value should look like. An object may have more keys than its pattern, and a key whose
 * pattern is `undefined` must be absent. An array has exactly the pattern's items, in order.
 */
export type Pattern = unknown;

class Test {
  readonly expected: string;
  readonly passes: (value: Json) => boolean;

  constructor(expected: string, passes: (value: Json) => boolean) {
    this.expected = expected;
    this.passes = passes;
  }

  toJSON(): string {
    return `<${this.expected}>`;
  }
}

/** `expected` finishes the sentence "it should be ...". */
export function satisfying(expected: string, passes: (value: Json) => boolean): Pattern {
  return new Test(expected, passes);
}

export const anyText = satisfying("some text", (it) => typeof it === "string" && it.trim() !== "");
export const present = satisfying("present", (it) => it !== undefined);

export function containing(part: string): Pattern {
  return satisfying(`text with ${show(part)}`, (it) => typeof it === "string" && it.includes(part));
}

/** The same value, with no extra keys. Their order is free. */
export function exactly(value: unknown): Pattern {
  return satisfying(`exactly ${show(value)}`, (it) => isDeepStrictEqual(it, value));
}

export function oneOf(...patterns: Pattern[]): Pattern {
  const expected = patterns.map((pattern) => show(pattern)).join(" or ");
  return satisfying(expected, (it) => patterns.some((pattern) => matches(it, pattern)));
}

/** A list with these items, and perhaps others. */
export function including(...patterns: Pattern[]): Pattern {
  return satisfying(`a list that includes ${show(patterns, 300).slice(1, -1)}`, (it) =>
    hasAll(it, patterns),
  );
}

/** A list of just these items, in any order. */
export function inAnyOrder(patterns: Pattern[]): Pattern {
  const passes = (it: Json) => hasAll(it, patterns) && it.length === patterns.length;
  return satisfying(`${show(patterns, 300)} in any order`, passes);
}

function hasAll(list: unknown, patterns: Pattern[]): boolean {
  return Array.isArray(list) && patterns.every((each) => list.some((item) => matches(item, each)));
}

export function matches(value: unknown, pattern: Pattern): boolean {
  return mismatch(value, pattern) === undefined;
}

/** Words the first difference: `tools[0].name should be "a", but is "b"`. */
export function mismatch(value: Json, pattern: Pattern, path = ""): string | undefined {
  const differs = (expected: string) =>
    `${path || "it"} should be ${expected}, but is ${value === undefined ? "missing" : show(value)}`;

  if (pattern instanceof Test) return pattern.passes(value) ? undefined : differs(pattern.expected);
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
