// Given: `node mcplab run server` plays a short conversation with your server.

import { notification, request } from "../01-json-rpc/jsonrpc.ts";
import type { Message } from "../01-json-rpc/messages.ts";
import { demoPolicy, notebook } from "./notebook.ts";
import { LATEST_VERSION } from "./protocol.ts";
import { Session } from "./session.ts";

const show = (arrow: string, message: Message) => console.log(arrow, JSON.stringify(message));
const policy = demoPolicy();
const server = notebook({ policy });
const session = new Session(server, (message) => show("←", message));
const clientInfo = { name: "demo", version: "1.0.0" };

async function play(...messages: Message[]): Promise<void> {
  for (const message of messages) {
    show("→", message);
    const response = await session.handle(message);
    if (response) show("←", response);
    console.log();
  }
}

console.log("Part A: the handshake and tools\n");
await play(
  request(1, "initialize", { protocolVersion: LATEST_VERSION, capabilities: {}, clientInfo }),
  notification("notifications/initialized"),
  request(2, "tools/list"),
  request(3, "tools/call", { name: "save_note", arguments: { title: "milk", text: "Buy some." } }),
  request(4, "tools/call", { name: "save_note", arguments: { title: "milk" } }),
  request(5, "tools/call", { name: "erase_notes" }),
);
console.log("The application removes a tool.");
server.tools.remove("save_note");

// Only the policy of part B hides tools.
if (policy.deniedTool === "hide") {
  console.log("\nPart B: resources and prompts\n");
  await play(
    request(6, "resources/read", { uri: "notes://milk" }),
    request(7, "prompts/get", { name: "tidy", arguments: { title: "milk" } }),
  );
} else {
  console.log("\nThat was part A. The demo continues when you have written part B.");
}
