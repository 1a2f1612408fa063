// The 2.x SDK's server, set up as its documentation advises.

import { createServer } from "node:http";
import {
  localhostHostValidation,
  localhostOriginValidation,
  toNodeHandler,
} from "@modelcontextprotocol/node";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { listen } from "../../../solutions/13-http/http-server.ts";
import { ORDER_SCHEMA, order } from "./order.ts";

// Compiled once: over HTTP, the SDK calls the factory for every request.
const inputSchema = fromJsonSchema<Record<string, unknown>>(ORDER_SCHEMA);

function factory(): McpServer {
  const server = new McpServer({ name: "sdk", version: "1" });
  server.registerTool("order", { inputSchema }, order);
  return server;
}

if (process.argv[2] === "stdio") {
  serveStdio(factory);
} else {
  const handle = toNodeHandler(createMcpHandler(factory));
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const http = createServer((request, response) => {
    if (guards.every((guard) => guard(request, response))) void handle(request, response);
  });
  console.log((await listen(http)).url);
}
