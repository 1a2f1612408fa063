// JSON Schema, in the dialect that a schema names. No $ref is ever fetched.

import type { Ajv } from "ajv";
import type { Json } from "../../engine/wire/json.ts";

const OPTIONS = {
  strict: false,
  validateFormats: false,
  logger: false,
  addUsedSchema: false,
  code: { optimize: false },
} as const;

const DIALECTS: Record<string, () => Promise<Ajv>> = {
  "json-schema.org/draft/2020-12/schema": async () =>
    new (await import("ajv/dist/2020.js")).default.Ajv2020(OPTIONS),
  "json-schema.org/draft/2019-09/schema": async () =>
    new (await import("ajv/dist/2019.js")).default.Ajv2019(OPTIONS),
  "json-schema.org/draft-07/schema": async () => new (await import("ajv")).default.Ajv(OPTIONS),
};

const loaded = new Map<string, Promise<Ajv> | undefined>();

/** Undefined for a dialect that doctor does not know, and so does not judge. */
function validatorFor({
  $schema = "json-schema.org/draft/2020-12/schema",
}: Json): Promise<Ajv> | undefined {
  const dialect = String($schema).replace(/^https?:\/\/|#$/g, "");
  if (!loaded.has(dialect) && Object.hasOwn(DIALECTS, dialect))
    loaded.set(dialect, DIALECTS[dialect]?.());
  return loaded.get(dialect);
}

export async function schemaProblem(schema: Json): Promise<string | undefined> {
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
  const ajv = await validatorFor(schema);
  try {
    if (!ajv || ajv.validate({ ...schema, $schema: undefined }, value)) return undefined;
    return ajv.errorsText(ajv.errors?.slice(0, 1), { dataVar: name });
  } catch {
    return undefined;
  }
}
