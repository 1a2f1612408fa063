// Makes every message from an oracle's schemas, spoils each field in turn, and compares verdicts.
// The oracle is the specification's schema, if a copy lies beside the checkout, and the official client.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { specTypeSchemas } from "@modelcontextprotocol/client";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { modernMeta } from "../../grader/engine/converse/wire.ts";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { VERSIONS } from "../../grader/engine/wire/json.ts";
import { Judge } from "../../grader/engine/wire/judge.ts";

const SPEC = join(ROOT, "../shared/spec-schemas");
/** The other rules are about a message's history, which a schema does not know. */
const OF_SHAPE = /-shape$|^(request-meta|result-type|cache-fields|input-required)$/;
/** Valid as Base64 too. Only prose demands that, and a file URI of a root. */
const TEXT = "AAAA";
const SPOILERS = [
  undefined,
  null,
  true,
  0,
  -1,
  0.5,
  2,
  TEXT,
  [],
  [null],
  [TEXT],
  {},
  { constructor: 1 },
];
const FORMATS = {
  uri: "file:///a",
  url: "https://example.com",
  lastModified: "2026-01-01T00:00:00Z",
  resultType: "complete",
};
const ANSWERED_BY_CLIENT = /^(CreateMessage|Elicit|ListRoots)/;

/** Values that have every field, and between them take every branch. */
function examples(schema, root, key = "") {
  const of = (part, name = key) => examples(part, root, name);
  const name = schema.$ref?.split("/").at(-1);
  if (/^(JSONValue|__schema)/.test(name)) return [TEXT];
  if (name) return of(root.$defs[name]);
  if (schema.const !== undefined) return [schema.const];
  if (schema.enum) return schema.enum;
  if (schema.allOf) return [Object.assign({}, ...schema.allOf.map((it) => of(it)[0]))];
  if (schema.anyOf ?? schema.oneOf) return (schema.anyOf ?? schema.oneOf).flatMap((it) => of(it));
  if (Array.isArray(schema.type)) return schema.type.flatMap((type) => of({ type }));
  if (schema.type === "array") return of(schema.items).map((item) => [item]);
  if (schema.type !== "object") {
    const plain = {
      string: FORMATS[key] ?? TEXT,
      number: 1,
      integer: 1,
      boolean: true,
      null: null,
    };
    return [schema.type ? plain[schema.type] : TEXT];
  }
  const parts = Object.entries(schema.properties ?? {});
  if (parts.length === 0 && schema.additionalProperties)
    parts.push(["a", schema.additionalProperties]);
  const fields = parts.map(([field, part]) => [field, of(part, field)]);
  const length = Math.max(1, ...fields.map(([, values]) => values.length));
  return Array.from({ length }, (_, n) =>
    Object.fromEntries(fields.map(([field, values]) => [field, values[n % values.length]])),
  );
}

/** Each value, and each with one field changed. A field among the same neighbours comes once. */
function* spoilings(values) {
  const seen = new Set();
  function* within(value, path) {
    if (typeof value !== "object" || value === null) return;
    const neighbours = `${path} ${Object.entries(value).map(([key, it]) => (typeof it === "object" ? key : it))}`;
    const isNew = !seen.has(neighbours) && seen.add(neighbours);
    for (const [key, field] of Object.entries(value)) {
      const put = (it) => (Array.isArray(value) ? [it ?? null] : { ...value, [key]: it });
      for (const spoiler of isNew ? SPOILERS : []) yield [`${path}.${key}`, spoiler, put(spoiler)];
      for (const [at, spoiler, changed] of within(field, `${path}.${key}`))
        yield [at, spoiler, put(changed)];
    }
  }
  for (const value of values) {
    yield ["", "nothing", value];
    yield* within(value, "");
  }
}

const line = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });
const isRefused = (judge, message) =>
  judge.said(line(message)).some(({ rule }) => OF_SHAPE.test(rule));
const metaOf = (era) =>
  era === "modern" ? modernMeta({ elicitation: {}, sampling: {}, roots: {} }) : undefined;

function refusesParams(era, method, params) {
  const isNotification = method.startsWith("notifications/");
  const judge = new Judge(isNotification ? "server" : "client");
  judge.heard(line({ id: 0, method: "tools/list", params: { _meta: metaOf(era) } }));
  return isRefused(judge, { id: isNotification ? undefined : 1, method, params });
}

function refusesResult(era, method, result, params) {
  const judge = new Judge("server");
  judge.heard(line({ id: 1, method, params: { ...params, _meta: metaOf(era) } }));
  return isRefused(judge, { id: 1, result });
}

