// Given: `node mcplab run server` plays a short conversation with your server.

import { notification, request } from "../01-json-rpc/jsonrpc.ts";
import type { Message } from "../01-json-rpc/messages.ts";
import { notebook } from "./notebook.ts";
import { LATEST_VERSION } from "./protocol.ts";
import { Session } from "./session.ts";

const show = (arrow: string, message: Message) => console.log(arrow, JSON.stringify(message));
const session = new Session(notebook(), (message) => show("←", message));
const clientInfo = { name: "demo", version: "1.0.0" };

for (const message of [
  request(1, "initialize", { protocolVersion: LATEST_VERSION, capabilities: {}, clientInfo }),
  notification("notifications/initialized"),
  request(2, "tools/list"),
  request(3, "tools/call", { name: "save_note", arguments: { title: "milk", text: "Buy some." } }),
  request(4, "tools/call", { name: "save_note", arguments: { title: "milk" } }),
  request(5, "tools/call", { name: "erase_notes" }),
  request(6, "resources/read", { uri: "notes://milk" }),
  request(7, "prompts/get", { name: "tidy", arguments: { title: "milk" } }),
]) {
  show("→", message);
  const response = await session.handle(message);
  if (response) show("←", response);
  console.log();
}
