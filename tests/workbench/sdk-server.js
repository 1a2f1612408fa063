// A server of both eras on the official SDK. As a program it serves on stdio.

import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

export const SDK_SERVER = fileURLToPath(import.meta.url);

const said = (text) => ({ content: [{ type: "text", text }] });
const requestedSchema = {
  type: "object",
  properties: {
    seats: { type: "integer" },
    meal: {
      type: "string",
      oneOf: [
        { const: "fish", title: "Fish" },
        { const: "rice", title: "Rice" },
      ],
    },
    window: { type: "boolean", default: true },
  },
  required: ["seats"],
};

function build(onCancel) {
  const server = new McpServer({ name: "sample", version: "1.0.0" });
  const tool = (name, shape, run) =>
    server.registerTool(name, { inputSchema: z.object(shape) }, run);
  tool("echo", { message: z.string() }, ({ message }) => said(message));
  tool(
    "repeat",
    { word: z.string(), times: z.int(), tags: z.array(z.string()).optional() },
    (given) => said(JSON.stringify(given)),
  );
  tool("fail", {}, () => ({ ...said("No luck."), isError: true }));
  tool("work", { steps: z.int(), pause: z.int() }, async ({ steps, pause }, { mcpReq }) => {
    mcpReq.signal.addEventListener("abort", onCancel);
    for (let progress = 1; progress <= steps; progress++) {
      const params = { progressToken: mcpReq._meta.progressToken, progress, total: steps };
      await mcpReq.notify({ method: "notifications/progress", params });
      await sleep(pause, undefined, { signal: mcpReq.signal });
    }
    return said("Done.");
  });
  tool("book", {}, (_given, { mcpReq }) => {
    if (mcpReq.inputResponses?.trip) return said(JSON.stringify(mcpReq.inputResponses.trip));
    const trip = inputRequired.elicit({ message: "How will you travel?", requestedSchema });
    return inputRequired({ inputRequests: { trip } });
  });
  server.registerResource("plan", "note://plan", {}, ({ href }) => ({
    contents: [{ uri: href, text: "The plan." }],
  }));
  server.registerPrompt("greet", { argsSchema: z.object({ who: z.string() }) }, ({ who }) => ({
    messages: [{ role: "user", content: { type: "text", text: `Greet ${who}.` } }],
  }));
  return server;
}

export async function serveSdkOverHttp(onCancel = () => {}) {
  const http = createServer(toNodeHandler(createMcpHandler(() => build(onCancel))));
  await once(http.listen(0, "127.0.0.1"), "listening");
  const close = () => http.close().closeAllConnections();
  return { url: `http://127.0.0.1:${http.address().port}/mcp`, close };
}

if (process.argv[1] === SDK_SERVER)
  serveStdio(() => build(() => console.error("work was cancelled")));
