import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UsageError } from "../../grader/engine/course/errors.ts";
import { resultText } from "../../grader/workbench/call/describe.ts";
import { fieldsIn, kindName } from "../../grader/workbench/call/fields.ts";
import { argumentsFor } from "../../grader/workbench/call/request.ts";
import { maskFor, maskLikelySecrets } from "../../grader/workbench/secrets.ts";
import { suggestion } from "../../grader/workbench/suggest.ts";

const SEEDED = { seed: 15, numRuns: 300 };
const schemaOf = (a) => ({
  type: "object",
  properties: { a },
  $defs: { count: { type: "integer" }, loop: { $ref: "#/$defs/loop" } },
});

describe("an argument takes its type from the schema", () => {
  test.each([
    [{ type: "string" }, ["a=123"], "123"],
    [{ type: "string" }, ["a="], ""],
    [{ type: "string" }, ['a="x"=y'], '"x"=y'],
    [{ type: "number" }, ["a=-1.5"], -1.5],
    [{ type: "boolean" }, ["a=false"], false],
    [{ $ref: "#/$defs/count" }, ["a=0"], 0],
    [{ $ref: "#/$defs/loop" }, ["a=1"], 1],
    [{ anyOf: [{ type: "integer" }, { type: "null" }] }, ["a=null"], null],
    [{ type: ["string", "integer"] }, ["a=007"], "007"],
    [{ enum: [1, 2] }, ["a=2"], 2],
    [{ type: "string", enum: ["1", "2"] }, ["a=2"], "2"],
    [{ type: "array", items: { type: "integer" } }, ["a=1", "a=2"], [1, 2]],
    [{ type: "array", items: { type: "string" } }, ["a=1"], ["1"]],
    [{ type: "array" }, ['a=[1,"x"]'], [1, "x"]],
    [{ type: "object" }, ['a={"b":1}'], { b: 1 }],
    [{}, ["a=12345678901234567890"], "12345678901234567890"],
    [{ type: "string" }, ["a:=5"], 5],
    [{ type: "string" }, ['{"a":5}'], 5],
  ])("%j with %j", (property, words, a) => {
    expect(argumentsFor(words, schemaOf(property))).toEqual({ a });
  });

  test.each([
    [{ type: "integer" }, ["a=1.5"], 'a must be a whole number, and "1.5" is not.'],
    [{ type: "number" }, ["a="], "a must be a number"],
    [{ type: "integer" }, ["a=12345678901234567890"], "too large"],
    [{ type: "boolean" }, ["a=1"], "true or false"],
    [{ enum: ["red", "green"] }, ["a=blue"], "red or green"],
    [{ type: "array", items: { type: "integer" } }, ["a=x"], "Each item of a"],
    [{ type: "array" }, ["a=[1,"], "a JSON list"],
    [{ type: "string" }, ["a=1", "a=2"], "no list"],
    [{ type: "string" }, ["hi"], "Write a=hi"],
    [{ type: "string" }, ["a:=hi"], "comes JSON"],
    [{ type: "string" }, ["zzz=1"], "The arguments are a."],
  ])("%j refuses %j", (property, words, message) => {
    expect(() => argumentsFor(words, schemaOf(property))).toThrow(message);
  });

  test("a schema that names no argument, or allows more, takes any", () => {
    expect(argumentsFor(["n=1", "s=x"], { type: "object" })).toEqual({ n: 1, s: "x" });
    const open = { ...schemaOf({}), additionalProperties: { type: "string" } };
    expect(argumentsFor(["n=1"], open)).toEqual({ n: "1" });
  });

  test("a string arrives as it was typed", () => {
    const holds = (a) => {
      expect(argumentsFor([`a=${a}`], schemaOf({ type: "string" }))).toEqual({ a });
    };
    fc.assert(fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.json()), holds), SEEDED);
  });

  test("no schema and no word gives anything worse than a message", () => {
    const keys = fc.constantFrom(
      "type",
      "properties",
      "a",
      "items",
      "$ref",
      "anyOf",
      "enum",
      "required",
    );
    const schemas = fc.anything({
      key: keys,
      values: [fc.constantFrom("array", "#", 1, null, true)],
    });
    const holds = (schema, text) => {
      fieldsIn(schemaOf(schema)).map(kindName);
      try {
        argumentsFor([`a=${text}`], schemaOf(schema));
        argumentsFor([text], schema);
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
      }
    };
    fc.assert(fc.property(schemas, fc.oneof(fc.string(), fc.json()), holds), SEEDED);
  });
});

test.each([
  ["ecoh", "Did you mean echo?"],
  ["saveNote", "Did you mean save_note?"],
  ["erase_notes", ""],
])("the suggestion for %s is %j", (typed, advice) => {
  expect(suggestion(typed, ["echo", "save_note"])).toBe(advice);
});

test("each kind of content is shown, and structured content only once", () => {
  const content = [
    { type: "text", text: '{"n": 1}' },
    { type: "image", mimeType: "image/png", data: "AAAA" },
    { type: "resource", resource: { uri: "a://b", text: "Inside." } },
  ];
  expect(resultText({ content, structuredContent: { n: 1 } })).toBe(
    '{"n": 1}\n[image: image/png, 3 bytes]\n[a://b]\nInside.',
  );
  expect(resultText({ content: [], structuredContent: [1] })).toBe("[\n  1\n]");
});

test("a secret is hidden wherever the server was given it, and nothing else is", () => {
  const args = ["--api-key", "from-option", "--token=from-equals", "--folder", "documents"];
  const env = { MY_SECRET: 'with"quote', MONKEY: "bananas-only" };
  const text = JSON.stringify([
    "from-option",
    "from-equals",
    'with"quote',
    "documents bananas-only",
  ]);
  expect(maskFor({ command: "x", args, env })(text)).toBe(
    '["[hidden]","[hidden]","[hidden]","documents bananas-only"]',
  );
  const bridge = [
    "http://127.0.0.1/?key=in%20the+url",
    "--header",
    "Authorization: Bearer in-a-word",
  ];
  expect(maskFor({ command: "x", args: bridge })(bridge.join(" "))).toBe(
    "http://127.0.0.1/?key=[hidden] --header Authorization: [hidden]",
  );
  const remote = {
    url: "http://127.0.0.1/?token=in-the-query",
    headers: { "x-api-key": "in-a-header" },
  };
  expect(maskFor(remote)("in-the-query in-a-header")).toBe("[hidden] [hidden]");
  expect(maskLikelySecrets('{"access_token":"a\\"b","progressToken":"p"}')).toBe(
    '{"access_token":"[hidden]","progressToken":"p"}',
  );
});
