// Given: `node mcplab run json-rpc` shows what your code builds, and how it parses some texts.

import { errorResponse, notification, okResponse, parse, request } from "./jsonrpc.ts";

const show = (label: string, value: unknown) =>
  console.log(label.padEnd(14), JSON.stringify(value));

show("request", request(0, "tools/call", { name: "add", arguments: { a: 2, b: 3 } }));
show("notification", notification("notifications/initialized"));
show("okResponse", okResponse(0, { content: [{ type: "text", text: "5" }] }));
show("errorResponse", errorResponse(0, -32602, "Unknown tool: add"));

for (const text of [
  '{"jsonrpc":"2.0","id":"","method":"ping"}',
  '{"jsonrpc":"2.0","id":null,"method":"ping"}',
  '[{"jsonrpc":"2.0","id":1,"method":"ping"}]',
  '{"jsonrpc":"2.0","id":1,"meth',
]) {
  console.log(`\n${"parse".padEnd(14)} ${text}`);
  const parsed = parse(text);
  show(parsed.ok ? "  accepted" : "  refused", parsed.ok ? parsed.message : parsed.reply);
}
