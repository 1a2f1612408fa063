// `node mcplab run surface [-- COMMAND...]`: maps a stdio server. By default, your help desk.

import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describeSurface } from "./surface.ts";
import { renderSurface } from "./surface-map.ts";

const helpdesk = fileURLToPath(new URL("serve-helpdesk.ts", import.meta.url));
const [command, ...args] = process.argv.slice(2);
const server = command
  ? { command, args }
  : { command: process.execPath, args: ["--import", import.meta.resolve("tsx"), helpdesk] };

const client = new Client(
  { name: "surface", version: "1.0.0" },
  { versionNegotiation: { mode: "auto", probe: { timeoutMs: 10_000 } } },
);
try {
  await client.connect(new StdioClientTransport(server));
  console.log(`revision: ${client.getNegotiatedProtocolVersion()}`);
  console.log(renderSurface(await describeSurface(client)));
} catch (error) {
  console.error(`Could not map ${command ?? "the help desk"}: ${error}`);
  process.exitCode = 1;
} finally {
  await client.close();
}
