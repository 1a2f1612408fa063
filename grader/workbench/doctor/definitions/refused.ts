// What hosts and model APIs refuse in a tool's schema.

import { fieldsOf, isObject, itemsOf, type JsonObject, show } from "../../../engine/wire/json.ts";
import { asList, spell } from "../values.ts";
import type { Problem } from "./problems.ts";
import * as rules from "./rules.ts";
import { ancestry, isRecursive, type Subschema } from "./subschemas.ts";

const MAX_DEPTH = 10;
const MAX_ENUM_VALUES = 1000;

const NOT_AT_THE_ROOT = ["anyOf", "oneOf", "allOf", "not", "if", "enum", "$ref"];
const TAKES_BOOLEAN = /^(additional|unevaluated)/;
const NOT_IN_GEMINI = (
  "const oneOf allOf not if exclusiveMinimum exclusiveMaximum multipleOf uniqueItems contains " +
  "propertyNames patternProperties dependentRequired dependencies examples deprecated " +
  "readOnly writeOnly contentEncoding contentMediaType discriminator " +
  "$id $comment $schema additionalProperties"
).split(" ");
const KNOWN_FORMAT =
  /^(date(-time)?|time|duration|(idn-)?(email|hostname)|ipv[46]|[ui]ri(-reference)?|uri-template|url|uuid|(relative-)?json-pointer|regex|int(32|64)|float|double|byte|binary|password)$/;
const STRICT_FORMAT = /^(date(-time)?|time|duration|email|hostname|ipv[46]|uuid)$/;

/** In either schema. Clients read both, and compile the outputSchema. */
export function* refusedByClients({ schema, keyword = "" }: Subschema): Generator<Problem> {
  if (typeof schema === "boolean" && !TAKES_BOOLEAN.test(keyword)) {
    yield [
      rules.booleanSchema,
      `The schema is just ${schema}. Claude Code and the official clients may refuse the whole list of tools for that. Write an object with a type.`,
    ];
  }
  const { $ref, format, nullable, pattern } = fieldsOf(schema);
  if (typeof $ref === "string" && /^https?:/.test($ref)) {
    yield [rules.reference, "Clients do not fetch a $ref from the network. Copy it into $defs."];
  }
  if (nullable === true) {
    yield [
      rules.dialect,
      '"nullable" is from OpenAPI. JSON Schema ignores it, so most validators refuse null here. Use anyOf with {"type":"null"}.',
    ];
  }
  if (typeof format === "string" && !KNOWN_FORMAT.test(format)) {
    yield [
      rules.dialect,
      `The format ${show(format, 30)} is not standard. Clients that validate with Ajv log a warning, or in strict mode refuse the tool. Leave it out.`,
    ];
  }
  if (typeof pattern === "string" && isPattern(pattern, "") && !isPattern(pattern, "u")) {
    yield [
      rules.pattern,
      "The pattern is invalid in Unicode mode, in which the official TypeScript clients compile it. Look for a needless escape, such as \\_, or a lone bracket.",
    ];
  }
}

/** In an inputSchema, which hosts pass on to the model's API. */
export function* refusedByModels(node: Subschema, root: JsonObject): Generator<Problem> {
  if (node.keyword === "properties") yield* nameProblems(node);
  const { schema } = node;
  if (!isObject(schema)) return;
  if (!node.parent) yield* rootProblems(schema);
  yield* typeProblems(schema, node);
  yield* referenceProblems(schema, root);
  yield* valueProblems(schema);
  const depth = ancestry(node).filter(({ keyword = "" }) => /^(properties|items)$/.test(keyword));
  if (depth.length === MAX_DEPTH + 1) {
    yield [
      rules.schemaSize,
      `It is nested over ${MAX_DEPTH} levels deep, which OpenAI's strict mode refuses.`,
    ];
  }
  for (const keyword of NOT_IN_GEMINI.filter((it) => it in schema)) {
    yield [
      rules.portability,
      `Gemini's Schema has no "${keyword}", so its API refuses the request if a host passes that on.`,
    ];
  }
}

function* rootProblems(schema: JsonObject): Generator<Problem> {
  const found = NOT_AT_THE_ROOT.filter((keyword) => keyword in schema);
  for (const keyword of found) {
    const who = keyword.endsWith("Of")
      ? "Claude's and OpenAI's APIs refuse the whole request for that, and VS Code drops the keyword"
      : "Hosts such as VS Code expect only properties there, and OpenAI's API may refuse the request";
    yield [
      rules.root,
      `It has "${keyword}" at its root. ${who}. List all arguments under "properties", and say in the description which go together.`,
    ];
  }
  if (found.length === 0 && schema.properties === undefined) {
    yield [
      rules.root,
      'It has no "properties". OpenAI\'s API refuses the whole request for that. With no arguments, write "properties": {}.',
    ];
  }
}

