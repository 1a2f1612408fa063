// JSON Schema, in the dialect that a schema names. No $ref is ever fetched.

import type { Ajv } from "ajv";
import { fieldsOf, type Json, type JsonObject } from "../../engine/wire/json.ts";
import { spell } from "./values.ts";

const OPTIONS = {
  strict: false,
  validateFormats: false,
  logger: false,
  addUsedSchema: false,
  code: { optimize: false },
} as const;

const DEFAULT_DIALECT = "json-schema.org/draft/2020-12/schema";
const DIALECTS: Record<string, () => Promise<Ajv>> = {
  [DEFAULT_DIALECT]: async () => new (await import("ajv/dist/2020.js")).default.Ajv2020(OPTIONS),
  "json-schema.org/draft/2019-09/schema": async () =>
    new (await import("ajv/dist/2019.js")).default.Ajv2019(OPTIONS),
  "json-schema.org/draft-07/schema": async () => new (await import("ajv")).default.Ajv(OPTIONS),
};

const loaded = new Map<string, Promise<Ajv> | undefined>();

/** Undefined for a dialect that doctor does not know, and so does not judge. */
function validatorFor({ $schema }: JsonObject): Promise<Ajv> | undefined {
  const named = $schema === undefined ? DEFAULT_DIALECT : spell($schema);
  const dialect = named.replace(/^https?:\/\/|#$/g, "");
  if (!loaded.has(dialect) && Object.hasOwn(DIALECTS, dialect))
    loaded.set(dialect, DIALECTS[dialect]?.());
  return loaded.get(dialect);
}

export async function schemaProblem(schema: JsonObject): Promise<string | undefined> {
  const ajv = await validatorFor(schema);
  if (!ajv || ajv.validateSchema({ ...schema, $schema: undefined })) return undefined;
  return ajv.errorsText(ajv.errors?.slice(0, 1), { dataVar: "#" });
}

/** How a value breaks a schema. A schema that cannot be used breaks nothing. */
export async function valueProblem(
  schema: Json,
  value: unknown,
  name: string,
): Promise<string | undefined> {
  const ajv = await validatorFor(fieldsOf(schema));
  // With Ajv's own keyword $async, a bad value would end in a rejection that nobody handles.
  const plain = { ...fieldsOf(schema), $schema: undefined, $async: undefined };
  try {
    if (!ajv || ajv.validate(plain, value)) return undefined;
    return ajv.errorsText(ajv.errors?.slice(0, 1), { dataVar: name });
  } catch {
    return undefined;
  }
}
