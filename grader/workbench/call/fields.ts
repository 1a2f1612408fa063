// What a schema asks for, and how typed text becomes a value of that kind.

import { UsageError } from "../../engine/course/errors.ts";
import {
  fieldsOf,
  isObject,
  itemsOf,
  type Json,
  type JsonObject,
  parseJson,
  show,
  textOf,
} from "../../engine/wire/json.ts";

/** More than any honest schema has. References may also go round in a circle. */
const MAX_PARTS = 500;

/** An argument of a tool or a prompt, or one field of an elicitation's form. */
export interface Field extends Kind {
  name: string;
  required: boolean;
  description: string;
  default?: Json;
  /** The kind of its items, if it may be a list. */
  items: Kind;
}

interface Kind {
  /** The JSON types that it may have. None stands for any. */
  types: string[];
  /** The values that its schema names. */
  choices: Json[];
  /** It takes nothing but `choices`. */
  isClosed: boolean;
}

const TYPE_NAMES: Record<string, string> = {
  integer: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a JSON list",
  object: "a JSON object",
};

export function fieldsIn(schema: Json): Field[] {
  const top = partsOf(schema, schema);
  const required = top.flatMap((part) => itemsOf(part.required));
  const properties = top.flatMap((part) => Object.entries(fieldsOf(part.properties)));
  return [...new Set(properties.map(([name]) => name))].map((name) => {
    const own = properties.filter(([key]) => key === name);
    const parts = own.flatMap(([, property]) => partsOf(property, schema));
    // The title beside a `const` is that of one choice.
    const about = parts.filter((part) => !("const" in part));
    return {
      name,
      required: required.some((key) => key === name),
      description:
        about.map((it) => textOf(it.description) || textOf(it.title)).find(Boolean) ?? "",
      default: parts.find((part) => "default" in part)?.default,
      items: kindOf(parts.flatMap((part) => partsOf(part.items, schema))),
      ...kindOf(parts),
    };
  });
}

/** "string", "integer[]" or "red|green". */
export function kindName(field: Field): string {
  const nameOf = ({ types, choices, isClosed }: Kind) =>
    (isClosed ? choices.map(spell) : types).join("|") || "any";
  const isList = field.types.join() === "array";
  return isList ? `${nameOf(field.items).replace(/.*\|.*/, "($&)")}[]` : nameOf(field);
}

/** A value as a person would type it. */
export function spell(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** The value that was meant. Several texts are the items of a list. */
export function valueFor(field: Field, texts: string[]): Json {
  const { name, types, items } = field;
  const [text = ""] = texts;
  if (texts.length > 1 && types.length > 0 && !types.includes("array")) {
    throw new UsageError(`${name} is given ${texts.length} times, but it is no list.`);
  }
  const isItems = texts.length > 1 || (types.includes("array") && !text.trim().startsWith("["));
  const whole = texts.length > 1 ? undefined : read(field, text);
  if (whole !== undefined || !isItems)
    return whole === undefined ? refuse(name, field, text) : whole;
  const values = texts.map((each) => {
    const item = read(items, each);
    return item === undefined ? refuse(`Each item of ${name}`, items, each) : item;
  });
  return parseJson(JSON.stringify(values));
}

function read({ types, choices, isClosed }: Kind, text: string): Json {
  const choice = choices.find((each) => spell(each) === text);
  if (choice !== undefined || isClosed) return choice;
  const value = parseJson(text);
  const takes = (type: string) => types.length === 0 || types.includes(type);
  if (typesOf(value).some(takes)) return value;
  return takes("string") ? parseJson(JSON.stringify(text)) : undefined;
}

/** Text is never read as a JSON string, and a number counts only if it can be sent exactly. */
function typesOf(value: unknown): string[] {
  if (value === null) return ["null"];
  if (Array.isArray(value)) return ["array"];
  if (typeof value !== "number")
    return typeof value === "string" ? [] : [typeof value].filter((type) => type in TYPE_NAMES);
  if (Number.isSafeInteger(value)) return ["integer", "number"];
  return Number.isFinite(value) && !Number.isInteger(value) ? ["number"] : [];
}

function refuse(what: string, { types, choices, isClosed }: Kind, text: string): never {
  const kinds = isClosed ? choices.map(spell) : types.map((type) => TYPE_NAMES[type] ?? type);
  const isHuge = Math.abs(Number(text)) > Number.MAX_SAFE_INTEGER;
  const problem = isHuge ? "is too large to send exactly" : "is not";
  throw new UsageError(`${what} must be ${kinds.join(" or ")}, and ${show(text)} ${problem}.`);
}

function kindOf(parts: JsonObject[]): Kind {
  const named = (part: JsonObject) => ("const" in part ? [part.const] : itemsOf(part.enum));
  const typesIn = ({ type }: JsonObject) => [type, ...itemsOf(type)].map(textOf).filter(Boolean);
  const choices = parts.flatMap(named);
  // Beside `oneOf`, a type only sums its branches up.
  const isOpen = (part: JsonObject) =>
    typesIn(part).length > 0 && named(part).length === 0 && !part.oneOf && !part.anyOf;
  const types = [...new Set(parts.flatMap(typesIn))];
  return { types, choices, isClosed: choices.length > 0 && !parts.some(isOpen) };
}

/** A schema with all that it refers to or is made of, but not the schemas of its members. */
function partsOf(schema: Json, root: Json): JsonObject[] {
  const parts = new Set(isObject(schema) ? [schema] : []);
  for (const { $ref, anyOf, oneOf, allOf } of parts) {
    const path = /^#(\/|$)/.test(textOf($ref)) ? textOf($ref).split("/").slice(1) : undefined;
    const referred = path?.reduce<Json>(
      (it, key) => it?.[key.replaceAll("~1", "/").replaceAll("~0", "~")],
      root,
    );
    for (const part of [referred, ...[anyOf, oneOf, allOf].flatMap(itemsOf)]) {
      if (isObject(part) && parts.size < MAX_PARTS) parts.add(part);
    }
  }
  return [...parts];
}
