// What keeps a model from filling in an inputSchema, even if every host takes it.

import {
  fieldsOf,
  isObject,
  itemsOf,
  type Json,
  type JsonObject,
  show,
} from "../../../engine/wire/json.ts";
import { asList, spell } from "../values.ts";
import type { Problem } from "./problems.ts";
import * as rules from "./rules.ts";
import { ancestry, type Subschema } from "./subschemas.ts";

const GIVES_A_TYPE = ["type", "$ref", "$dynamicRef", "anyOf", "oneOf", "allOf"];
const IS_A_VALUE = /^(properties|items|prefixItems)$/;
/** Under these, a schema only adds conditions to one that stands elsewhere. */
const IS_A_CONDITION = /^(allOf|not|if|then|else|dependentSchemas)$/;
const MAY_HOLD_OBJECTS =
  /^(x-|_meta$|(pattern|additional|unevaluated)?[pP]roperties$|(additional|unevaluated)?[iI]tems$|\$defs$|definitions$|propertyNames$|contains$|contentSchema$|not$|if$|then$|else$|default$|const$|examples?$|dependen)/;
const KEYWORDS_OF = {
  object: ["properties", "required"],
  array: ["items", "minItems", "maxItems"],
  string: ["pattern", "minLength", "maxLength"],
};
const BOUNDS = [
  ["minimum", "maximum"],
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
] as const;

export function* unusable(node: Subschema): Generator<Problem> {
  const { schema, keyword = "", parent, path } = node;
  if (!isObject(schema)) return;
  const isCondition = ancestry(node).some(
    (it) =>
      IS_A_CONDITION.test(it.keyword ?? "") ||
      (it.keyword?.endsWith("Of") && it.parent?.schema?.type),
  );
  const needsType = IS_A_VALUE.test(keyword) || /^(any|one)Of$/.test(keyword);
  if (needsType && !isCondition && !GIVES_A_TYPE.some((it) => it in schema)) {
    yield [
      rules.untyped,
      "It has no \"type\". Clients then send strings for numbers, lists and objects, and Gemini's API and OpenAI's strict mode refuse the request.",
    ];
  }
  if (!isCondition) yield* missingProperties(schema);
  yield* misplacedFields(schema);
  yield* contradictions(schema);

  if (keyword !== "properties" || parent?.parent) return;
  const name = path.at(-1) ?? "";
  const isRequired = itemsOf(parent?.schema?.required).some((it) => it === name);
  if (isRequired && /^(kwargs|self|cls|ctx)$/.test(name)) {
    yield [
      rules.hiddenArguments,
      "This looks like a parameter of the handler, which a model cannot fill in. Does a wrapper hide the function's signature?",
    ];
  } else if (isRequired && schema.default !== undefined) {
    yield [rules.wording, "It has a default but is required, so a model cannot leave it out."];
  }
  if (!schema.description && !schema.$ref) {
    yield [rules.wording, "The argument has no description."];
  }
}

function* missingProperties(schema: JsonObject): Generator<Problem> {
  if (["allOf", "anyOf", "oneOf", "$ref", "patternProperties"].some((it) => it in schema)) return;
  const properties = fieldsOf(schema.properties);
  const missing = itemsOf(schema.required).find((it) => !Object.hasOwn(properties, spell(it)));
  if (missing === undefined) return;
  yield [
    rules.contradiction,
    `${show(missing)} is required, but is not among the properties. A model does not know what to send, and Gemini's API refuses the request.`,
  ];
}

function* misplacedFields(schema: JsonObject): Generator<Problem> {
  if (["_def", "_zod", "~standard"].some((it) => it in schema) || schema.def?.type) {
    yield [
      rules.hiddenArguments,
      "This is the inside of a Zod object, not JSON Schema. Convert it, or use a version of Zod that the SDK supports.",
    ];
    return;
  }
  const stray = Object.keys(schema).find((key) => schema[key]?.type && !MAY_HOLD_OBJECTS.test(key));
  if (stray === undefined) return;
  yield [
    rules.hiddenArguments,
    `${show(stray)} is no keyword, so clients ignore the schema under it. Arguments belong under "properties".`,
  ];
}

function* contradictions(schema: JsonObject): Generator<Problem> {
  const types = asList(schema.type).map(spell);
  const fits = (value: Json) =>
    types.length === 0 ||
    typesOf(value).some((it) => types.includes(it)) ||
    (value === null && schema.nullable === true);
  const values = itemsOf(schema.enum);
  if (!values.every(fits) || (schema.const !== undefined && !fits(schema.const))) {
    yield [
      rules.contradiction,
      'A value of "enum" or "const" is not of the schema\'s type, so it can never be sent.',
    ];
  }
  const given = schema.default;
  const isListed = values.length === 0 || values.some((it) => spell(it) === spell(given));
  if (given !== undefined && !(fits(given) && isListed && isInBounds(given, schema))) {
    yield [
      rules.contradiction,
      `The default ${show(given, 30)} breaks its own schema. A client or model that sends it is refused.`,
    ];
  }
  for (const [low, high] of BOUNDS) {
    if (Number(spell(schema[low])) > Number(spell(schema[high]))) {
      yield [rules.contradiction, `"${low}" is above "${high}", so no value fits.`];
    }
  }
  for (const [type, keywords] of Object.entries(KEYWORDS_OF)) {
    const stray = keywords.find((it) => it in schema);
    if (!stray || types.length === 0 || types.includes(type)) continue;
    yield [
      rules.contradiction,
      `"${stray}" is only for the type ${type}. Validators ignore it here, and Gemini's API may refuse the request.`,
    ];
  }
}

function isInBounds(value: Json, { minimum, maximum }: JsonObject): boolean {
  if (typeof value !== "number") return true;
  return !(value < Number(spell(minimum)) || value > Number(spell(maximum)));
}

function typesOf(value: Json): string[] {
  if (value === null) return ["null"];
  if (Array.isArray(value)) return ["array"];
  return Number.isInteger(value) ? ["integer", "number"] : [typeof value];
}
