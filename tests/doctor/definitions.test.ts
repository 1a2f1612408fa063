// Tools that are legal, but that a host refuses or a model cannot use.

import fc from "fast-check";
import { expect, test } from "vitest";
import { byCause } from "../../grader/workbench/doctor/definitions/problems.ts";
import { resultProblems } from "../../grader/workbench/doctor/definitions/results.ts";
import { toolListProblems } from "../../grader/workbench/doctor/definitions/tool-list.ts";
import { renderResult } from "../../grader/workbench/doctor/report.ts";
import { CALLS } from "./mistakes.ts";
import { brokenRules, overHttp } from "./support.ts";

const TEXT = { type: "string", description: "A text" };
const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const tool = (fields) => ({
  name: "find",
  description: "Finds notes. Use it first. Returns their names.",
  annotations: { readOnlyHint: true },
  inputSchema: object({ a: TEXT }),
  ...fields,
});
const taking = (a, more) => tool({ inputSchema: object({ a: { description: "A", ...a } }, more) });
const judged = async (...tools) => byCause(await toolListProblems(tools, "notes"));
const serious = (findings) => findings.filter(({ level }) => level !== "advice");

const DEPTHS = {
  "properties.a": (it) => it,
  "properties.a.items.properties.b": (b) => ({ type: "array", items: object({ b }) }),
  "properties.a.anyOf.1": (it) => ({ anyOf: [TEXT, it] }),
};

test.each([
  ["array-items?", { type: "array" }, /VS Code refuses/],
  ["array-items?", { type: "array", prefixItems: [TEXT] }, /tuple/],
  ["untyped-argument?", {}, /send strings/],
  ["untyped-argument?", { enum: ["a"] }, /no "type"/],
  ["untyped-argument?", { type: ["string", "null"] }, /Gemini/],
  ["enum-values?", { type: "integer", enum: [1, 2] }, /Gemini/],
  ["enum-values?", { type: "string", enum: ["a", ""] }, /empty string/],
  ["schema-pattern?", { type: "string", pattern: "^(?!\\.)a" }, /OpenAI/],
  ["schema-pattern?", { type: "string", pattern: "\\p{L}" }, /OpenAI/],
  ["schema-pattern?", { type: "string", pattern: "a\\_b" }, /Unicode mode/],
  ["schema-dialect?", { type: "integer", format: "uint32" }, /not standard/],
  ["schema-dialect?", { type: "string", nullable: true }, /OpenAPI/],
  ["schema-ref?", { $ref: "https://notes.invalid/a.json" }, /network/],
  ["schema-ref?", { $ref: "#" }, /recursive/],
  ["schema-size?", { type: "integer", maximum: 2 ** 64 }, /64-bit/],
  ["schema-contradiction?", { type: "string", default: null }, /default null/],
  ["schema-contradiction?", { type: "string", enum: ["a"], default: "b" }, /default/],
  ["schema-contradiction?", { type: "integer", minimum: 1, default: 0 }, /default/],
  ["schema-contradiction?", { type: "integer", enum: ["1"] }, /never be sent/],
  ["schema-contradiction?", { type: "number", minimum: 2, maximum: 1 }, /no value fits/],
  ["schema-contradiction?", { type: "string", properties: {} }, /only for the type object/],
  ["schema-contradiction?", object({ b: TEXT }, { required: ["c"] }), /"c" is required/],
  ["arguments-not-published?", { type: "object", b: TEXT }, /"b" is no keyword/],
  ["arguments-not-published?", { type: "string", _def: {} }, /Zod/],
])("%s is found at every depth: %j", async (rule, schema, words) => {
  for (const [path, nest] of Object.entries(DEPTHS)) {
    const findings = serious(await judged(taking(nest(schema))));
    expect(brokenRules({ findings })).toBe(rule);
    expect(findings[0].message).toMatch(words);
    expect(findings[0].message).toContain(`find inputSchema.${path}:`);
  }
});

const DRAFT = (number) => ({ $schema: `http://json-schema.org/draft-0${number}/schema#` });
const nested = (depth) => (depth === 0 ? TEXT : object({ a: nested(depth - 1) }));

