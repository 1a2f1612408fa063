// Given: a transport that starts lab 06's document server.

import { fileURLToPath } from "node:url";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

export function docServer(): StdioClientTransport {
  const program = fileURLToPath(new URL("../06-doc-server/main.ts", import.meta.url));
  return new StdioClientTransport({
    command: process.execPath,
    args: ["--import", import.meta.resolve("tsx"), program],
  });
}
