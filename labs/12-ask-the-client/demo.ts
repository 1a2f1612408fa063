// Given: `node mcplab run ask-the-client` lets your server question your client, and shows the wire.

import { pathToFileURL } from "node:url";
import type { ToolResult } from "../02-server/protocol.ts";
import { Server } from "../02-server/server.ts";
import { MemoryTransport } from "../03-client/memory.ts";
import { serve } from "../03-client/serve.ts";
import { acceptAsking, connectOffering } from "./ask-the-client.ts";
import { confirmed } from "./confirm.ts";
import { LIST_ROOTS, SAMPLE, type SamplingResult } from "./questions.ts";
import { Roots } from "./roots.ts";

const inputSchema = { type: "object" } as const;
const said = (text: string): ToolResult => ({ content: [{ type: "text", text }] });

const server = new Server({
  info: { name: "tidy", version: "1.0.0" },
  capabilities: { tools: {} },
});
server.tools.add(
  { name: "drop_table", inputSchema, annotations: { destructiveHint: true } },
  confirmed(
    ({ table }) => `Drop the table ${table}?`,
    ({ table }) => said(`Dropped ${table}.`),
  ),
);
server.tools.add({ name: "name_project", inputSchema }, async (_args, context) => {
  const { roots } = await context.ask(LIST_ROOTS);
  const text = `Suggest a name for the project in ${JSON.stringify(roots)}`;
  const messages = [{ role: "user", content: { type: "text", text } }];
  const { content } = (await context.ask(SAMPLE, { messages, maxTokens: 20 })) as SamplingResult;
  return { content: [content].flat() };
});

const [near, far] = MemoryTransport.pair();
near.tap = (text) => console.log("→", text);
far.tap = (text) => console.log("←", text);
serve(acceptAsking(server), far);

// These functions play the person, who agrees to drop only scratch tables, and the model.
const client = await connectOffering(
  near,
  { name: "demo", version: "1.0.0" },
  {
    fillForm: ({ message }) =>
      message.includes("scratch")
        ? { action: "accept", content: { confirm: true } }
        : { action: "decline" },
    sampler: {
      approve: () => true,
      model: () => ({
        role: "assistant",
        content: { type: "text", text: "Teapot" },
        model: "stand-in",
      }),
    },
    roots: new Roots([{ uri: pathToFileURL(process.cwd()).href }]),
  },
);

console.log("\nThe person declines");
await client.callTool("drop_table", { table: "users" });

console.log("\nThe person agrees");
await client.callTool("drop_table", { table: "scratch" });

console.log("\nOne call, two questions. Watch the ids of the two sides");
await client.callTool("name_project");
await client.close();
