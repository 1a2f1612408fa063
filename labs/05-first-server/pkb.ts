// A personal knowledge base, on its first day: it can only repeat what it is told.
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

function createServer(): McpServer {
  // TODO 1: Return a `new McpServer({ name, version })` named "pkb", with one tool.
  // `server.registerTool(name, { description, inputSchema }, handler)` adds a tool. This one is
  // named "echo", takes a required string `message`, and has the function `echo` as its handler.
  // The description is yours to word: a model reads it to decide when to use the tool.
  throw new Error("TODO 1");
}

/** By the time this runs, the SDK has checked the arguments against the input schema. */
function echo({ message }: { message: string }): CallToolResult {
  // TODO 2: Return the message, unchanged, as the one text block in `content`.
  // To log, use `console.error`. `console.log` writes to stdout, and stdout is the wire.
  throw new Error("TODO 2");
}

export function servePkb(): void {
  // TODO 1: Hand `createServer` itself, uncalled, to `serveStdio`.
  // The SDK calls it once the first message shows which era of the protocol the client speaks.
  throw new Error("TODO 1");
}
