// Makes the calls in examples.json, in order, on a copy of test-data/. In an example, {data} stands
// for that copy's path.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import type { CallToolResult, ElicitResult } from "@modelcontextprotocol/client";
import { type ParseError, parse } from "jsonc-parser";
import { createServer } from "../src/your-server.ts";
import { connections } from "./connections.ts";
import "./metadata.ts";

type Texts = string | string[];

interface Example {
  tool: string;
  arguments?: Record<string, unknown>;
  /** What the user fills in if the tool asks. Without it the user declines. */
  answer?: ElicitResult["content"];
  expect: { text?: Texts; without?: Texts; error?: Texts; structured?: unknown };
  why?: string;
}

const TEST_DATA = new URL("test-data", import.meta.url);
const examples = readExamples();

for (const [way, connect] of Object.entries(connections)) {
  test(way, async (t) => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "my-server-")));
    // Without a filter, Node 22 on Windows garbles a path with an accent, such as the user's name.
    if (existsSync(TEST_DATA)) cpSync(TEST_DATA, folder, { recursive: true, filter: () => true });
    const client = await connect({
      createServer: () => createServer(folder),
      args: [folder],
      capabilities: { elicitation: { form: {}, url: {} } },
    });
    t.after(() => client.close());
    t.after(() => rmSync(folder, { recursive: true, force: true }));
    // From here on, the client checks each result against its tool's outputSchema.
    await client.listTools();

    for (const [
      at,
      { tool, arguments: args = {}, answer, expect, why = "" },
    ] of examples.entries()) {
      await t.test(`${at + 1}. ${tool} ${why}`, async () => {
        client.setRequestHandler("elicitation/create", () =>
          answer ? { action: "accept", content: answer } : { action: "decline" },
        );
        const result = await client.callTool({
          name: tool,
          arguments: replaced(args, ["{data}"], folder),
        });
        const spellings = [
          folder,
          JSON.stringify(folder).slice(1, -1),
          encodeURI(folder.replaceAll("\\", "/")),
        ];
        check(replaced(result, spellings, "{data}"), expect);
      });
    }
  });
}

function readExamples(): Example[] {
  // A TextDecoder drops the byte order mark that some editors write.
  const text = new TextDecoder().decode(readFileSync(new URL("examples.json", import.meta.url)));
  const errors: ParseError[] = [];
  const found = parse(text, errors, { allowTrailingComma: true });
  const line = text.slice(0, errors[0]?.offset).split("\n").length;
  assert.equal(errors.length, 0, `examples.json is not JSON, in line ${line}.`);
  assert.ok(found.length > 0, "examples.json has no example.");
  return found;
}

function check(
  { content, isError = false, structuredContent }: CallToolResult,
  expect: Example["expect"],
) {
  const { text = [], without = [], error = [], structured, ...unknown } = expect;
  assert.deepEqual(Object.keys(unknown), [], '"expect" has an unknown field.');
  const said = content
    .flatMap((block) => {
      const fields: Record<string, unknown> = {
        ...block,
        ...(block.type === "resource" && block.resource),
      };
      return [fields.text, fields.uri, fields.name, fields.mimeType].filter(Boolean);
    })
    .join("\n");

  assert.equal(isError, error.length > 0, `isError is ${isError}, with: ${said}`);
  for (const part of [text, error].flat())
    assert.ok(said.includes(part), `"${part}" is not in: ${said}`);
  for (const part of [without].flat()) assert.ok(!said.includes(part), `"${part}" is in: ${said}`);
  if (structured === undefined) return;
  // In 2025-11-25 structured content must be an object, so the SDK puts any other value under "result".
  const isWrapped = isObject(structuredContent) && !isObject(structured);
  assert.deepEqual(
    partOf(isWrapped ? structuredContent.result : structuredContent, structured),
    structured,
  );
}

/** The value without the keys that the example does not name. */
function partOf(value: unknown, wanted: unknown): unknown {
  if (Array.isArray(value) && Array.isArray(wanted))
    return value.map((it, at) => partOf(it, wanted[at]));
  if (!isObject(value) || !isObject(wanted)) return value;
  return Object.fromEntries(
    Object.keys(wanted).map((key) => [key, partOf(value[key], wanted[key])]),
  );
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A copy in whose strings each of `olds` is replaced. */
function replaced<Value>(value: Value, olds: string[], replacement: string): Value {
  return JSON.parse(JSON.stringify(value), (_key, it) =>
    typeof it === "string"
      ? olds.reduce((text, old) => text.replaceAll(old, () => replacement), it)
      : it,
  );
}
