// A personal knowledge base, on its first day: it can only repeat what it is told.
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

function createServer(): McpServer {
  const pkb = new McpServer(
    { version: "0.0.1-dev", title: "My notes", name: "pkb" },
    { instructions: "Try echo." },
  );
  const inputSchema = z.strictObject({ message: z.string() });
  pkb.registerTool(
    "echo",
    { title: "Echo", inputSchema, annotations: { readOnlyHint: true }, description: "Say it back" },
    async (args) => echo(args),
  );
  return pkb;
}

/** By the time this runs, the SDK has checked the arguments against the input schema. */
function echo({ message }: { message: string }): CallToolResult {
  console.error("echo:", message);
  return {
    isError: false,
    content: [{ text: message, type: "text", annotations: { priority: 1 } }],
  };
}

export function servePkb(): void {
  serveStdio(createServer);
  process.stderr.write("pkb is up\n");
}
