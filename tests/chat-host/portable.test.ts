import fc from "fast-check";
import { expect, test } from "vitest";
import { portableMessages, portableTool } from "../../solutions/08-chat-host/portable.ts";
import { words } from "./support.ts";

const seeded = { seed: 16, numRuns: 200 };

test("the arguments of all branches are listed, also behind a $ref that forms a cycle", () => {
  const $defs = {
    byId: { properties: { kind: { const: "id" }, id: { type: "integer" } } },
    byUrl: { properties: { kind: { const: "url" } }, allOf: [{ $ref: "#/$defs/byUrl" }] },
  };
  const oneOf = [{ $ref: "#/$defs/byId" }, { $ref: "#/$defs/byUrl" }, { $ref: "#/none/here" }];
  const properties = { limit: { type: "integer" } };
  const tool = { name: "get", inputSchema: { type: "object", properties, oneOf, $defs } };
  expect(portableTool(tool).inputSchema).toEqual({
    type: "object",
    $defs,
    properties: {
      limit: { type: "integer" },
      id: { type: "integer" },
      kind: { anyOf: [{ const: "id" }, { const: "url" }] },
    },
  });
});

test("a tool that every API takes is left as it is", () => {
  const properties = { id: { anyOf: [{ type: "string" }, { type: "null" }] } };
  const tool = { name: "a", description: " A. ", inputSchema: { type: "object", properties } };
  expect(portableTool(tool)).toEqual(tool);
});

test("whatever a server puts under those keywords, none of them is left at the root", () => {
  const keywords = ["anyOf", "oneOf", "allOf", "properties", "$ref"];
  const schemas = fc.dictionary(fc.constantFrom(...keywords), fc.jsonValue());
  const isPlain = (schema) => {
    const { $ref, ...rest } = portableTool({ name: "a", inputSchema: schema }).inputSchema;
    expect(Object.keys(rest)).toEqual(["properties"]);
  };
  fc.assert(fc.property(schemas, isPlain), seeded);
});

test("any prompt starts and ends with the user, takes turns, and keeps its words in order", () => {
  const message = fc.record({
    role: fc.constantFrom("user", "assistant"),
    parts: fc.array(fc.constantFrom("", " ", "1", "2", "3").map(words), { maxLength: 2 }),
    calls: fc.constant([]),
  });
  const digits = (messages) => JSON.stringify(messages).replace(/\D/g, "");
  const holds = (messages) => {
    const turns = portableMessages(messages);
    expect(turns.map(({ role }) => role[0]).join("")).toMatch(/^(ua)*u$/);
    expect(turns.every(({ parts }) => parts.length && parts.every((it) => it.text.trim()))).toBe(
      true,
    );
    expect(digits(turns)).toBe(digits(messages));
  };
  fc.assert(fc.property(fc.array(message), holds), seeded);
});
