// A personal knowledge base, on its first day: it can only repeat what it is told.
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

function createServer(): McpServer {
  // #region TODO 1: Return a `new McpServer({ name, version })` named "pkb", with one tool.
  // `server.registerTool(name, { description, inputSchema }, handler)` adds a tool. This one is
  // named "echo", takes a required string `message`, and has the function `echo` as its handler.
  // The description is yours to word: a model reads it to decide when to use the tool.
  const server = new McpServer({ name: "pkb", version: "1.0.0" });
  server.registerTool(
    "echo",
    {
      description: "Repeats a message word for word. Use it to test the connection to pkb.",
      inputSchema: z.object({ message: z.string().describe("The text to repeat") }),
    },
    echo,
  );
  return server;
  // #endregion
}

/** By the time this runs, the SDK has checked the arguments against the input schema. */
function echo({ message }: { message: string }): CallToolResult {
  // #region TODO 2: Return the message, unchanged, as the one text block in `content`.
  // To log, use `console.error`. `console.log` writes to stdout, and stdout is the wire.
  return { content: [{ type: "text", text: message }] };
  // #endregion
}

export function servePkb(): void {
  // #region TODO 1: Hand `createServer` itself, uncalled, to `serveStdio`.
  // The SDK calls it once the first message shows which era of the protocol the client speaks.
  serveStdio(createServer);
  // #endregion
}
