// Given: `node mcplab run long-calls` lets your client talk to your server, and shows the wire.

import { setTimeout as sleep } from "node:timers/promises";
import { Server } from "../02-server/server.ts";
import { Client } from "../03-client/client.ts";
import { MemoryTransport } from "../03-client/memory.ts";
import { serve } from "../03-client/serve.ts";
import { protectStdout, serveStdio } from "../04-stdio/stdio-server.ts";
import { withCompletion } from "./completion.ts";
import { log } from "./logging.ts";
import { acceptLongCalls, complete, longCallLink, setLogLevel, subscribe } from "./long-calls.ts";
import { withPages } from "./pages.ts";
import { progressReporter } from "./progress.ts";
import { withUpdates } from "./resource-updates.ts";

const TEAS = ["assam", "oolong", "sencha"];

const server = new Server({
  info: { name: "tea-room", version: "1.0.0" },
  capabilities: { tools: {}, resources: {}, prompts: {} },
});
const service = withUpdates(
  withCompletion(withPages(server, 2), ({ ref, argument }) => {
    if (ref.type !== "ref/prompt" || ref.name !== "order") return undefined;
    return TEAS.filter((tea) => tea.startsWith(argument.value));
  }),
);

for (const name of TEAS) {
  server.resources.add({ uri: `tea://${name}`, name }, (uri) => ({
    contents: [{ uri, text: name }],
  }));
}
server.prompts.add({ name: "order", arguments: [{ name: "tea", required: true }] }, ({ tea }) => ({
  messages: [{ role: "user", content: { type: "text", text: `Brew me some ${tea}.` } }],
}));
server.tools.add({ name: "brew", inputSchema: { type: "object" } }, async (_args, context) => {
  const report = progressReporter(context);
  log(context, "debug", "The kettle is on");
  for (let progress = 0; progress < 3; progress++) {
    report({ progress, total: 3 });
    await sleep(200, undefined, { signal: context.signal });
  }
  service.resourceUpdated("tea://oolong");
  return { content: [{ type: "text", text: "Your tea is ready." }] };
});

// `node mcplab call long-calls` starts it this way, so that you can be the client.
if (process.argv.includes("--stdio")) {
  protectStdout();
  await serveStdio(acceptLongCalls(service));
}

const [near, far] = MemoryTransport.pair();
near.tap = (text) => console.log("→", text);
far.tap = (text) => console.log("←", text);
serve(acceptLongCalls(service), far);
const info = { name: "demo", version: "1.0.0" };
const client = new Client(longCallLink(near), { info, capabilities: {} });
await client.initialize();

console.log("\nOne list, two pages");
await client.link.request("resources/list");

console.log("\nA person has typed an o");
await complete(client, {
  ref: { type: "ref/prompt", name: "order" },
  argument: { name: "tea", value: "o" },
});

console.log(
  "\nA call of 600 ms is not stopped by its time-out of 400 ms, because it reports progress",
);
await setLogLevel(client, "debug");
await subscribe(client, "tea://oolong");
await client.callTool("brew", {}, { timeoutMs: 400, onProgress: () => {} });

console.log("\nThe same call, with no progress asked for");
await client.callTool("brew", {}, { timeoutMs: 400 }).catch((error) => console.log(String(error)));
await client.close();