function* nameProblems({ path }: Subschema): Generator<Problem> {
  const name = path.at(-1) ?? "";
  if (!/^[\w.-]{1,64}$/.test(name)) {
    const who = path.length === 2 ? "Claude's and Gemini's APIs refuse" : "Gemini's API may refuse";
    yield [
      rules.argumentName,
      `${who} a property name that is not 1 to 64 letters, digits, _, - and dots. Rename it.`,
    ];
  } else if (!/^[a-z_]\w*$/i.test(name)) {
    yield [
      rules.portability,
      "Gemini documents only letters, digits and _ for an argument's name, with no digit first.",
    ];
  }
}

function* typeProblems(schema: JsonObject, { parent }: Subschema): Generator<Problem> {
  const types = asList(schema.type).map(spell);
  if (Array.isArray(schema.items) || schema.prefixItems) {
    yield [
      rules.arrayItems,
      'It is a tuple. Claude\'s API refuses a list under "items", and OpenAI\'s and Gemini\'s do not read "prefixItems". Give "items" one schema, with minItems and maxItems.',
    ];
  } else if (types.includes("array") && schema.items === undefined) {
    yield [
      rules.arrayItems,
      "The array has no \"items\". VS Code refuses the tool, and OpenAI's and Gemini's APIs the whole request. Say what it holds.",
    ];
  }
  if (Array.isArray(schema.type)) {
    yield [
      rules.untyped,
      'Its "type" is a list. Gemini\'s API refuses that, and clients that expect one type may send a string. Use one type, or anyOf.',
    ];
  } else if (itemsOf(schema.anyOf).some((it) => it?.type === "null")) {
    yield [
      rules.portability,
      'With anyOf and null it has no "type" of its own. Some hosts then send a string, or fail with Gemini. One type, left out of "required", works everywhere.',
    ];
  }
  if (schema.anyOf && parent && (schema.type || schema.properties)) {
    yield [
      rules.portability,
      'Claude\'s strict mode and Gemini\'s API refuse anyOf beside "type" or "properties".',
    ];
  }
  const isOpen = Object.keys(fieldsOf(schema.properties)).length === 0;
  if (parent && types.includes("object") && isOpen) {
    yield [
      rules.portability,
      "The object has no \"properties\". A model must guess its keys, and Gemini's API and OpenAI's strict mode may refuse it.",
    ];
  }
}

function* referenceProblems(schema: JsonObject, root: JsonObject): Generator<Problem> {
  const { $ref } = schema;
  if (typeof $ref !== "string" || !$ref.startsWith("#")) return;
  if (isRecursive(root, schema)) {
    yield [
      rules.reference,
      "The $ref is recursive. Claude's strict mode refuses that, and hosts that expand references for Gemini fail on it. Write out a few levels.",
    ];
  } else if (!/^#\/(\$defs|definitions)\/[^/]+$/.test($ref)) {
    yield [
      rules.reference,
      "The $ref does not name an entry of $defs, so hosts that convert schemas for a model's API cannot follow it. Write the schema out here.",
    ];
  } else {
    yield [
      rules.portability,
      "Hosts that do not follow a $ref send a string for it, or fail with Gemini. Write the schema out here.",
    ];
  }
}

function* valueProblems(schema: JsonObject): Generator<Problem> {
  const values = itemsOf(schema.enum);
  if (values.some((it) => typeof it !== "string")) {
    yield [
      rules.enumValues,
      "The enum has a value that is no string, which Gemini's API refuses. Use strings, or a minimum and a maximum.",
    ];
  } else if (values.some((it) => it === "")) {
    yield [rules.enumValues, "The enum has an empty string, which Gemini's API refuses."];
  }
  if (values.length > MAX_ENUM_VALUES) {
    yield [
      rules.schemaSize,
      `The enum has over ${MAX_ENUM_VALUES} values, which OpenAI's strict mode refuses.`,
    ];
  }
  if ([schema.minimum, schema.maximum].some((it) => Math.abs(Number(spell(it))) >= 2 ** 63)) {
    yield [
      rules.schemaSize,
      "A bound does not fit into a 64-bit integer, so a model's API may fail to read it. Leave it out.",
    ];
  }
  const { pattern, format } = schema;
  // Escapes and classes are taken out, so that what is left of "(?=" really opens a group.
  const groups = typeof pattern === "string" ? pattern.replace(/\\.|\[[^\][]*\]/gs, "") : "";
  if (/\(\?<?[=!]/.test(groups)) {
    yield [
      rules.pattern,
      "The pattern has a lookahead or lookbehind, for which OpenAI's API refuses the whole request. Zod's email() writes one. Check the value in the handler instead.",
    ];
  } else if (typeof pattern === "string" && /(?<!\\)\\([pP]\{|[1-9k])/.test(pattern)) {
    yield [
      rules.pattern,
      "The pattern has \\p{...} or a backreference, which OpenAI's API may refuse. Check the value in the handler instead.",
    ];
  }
  if (typeof format === "string" && KNOWN_FORMAT.test(format) && !STRICT_FORMAT.test(format)) {
    yield [
      rules.portability,
      `OpenAI's strict mode and Gemini's API may refuse the format "${format}".`,
    ];
  }
}

function isPattern(pattern: string, flags: string): boolean {
  try {
    return Boolean(new RegExp(pattern, flags));
  } catch {
    return false;
  }
}
