// JSON Schema, in the dialect that a schema names. No $ref is ever fetched.

import { createContext, Script } from "node:vm";
import type { Ajv, ValidateFunction } from "ajv";
import { clip, isObject, type Json, type JsonObject } from "../../engine/wire/json.ts";
import { spell } from "./values.ts";

const VALIDATION_MS = 1000;
const MAX_VALIDATORS = 500;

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

/** By the schema's text. */
const validators = new Map<string, Promise<ValidateFunction | undefined>>();

/** How a value breaks a schema. A schema that cannot be used breaks nothing. */
export async function valueProblem(
  schema: Json,
  value: unknown,
  name: string,
): Promise<string | undefined> {
  if (!isObject(schema)) return undefined;
  const text = JSON.stringify(schema);
  if (validators.size > MAX_VALIDATORS) validators.clear();
  const compiling =
    validators.get(text) ?? withValidator(schema, (ajv, plain) => ajv.compile(plain));
  validators.set(text, compiling);
  try {
    const validate = await compiling;
    if (!validate || inLimitedTime(() => validate(value))) return undefined;
    return `${name}${validate.errors?.[0]?.instancePath} ${validate.errors?.[0]?.message}`;
  } catch {
    return undefined;
  }
}

const CALL = new Script("work()");
const context = createContext();

/** Throws if the work takes too long. A server's `pattern` can take hours on a short text. */
function inLimitedTime<T>(work: () => T): T {
  context.work = work;
  return CALL.runInContext(context, { timeout: VALIDATION_MS });
}

/** Where a value breaks a `format`. JSON Schema lets that pass, but the official clients do not. */
export async function formatProblem(schema: Json, value: unknown): Promise<string | undefined> {
  if (!JSON.stringify(schema ?? {}).includes('"format"')) return undefined;
  const { Validator } = await import("@cfworker/json-schema");
  try {
    const validator = new Validator(JSON.parse(JSON.stringify(schema ?? {})), "2020-12", false);
    const { errors } = inLimitedTime(() => validator.validate(value));
    const error = errors.find(({ keyword }) => keyword === "format");
    return error && `${error.instanceLocation}: ${error.error}`;
  } catch {
    return undefined;
  }
}
