// Given: `node mcplab run client` prints a whole conversation between your client and your server.

import type { RpcError } from "../01-json-rpc/messages.ts";
import { notebook } from "../02-server/notebook.ts";
import { classicPolicy } from "../02-server/policy.ts";
import type { Server } from "../02-server/server.ts";
import { Session } from "../02-server/session.ts";
import { Client } from "./client.ts";
import { MemoryTransport } from "./memory.ts";
import { Peer } from "./peer.ts";
import { serve } from "./serve.ts";

const heading = (text: string) => console.log(`\n# ${text}`);
const showRefusal = ({ code, message }: RpcError) => console.log(`  rejected: ${code} ${message}`);

async function connect(server: Server): Promise<Client> {
  const [near, far] = MemoryTransport.pair();
  near.tap = (text) => console.log("→", text);
  far.tap = (text) => console.log("←", text);
  serve((send) => new Session(server, send), far);
  const identity = { info: { name: "demo", version: "1.0.0" }, capabilities: {} };
  const client = new Client(new Peer(near), identity);
  await client.initialize();
  return client;
}

heading("The handshake");
const server = notebook();
const client = await connect(server);

heading("The tools, asked for twice and fetched once");
await client.listTools();
await client.listTools();

heading("A call");
await client.callTool("save_note", { title: "milk", text: "Buy some." });

heading("A denied call under the spec policy: the tool seems not to exist");
await client.callTool("erase_notes").catch(showRefusal);

heading("A tool is added at run time, so the cache is stale");
server.tools.add({ name: "tell_time", inputSchema: { type: "object" } }, () => ({
  content: [{ type: "text", text: new Date().toISOString() }],
}));
await new Promise(setImmediate);
await client.listTools();
await client.close();

heading("The same denied call, on a server with the classic policy");
const second = await connect(notebook({ policy: classicPolicy() }));
await second.callTool("erase_notes").catch(showRefusal);
await second.close();
