// Given: JSON Schema and URI templates. MCP borrows both, so both come from libraries.

import { type Schema, Validator } from "@cfworker/json-schema";
import { UriTemplateMatcher } from "uri-template-matcher";
import type { JsonObject } from "../01-json-rpc/messages.ts";

const validators = new WeakMap<JsonObject, Validator>();

/** Says how the value breaks the schema, or gives undefined if it fits. */
export function schemaProblem(schema: JsonObject, value: unknown): string | undefined {
  // The library adds hidden fields to its schema, so it gets a copy.
  const validator =
    validators.get(schema) ?? new Validator(structuredClone(schema) as Schema, "2020-12");
  validators.set(schema, validator);
  const { valid, errors } = validator.validate(value);
  return valid ? undefined : errors.map(({ error }) => error).join(" ");
}

/** The decoded variables, if the URI fits: `a://{x}` and `a://b%20c` give `{ x: "b c" }`. */
export function matchTemplate(template: string, uri: string): Record<string, string> | undefined {
  const matcher = new UriTemplateMatcher();
  matcher.add(template);
  try {
    return matcher.match(uri)?.params as Record<string, string> | undefined;
  } catch {
    // A URI with an invalid escape, such as %zz, matches nothing.
    return undefined;
  }
}
