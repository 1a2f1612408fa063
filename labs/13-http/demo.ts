// Given: `node mcplab run http` shows your client and your server talking over a real socket.
// With `--http PORT`, the server stays up instead, for curl, the Inspector or a real host.

import { parseArgs } from "node:util";
import { notebook } from "../02-server/notebook.ts";
import { Session } from "../02-server/session.ts";
import { Client } from "../03-client/client.ts";
import { Peer } from "../03-client/peer.ts";
import { HttpTransport } from "./http-client.ts";
import { sessionEndpoint } from "./http-endpoint.ts";
import { createHttpServer, listen } from "./http-server.ts";
import { narrated } from "./narrated.ts";

const { values } = parseArgs({ options: { http: { type: "string" } } });
const service = notebook();
const endpoint = sessionEndpoint((send) => new Session(service, send));
const { url, close } = await listen(
  createHttpServer({ "/mcp": endpoint }),
  Number(values.http ?? 0),
);
console.error(`Serving ${url}`);

if (values.http === undefined) {
  const transport = new HttpTransport(url, { fetch: narrated });
  const info = { name: "demo", version: "1.0.0" };
  const client = new Client(new Peer(transport), { info, capabilities: {} });
  await client.initialize();
  await client.callTool("save_note", { title: "milk", text: "Buy some." });
  await client.readResource("notes://milk");
  await client.close();
  await close();
}