/** For each name of a definition: its examples as `{ params }` or `{ result }`, and our verdict. */
function messagesOf(era, names, schemaOf) {
  const valuesOf = (name) => examples(schemaOf(name), schemaOf(name));
  const ofResult = (name, method, params, fields) => ({
    name,
    values: valuesOf(name).map((it) => ({ result: { ...it, ...fields } })),
    whole: ({ result }) => result,
    refuses: ({ result }) => refusesResult(era, method, result, params),
  });
  const calls = names.filter(
    (name) =>
      /.(Request|Notification)$/.test(name) &&
      !/^(Client|Server|JSONRPC|Paginated|Input|OAuth)/.test(name) &&
      !(era === "modern" && ANSWERED_BY_CLIENT.test(name)),
  );
  const messages = calls.flatMap((name) => {
    const [{ jsonrpc, id, method }] = valuesOf(name);
    const call = {
      name,
      values: valuesOf(name).map(({ params }) => ({ params })),
      whole: ({ params }) => ({ jsonrpc, id, method, params }),
      refuses: ({ params }) => refusesParams(era, method, params),
    };
    if (name.endsWith("Notification")) return [call];
    const result = name.replace(/Request$/, "Result");
    return [call, ofResult(names.includes(result) ? result : "EmptyResult", method)];
  });
  const interim =
    era === "modern"
      ? ofResult("InputRequiredResult", "tools/call", {}, { resultType: "input_required" })
      : ofResult("CreateTaskResult", "tools/call", { task: {} });
  return [...messages, interim];
}

/** The cases in which the two verdicts differ, as text. */
function differences({ values, whole, refuses }, isValid, isExempt) {
  const found = [];
  let refused = 0;
  for (const [path, spoiler, spoiled] of spoilings(values)) {
    const value = JSON.parse(JSON.stringify(spoiled));
    const [valid, ours] = [
      isValid(JSON.parse(JSON.stringify(whole(value)) ?? "null")),
      refuses(value),
    ];
    refused += Number(ours);
    if (valid !== ours || isExempt(path, spoiler, valid)) continue;
    found.push(
      `${path} = ${JSON.stringify(spoiler)} is ${valid ? "valid, but refused" : "invalid, but passes"}`,
    );
  }
  expect(refused).toBeGreaterThan(0);
  return found;
}

/** Changes that make another kind of message of it, which is then judged as that. */
function changesKind(era, name, path, spoiler) {
  const losesMeta = /^\.params(\._meta)?$/.test(path) && name.endsWith("Request");
  return era === "modern" && (losesMeta || (path === ".result.resultType" && spoiler === TEXT));
}

/** What the specification's prose demands beyond its schema. */
function breaksProse(path) {
  return /\.roots\.0\.uri$/.test(path);
}

describe.skipIf(!existsSync(SPEC)).each(Object.entries(VERSIONS))(
  "the schema of the %s era",
  (era, version) => {
    if (!existsSync(SPEC)) return;
    const { $defs } = JSON.parse(readFileSync(join(SPEC, `${version}.json`), "utf8"));
    // schema.ts, the source of these files, has number and null where they have only integer.
    $defs.ElicitResult.properties.content.additionalProperties.anyOf.push({ type: "number" });
    $defs.JSONValue?.anyOf.push({ type: ["number", "null"] });
    const ajv = new Ajv2020({ strict: false, validateFormats: false, inlineRefs: false }).addSchema(
      { $defs },
      "spec",
    );
    const messages = messagesOf(era, Object.keys($defs), (name) => ({ ...$defs[name], $defs }));

    test.each(messages)("$name", (message) => {
      const isExempt = (path, spoiler, valid) =>
        valid ? breaksProse(path) : changesKind(era, message.name, path, spoiler);
      expect(differences(message, ajv.getSchema(`spec#/$defs/${message.name}`), isExempt)).toEqual(
        [],
      );
    });
  },
);

describe("the official client", () => {
  const standard = (name) => specTypeSchemas[name]["~standard"];
  const names = Object.keys(specTypeSchemas).filter(
    (name) => !/^(Discover|Subscriptions)/.test(name),
  );
  // Its schemas serve both eras, and take anything in these fields.
  const schema = { const: { type: "object", properties: { a: {} }, required: ["a"] } };
  const ofLegacy = {
    structuredContent: { type: "object" },
    inputSchema: schema,
    outputSchema: schema,
  };
  const schemaOf = (name) =>
    JSON.parse(
      JSON.stringify(standard(name).jsonSchema.input({ target: "draft-2020-12" })),
      (key, value) => (Object.hasOwn(ofLegacy, key) ? ofLegacy[key] : value),
    );
  /** By name, path and spoiler: where it demands more than the schema of 2025-11-25. */
  const stricter = [
    /related-task|\.capabilities\.extensions|\.applyDefaults /,
    /^\w+Notification \.params\._meta\.progressToken /,
    /\.(lastModified|url) "AAAA"$/,
    /^CreateMessageResult \.result\.content \[\]$/,
    /^EmptyResult \.result \{"constructor/,
  ];

  test.each(messagesOf("legacy", names, schemaOf))("$name", (message) => {
    const isValid = (value) => !standard(message.name).validate(value).issues;
    // It is lenient, so of what it takes only the unspoiled messages count.
    const isExempt = (path, spoiler, valid) =>
      valid
        ? path !== ""
        : stricter.some((it) => it.test(`${message.name} ${path} ${JSON.stringify(spoiler)}`));
    expect(differences(message, isValid, isExempt)).toEqual([]);
  });
});
