// What all shapes are made of. Extra fields are always free.

import * as v from "valibot";
import { fieldsOf, isId, isObject, type JsonObject, show } from "../json.ts";

export type Shape = v.GenericSchema;

export const text = v.string();
export const texts = v.array(text);
export const flag = v.boolean();
export const number = v.number();
export const integer = v.pipe(number, v.integer("an integer"));
export const fraction = v.pipe(number, v.minValue(0), v.maxValue(1));
export const id = v.custom(isId, "a string or an integer");
export const anyObject = v.custom<JsonObject>(isObject, "an object");

const notNull = v.never("left out if it has no value");

/** valibot's own objects let a list through. */
export function object(required: v.ObjectEntries, optional: Record<string, Shape> = {}): Shape {
  const entries = Object.entries(optional).map(([key, shape]): [string, Shape] => [
    key,
    v.optional(v.lazy((value) => (value === null ? notNull : shape))),
  ]);
  const fields = v.object({ ...required, ...Object.fromEntries(entries) });
  return v.lazy((value) => (isObject(value) ? fields : anyObject));
}

/** An object with any keys. valibot's own record skips keys such as "constructor". */
export function record(value: Shape): Shape {
  return v.pipe(
    anyObject,
    v.transform((it) => new Map<string, unknown>(Object.entries(it))),
    v.map(text, value),
  );
}

export function both(first: Shape, second: Shape): Shape {
  return v.lazy((value) => (v.is(first, value) ? second : first));
}

/** One of several shapes, as the value of a field says. */
export function by(key: string, shapes: Record<string, Shape>): Shape {
  const byValue = new Map<unknown, Shape>(Object.entries(shapes));
  const unknown = object({ [key]: v.picklist(Object.keys(shapes)) });
  return v.lazy((value) => byValue.get(fieldsOf(value)[key]) ?? unknown);
}

export function oneOf(words: string): Shape {
  return v.picklist(words.split(" "));
}

export function shapeProblem(
  shape: Shape | undefined,
  name: string,
  value: unknown,
): string | undefined {
  const [issue] = (shape && v.safeParse(shape, value, { abortEarly: true }).issues) ?? [];
  if (!issue) return undefined;
  const path = [name, v.getDotPath(issue)].filter(Boolean).join(".");
  if (issue.input === undefined) return `${path} is missing`;
  // Our own checks put what they expect in the message.
  const expected = issue.message.startsWith("Invalid") ? issue.expected : issue.message;
  return `${path} should be ${expected}, but is ${show(issue.input, 60)}`;
}
