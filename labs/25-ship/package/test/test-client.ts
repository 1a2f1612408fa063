import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import type { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Revision } from "./test-suite.ts";

export async function connect(createServer: () => McpServer, revision: Revision): Promise<Client> {
  // TODO 1: Return a client that is connected to a server from `createServer`, in memory.
  // The two speak `revision`, and use no socket and no process. Each call makes its own connection.
  // `InMemoryTransport.createLinkedPair()` gives two joined transports. `new Client(info, options)`
  // speaks 2025-11-25, unless its option `versionNegotiation` has a `mode` such as
  // `{ pin: "2026-07-28" }`. Lab 05 showed what lets one server speak both revisions.
  throw new Error("TODO 1");
}
