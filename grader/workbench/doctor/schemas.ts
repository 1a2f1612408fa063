// JSON Schema, in the dialect that a schema names. No $ref is ever fetched.

import type { Ajv } from "ajv";
import { clip, fieldsOf, type Json, type JsonObject } from "../../engine/wire/json.ts";
import { spell } from "./values.ts";

/** A pattern that only Unicode mode refuses is still a pattern. */
function regExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}
regExp.code = "regExp";

const OPTIONS = {
  strict: false,
  validateFormats: false,
  logger: false,
  code: { optimize: false, regExp },
} as const;

const DIALECTS = {
  "2020-12": async () => new (await import("ajv/dist/2020.js")).default.Ajv2020(OPTIONS),
  "2019-09": async () => new (await import("ajv/dist/2019.js")).default.Ajv2019(OPTIONS),
  "draft-07": async () => new (await import("ajv")).default.Ajv(OPTIONS),
};
type Dialect = keyof typeof DIALECTS;
const DIALECT_URIS = new Map<string, Dialect>([
  ["json-schema.org/draft/2020-12/schema", "2020-12"],
  ["json-schema.org/draft/2019-09/schema", "2019-09"],
  ["json-schema.org/draft-07/schema", "draft-07"],
]);

const loaded = new Map<Dialect, Promise<Ajv>>();

/** Undefined for a dialect that doctor does not know, and so does not validate in. */
export function dialectOf({ $schema }: JsonObject): Dialect | undefined {
  if ($schema === undefined) return "2020-12";
  return DIALECT_URIS.get(spell($schema).replace(/^https?:\/\/|#$/g, ""));
}

/** Runs `use` with the schema's validator, which then forgets every $id that it has met. */
async function withValidator<T>(
  schema: JsonObject,
  use: (ajv: Ajv, plain: JsonObject) => T,
): Promise<T | undefined> {
  const dialect = dialectOf(schema);
  if (!dialect) return undefined;
  const loading = loaded.get(dialect) ?? DIALECTS[dialect]();
  loaded.set(dialect, loading);
  const ajv = await loading;
  try {
    // With Ajv's own keyword $async, a bad value would end in a rejection that nobody handles.
    return use(ajv, { ...schema, $schema: undefined, $async: undefined });
  } finally {
    ajv.removeSchema();
  }
}

export function metaSchemaProblem(schema: JsonObject): Promise<string | undefined> {
  return withValidator(schema, (ajv, plain) =>
    ajv.validateSchema(plain)
      ? undefined
      : ajv.errorsText(ajv.errors?.slice(0, 1), { dataVar: "#" }),
  );
}

/** `isInvalid` if no validator could use the schema. Otherwise the objection is Ajv's own. */
export function compileProblem(
  schema: JsonObject,
): Promise<{ message: string; isInvalid: boolean } | undefined> {
  return withValidator(schema, (ajv, plain) => {
    try {
      ajv.compile(plain);
      return undefined;
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      if (!("missingRef" in error)) {
        return { message: clip(error.message, 200), isInvalid: error instanceof SyntaxError };
      }
      const ref = String(error.missingRef);
      const isElsewhere = /^https?:/.test(ref) && ref.split("#")[0] !== schema.$id;
      const message = `the $ref "${clip(ref, 120)}" resolves to nothing`;
      return isElsewhere ? undefined : { message, isInvalid: true };
    }
  });
}

/** How a value breaks a schema. A schema that cannot be used breaks nothing. */
export function valueProblem(
  schema: Json,
  value: unknown,
  name: string,
): Promise<string | undefined> {
  return withValidator(fieldsOf(schema), (ajv, plain) =>
    ajv.validate(plain, value)
      ? undefined
      : ajv.errorsText(ajv.errors?.slice(0, 1), { dataVar: name }),
  ).catch(() => undefined);
}

/** Where a value breaks a `format`. JSON Schema lets that pass, but the official clients do not. */
export async function formatProblem(schema: Json, value: unknown): Promise<string | undefined> {
  const { Validator } = await import("@cfworker/json-schema");
  try {
    const validator = new Validator(JSON.parse(JSON.stringify(schema ?? {})), "2020-12", false);
    const error = validator.validate(value).errors.find(({ keyword }) => keyword === "format");
    return error && `${error.instanceLocation}: ${error.error}`;
  } catch {
    return undefined;
  }
}
