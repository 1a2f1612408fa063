// The ways in which the tests reach the server. Each test runs over all of them.

import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import { Client, type ClientOptions, InMemoryTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { McpServer } from "@modelcontextprotocol/server";

interface Setup {
  createServer(): McpServer;
  /** For the built program. */
  args?: string[];
  capabilities?: ClientOptions["capabilities"];
}

const INFO = { name: "tests", version: "1.0.0" };
const PROGRAM = fileURLToPath(new URL("../dist/cli.js", import.meta.url));

/** With no process between them, a breakpoint in the server works. */
async function inMemory({ createServer, capabilities }: Setup): Promise<Client> {
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await createServer().connect(serverEnd);
  const client = new Client(INFO, { capabilities });
  await client.connect(clientEnd);
  return client;
}

/** As a host starts it: in another working folder, with few environment variables. */
async function built({ args = [], capabilities }: Setup, mode: "legacy" | { pin: string }) {
  const client = new Client(INFO, { capabilities, versionNegotiation: { mode } });
  const program = { command: process.execPath, args: [PROGRAM, ...args], cwd: tmpdir() };
  await client.connect(new StdioClientTransport(program));
  return client;
}

export const connections: Record<string, (setup: Setup) => Promise<Client>> = {
  "in memory, 2025-11-25": inMemory,
  "built, 2025-11-25": (setup) => built(setup, "legacy"),
  "built, 2026-07-28": (setup) => built(setup, { pin: "2026-07-28" }),
};
