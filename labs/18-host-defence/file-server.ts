// Given: a server that shares one folder. Your `confine` is all that keeps it there.

import { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Disk } from "./disk.ts";
import { confine } from "./guard-paths.ts";

export function createFileServer(disk: Disk, root: string): McpServer {
  const server = new McpServer({ name: "files", version: "1.0.0" });
  const path = z.string().describe("A path inside the shared folder");
  server.registerTool(
    "read_file",
    {
      description: "Returns the text of a file.",
      inputSchema: z.object({ path }),
      annotations: { readOnlyHint: true },
    },
    async (args) => {
      const text = await disk.read(await confine(disk, root, args.path));
      return { content: [{ type: "text", text }] };
    },
  );
  server.registerTool(
    "write_file",
    {
      description: "Creates or replaces a file.",
      inputSchema: z.object({ path, text: z.string().describe("The file's whole new text") }),
    },
    async (args) => {
      await disk.write(await confine(disk, root, args.path), args.text);
      return { content: [{ type: "text", text: `Wrote ${args.path}.` }] };
    },
  );
  return server;
}
