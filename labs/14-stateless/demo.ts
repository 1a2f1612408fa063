// Given: `node mcplab run stateless` lets your client meet two of your servers, one of each era.

import { notebook } from "../02-server/notebook.ts";
import type { Accept } from "../02-server/seams.ts";
import { MemoryTransport } from "../03-client/memory.ts";
import { serve } from "../03-client/serve.ts";
import { protectStdout, serveStdio } from "../04-stdio/stdio-server.ts";
import { acceptSessions } from "../11-long-calls/long-calls.ts";
import { DualEraClient } from "./dual-era-client.ts";
import { acceptBothEras } from "./dual-era-server.ts";
import { follow } from "./follow.ts";

const identity = { info: { name: "demo", version: "1.0.0" }, capabilities: {} };
const step = (title: string) => console.log(`\n# ${title}`);

function clientOf(accept: Accept): DualEraClient {
  const [near, far] = MemoryTransport.pair();
  // The prefix is on every key, and would hide the rest.
  const show = (arrow: string) => (text: string) =>
    console.log(arrow, text.replaceAll("io.modelcontextprotocol/", "…/"));
  near.tap = show("→");
  far.tap = show("←");
  serve(accept, far);
  return new DualEraClient(near, identity);
}

// `node mcplab call stateless` starts it this way, so that you can be the client.
if (process.argv.includes("--stdio")) {
  protectStdout();
  await serveStdio(acceptBothEras(notebook()));
}

const server = notebook();
const client = clientOf(acceptBothEras(server, { "tools/list": { ttlMs: 60_000 } }));
step("A modern server answers the probe, and no handshake follows");
await client.initialize();
step("Two listTools, one request: the result is fresh for a minute");
await client.listTools();
await client.listTools();
step("A subscriber is notified of a change, which makes the cached list stale");
await new Promise((heard, failed) => {
  follow(client.link, { toolsListChanged: true }, heard).then(
    () => server.tools.remove("save_note"),
    failed,
  );
});
await client.listTools();

const fallback = clientOf(acceptSessions(notebook()));
step("A legacy server refuses the probe, so the same client sends initialize");
await fallback.initialize();
await Promise.all([client.close(), fallback.close()]);
