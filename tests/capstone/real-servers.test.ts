// The reference client against three servers that the MCP project publishes.

import { realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import type { ToolResult } from "../../solutions/02-server/protocol.ts";
import type { Offers } from "../../solutions/12-ask-the-client/offers.ts";
import { Roots } from "../../solutions/12-ask-the-client/roots.ts";
import { connectStdio } from "../../solutions/20-capstone/capstone-client.ts";
import { tree } from "../support/files.ts";
import { scratch } from "../support/mcplab.ts";
import { publishedServer } from "../support/servers.ts";

async function start(name: string, { args = [] as string[], env = {}, offers = {} as Offers }) {
  const client = await connectStdio(
    { ...publishedServer(name, ...args), env },
    { info: { name: "mcplab-test", version: "1" }, offers },
  );
  onTestFinished(() => client.close());
  const names = (await client.listTools()).map((tool) => tool.name);
  return { client, names };
}

function textOf({ content }: ToolResult) {
  return content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
}

test("server-everything: tools, progress, sampling and roots", async () => {
  const root = { uri: pathToFileURL(tmpdir()).href, name: "scratch-root" };
  const { client, names } = await start("everything", {
    offers: {
      roots: new Roots([root]),
      sampler: {
        approve: () => true,
        model: () => ({
          role: "assistant",
          content: { type: "text", text: "seven herons" },
          model: "m",
        }),
      },
    },
  });
  expect(names).toEqual(expect.arrayContaining(["echo", "get-sum"]));
  expect(textOf(await client.callTool("echo", { message: "héllo ✓" }))).toContain("héllo ✓");
  expect(textOf(await client.callTool("get-sum", { a: 19, b: 23 }))).toContain("42");
  expect(textOf(await client.callTool("get-roots-list"))).toContain("scratch-root");
  const sampled = await client.callTool("trigger-sampling-request", { prompt: "Count birds" });
  expect(textOf(sampled)).toContain("seven herons");

  const reports: number[] = [];
  await client.callTool(
    "trigger-long-running-operation",
    { duration: 0.02, steps: 2 },
    { onProgress: ({ progress }) => reports.push(progress) },
  );
  expect(reports).toEqual([1, 2]);
});

test("server-memory: what is stored can be found", async () => {
  const env = { MEMORY_FILE_PATH: join(scratch(), "memory.jsonl") };
  const { client, names } = await start("memory", { env });
  expect(names).toEqual(expect.arrayContaining(["create_entities", "search_nodes"]));

  const entities = [{ name: "Ada", entityType: "person", observations: ["likes engines"] }];
  await client.callTool("create_entities", { entities });
  const found = await client.callTool("search_nodes", { query: "engines" });
  expect(found.structuredContent).toMatchObject({ entities });
});

test("server-filesystem: a file is read, and a missing one is a tool error", async () => {
  const folder = await realpath(tree({ "note.txt": "first line\nsecond line" }));
  const { client, names } = await start("filesystem", { args: [folder] });
  expect(names).toEqual(expect.arrayContaining(["read_text_file", "list_directory"]));

  const read = (name: string) => client.callTool("read_text_file", { path: join(folder, name) });
  expect(textOf(await read("note.txt"))).toBe("first line\nsecond line");
  expect((await read("absent.txt")).isError).toBe(true);
});
