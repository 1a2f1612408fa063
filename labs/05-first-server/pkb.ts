// The start of a personal knowledge base. So far it can only repeat a message.
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

function createServer(): McpServer {
  // TODO 1: Return a server named "pkb" that has one tool, named "echo".
  // The tool takes a required string `message`, and its handler is the function `echo` below. It
  // needs a description in your own words: a model reads that to decide when to use the tool.
  throw new Error("TODO 1");
}

/** By the time this runs, the SDK has checked the arguments against the input schema. */
function echo({ message }: { message: string }): CallToolResult {
  // TODO 2: Return the message, unchanged, as the only content block, of type text.
  // Nothing but MCP messages may be written to stdout, because the client reads them there.
  throw new Error("TODO 2");
}

export function servePkb(): void {
  // TODO 1: Serve clients of both eras on stdio, with `serveStdio`.
  // The SDK learns the era from the first message, and needs a new server for each era that a
  // client tries.
  throw new Error("TODO 1");
}
