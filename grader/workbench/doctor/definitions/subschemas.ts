// Walks through a JSON Schema. Data in it, such as a default or an example, is not entered.

import { fieldsOf, isObject, type Json, type JsonObject } from "../../../engine/wire/json.ts";

const BY_NAME = "properties patternProperties dependentSchemas $defs definitions".split(" ");
const DIRECT = (
  "items prefixItems additionalItems unevaluatedItems contains additionalProperties " +
  "unevaluatedProperties propertyNames anyOf oneOf allOf not if then else contentSchema"
).split(" ");

export interface Subschema {
  schema: Json;
  /** The keys that lead to it from the root. */
  path: string[];
  /** The keyword that it stands under. The root has none. */
  keyword?: string;
  parent?: Subschema;
}

export function* subschemas(node: Subschema): Generator<Subschema> {
  yield node;
  const schema = fieldsOf(node.schema);
  const under = (keyword: string, child: Json, ...keys: string[]) =>
    subschemas({ schema: child, path: [...node.path, keyword, ...keys], keyword, parent: node });
  for (const [keyword, value] of Object.entries(schema)) {
    const isDirect = DIRECT.includes(keyword);
    if (isDirect ? Array.isArray(value) : BY_NAME.includes(keyword) && isObject(value)) {
      for (const [key, child] of Object.entries(value ?? {})) yield* under(keyword, child, key);
    } else if (isDirect) {
      yield* under(keyword, value);
    }
  }
}

/** The node, and all that it stands in. */
export function ancestry(node?: Subschema): Subschema[] {
  return node ? [node, ...ancestry(node.parent)] : [];
}

/** What a reference such as "#/$defs/Note" points at. */
export function resolveRef(root: JsonObject, ref: Json): Json {
  if (typeof ref !== "string" || !/^#(\/|$)/.test(ref)) return undefined;
  const keys = ref.split("/").slice(1);
  return keys.reduce<Json>(
    (holder, key) => holder?.[key.replaceAll("~1", "/").replaceAll("~0", "~")],
    root,
  );
}

/** Whether following references from this one leads back to it. */
export function isRecursive(root: JsonObject, start: JsonObject): boolean {
  const targets = new Set([resolveRef(root, start.$ref)]);
  for (const target of targets) {
    for (const { schema } of subschemas({ schema: target, path: [] })) {
      if (schema === start) return true;
      targets.add(resolveRef(root, schema?.$ref));
    }
  }
  return false;
}