test.each([
  ["invalid-schema", tool({ outputSchema: object({ n: { $ref: "#/$defs/N" } }) }), /to nothing/],
  ["invalid-schema", taking({ type: "string", pattern: "(?P<a>x)" }), /regular expression/],
  ["invalid-schema", taking({ type: "int" }), /properties\/a\/type/],
  ["schema-root?", taking(TEXT, { anyOf: [{ required: ["a"] }] }), /Claude's/],
  ["schema-root?", tool({ inputSchema: { type: "object" } }), /OpenAI's/],
  ["boolean-schema?", tool({ outputSchema: object({ data: true }) }), /Claude Code/],
  ["argument-name?", tool({ inputSchema: object({ "ids[]": TEXT }) }), /Claude's/],
  ["schema-dialect?", taking(TEXT, DRAFT(4)), /draft-04/],
  ["schema-dialect?", taking({ type: "string", enum: [] }), /Ajv/],
  ["array-items? schema-dialect?", taking({ type: "array", items: [TEXT] }, DRAFT(7)), /2020-12/],
  [
    "schema-ref?",
    tool({ inputSchema: object({ a: TEXT, b: { $ref: "#/properties/a" } }) }),
    /\$defs/,
  ],
  ["schema-size?", taking(nested(10)), /10 levels/],
  [
    "arguments-not-published?",
    tool({ inputSchema: object({ kwargs: TEXT }, { required: ["kwargs"] }) }),
    /wrapper/,
  ],
  [
    "arguments-not-published?",
    tool({ inputSchema: object({}), description: "Finds.\nArgs:\n a: text" }),
    /send none/,
  ],
  ["tool-name-for-models?", tool({ name: "notes.find" }), /dot/],
  ["tool-name-for-models?", tool({ name: "3d_view" }), /Gemini/],
  ["tool-name-for-models?", tool({ name: "a".repeat(65) }), /Claude Desktop/],
  ["tool-name-for-models?", tool({ name: "a".repeat(53) }), /mcp__notes__/],
  ["tool-description?", tool({ description: undefined }), /no description/],
  ["tool-description?", tool({ description: "a".repeat(2049) }), /Claude Code cuts/],
])("%s, case %#", async (rules, definition, words) => {
  const findings = serious(await judged(definition));
  expect(brokenRules({ findings })).toBe(rules);
  expect(findings[0].message).toMatch(words);
});

test.each([
  tool(),
  tool({ name: "a".repeat(52) }),
  tool({ inputSchema: object({ type: TEXT, items: TEXT, pattern: TEXT, anyOf: TEXT }) }),
  taking(nested(9)),
  taking({ type: "string", pattern: "[(?=]\\(?=" }),
  taking(object({ type: TEXT }, { default: { type: "array" }, additionalProperties: false })),
  taking({ $id: "https://notes.invalid/a", type: "number", default: 1 }),
  taking({ $ref: "#/$defs/A" }, { $defs: { A: TEXT } }),
  taking({ type: "string", oneOf: [{ const: "a" }] }),
  taking(object({ b: TEXT }, { anyOf: [{ required: ["b"] }] })),
  tool({ outputSchema: object({ rows: { type: "array" }, next: { type: ["string", "null"] } }) }),
])("a usable tool gets no warning, case %#", async (definition) => {
  const other = { ...definition, name: "other" };
  expect(serious(await judged(definition, other))).toEqual([]);
});

test("one cause is one finding, however many tools have it", async () => {
  const tools = Array.from({ length: 129 }, (_, n) => ({
    ...taking({ type: "array" }),
    name: `t${n}`,
  }));
  expect(serious(await judged(...tools))).toMatchObject([
    { rule: "too-many-tools" },
    { rule: "array-items", message: expect.stringMatching(/^t0 .*t1 .*t2 .* and 126 more: /) },
  ]);
});

test.each([
  [[tool({ description: "Finds." })], /three sentences/],
  [[tool({ annotations: undefined })], /readOnlyHint/],
  [[taking({ type: "string", description: undefined })], /no description/],
  [[taking({ type: "number", exclusiveMinimum: 0 })], /Gemini.*exclusiveMinimum/],
  [[taking({ anyOf: [TEXT, { type: "null" }] })], /anyOf and null/],
  [[tool(), tool({ name: "seek" })], /same description as "find"/],
  [[tool({ name: "a_b" }), tool({ name: "c-d", description: "A. B. C." })], /mix styles/],
])("advice, case %#", async (tools, words) => {
  expect(await judged(...tools)).toMatchObject([
    { level: "advice", message: expect.stringMatching(words) },
  ]);
});

test("advice is shown apart from the findings, and is not counted", async () => {
  const result = await overHttp("no-template-list");
  expect(result.findings).toEqual([]);
  expect(result.advice.map(({ rule }) => rule)).toEqual(
    expect.arrayContaining(["annotate-tools", "no-template-list"]),
  );
  expect(renderResult(result)).toMatch(/Advice\n.*readOnlyHint.*0 errors, 0 warnings/s);
});

const saying = (text) => ({ content: [{ type: "text", text }] });
const showing = (mimeType, data) => ({ content: [{ type: "image", mimeType, data }] });

test.each([
  [{ content: [], isError: true }, /no text/],
  [saying("a".repeat(100_001)), /25,000 tokens/],
  [saying("[object Promise]"), /Await/],
  [saying(JSON.stringify(saying("a"))), /wrapped twice/],
  [saying("😀".slice(0, 1)), /surrogate/],
  [showing("image/png", "/9j/AAAA"), /its data is image\/jpeg/],
  [showing("image/svg+xml", "AAAA"), /only PNG/],
  [showing("image/png", "iVBORw0K"), /^$/],
  [saying("😀"), /^$/],
])("a result, case %#", (result, words) => {
  expect([...resultProblems(result)].map(([, text]) => text).join()).toMatch(words);
});

test.each([
  ["dangling-ref", "invalid-schema", /"#\/\$defs\/Tally" resolves to nothing/],
  ["array-without-items", "array-items?", /VS Code/],
  ["top-level-anyof", "schema-root?", /Claude's/],
  ["untyped-arguments", "untyped-argument?", /send strings/],
])("a server with the fault %s", async (fault, rules, words) => {
  const result = await overHttp(fault, { calls: CALLS });
  expect(brokenRules(result)).toBe(rules);
  expect(result.findings).toMatchObject([{ message: expect.stringMatching(words) }]);
});

test("no schema makes the checks throw", async () => {
  const keyword = fc.constantFrom(
    ..."type properties items anyOf $ref $defs $id required enum default pattern format minimum toString".split(
      " ",
    ),
  );
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(keyword, tie("value"), { maxKeys: 4 }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 1, "object", "array", "#", "#/$defs/type", "(", "%"),
      tie("schema"),
      fc.array(tie("value"), { maxLength: 2 }),
    ),
  }));
  const property = fc.asyncProperty(schema, async (inputSchema) => {
    for (const { message } of await judged(tool({ inputSchema }))) expect(message).toMatch(/^find/);
  });
  await fc.assert(property, { seed: 8, numRuns: 300 });
});
