import { expect, test } from "vitest";
import { initializeParams, modernMeta } from "../../grader/engine/converse/wire.ts";
import { Judge } from "../../grader/engine/wire/judge.ts";
import { WIRE_RULES } from "../../grader/engine/wire/rules.ts";

const hear = (message) => ["heard", JSON.stringify({ jsonrpc: "2.0", ...message })];
const say = (message) => ["said", JSON.stringify({ jsonrpc: "2.0", ...message })];
const error = { code: -32601, message: "No" };
const modern = (method) => hear({ id: 1, method, params: { _meta: modernMeta() } });
const serverInfo = { name: "s", version: "1" };
const handshake = [
  hear({ id: 0, method: "initialize", params: initializeParams() }),
  say({
    id: 0,
    result: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo },
  }),
];
const listing = (tool) => [
  hear({ id: 1, method: "tools/list" }),
  say({ id: 1, result: { tools: [{ name: "t", inputSchema: { type: "object" }, ...tool }] } }),
];
const call = hear({
  id: 2,
  method: "tools/call",
  params: { name: "t", _meta: { progressToken: 0 } },
});
const progress = (progressToken) =>
  say({ method: "notifications/progress", params: { progressToken, progress: 1 } });

const onSubscription = (method) =>
  say({
    method,
    params: { notifications: {}, _meta: { "io.modelcontextprotocol/subscriptionId": 1 } },
  });

// In each conversation the last message, and only that, breaks the rule.
const BREACHES = {
  "not-a-message": [["said", "Listening..."]],
  envelope: [say({ jsonrpc: "1.0", method: "ping", id: 1 })],
  "request-id": [say({ id: null, method: "ping" })],
  "id-reuse": [
    say({ id: 1, method: "ping" }),
    hear({ id: 1, result: {} }),
    say({ id: 1, method: "ping" }),
  ],
  "notification-id": [say({ id: 1, method: "notifications/initialized" })],
  "reply-to-notification": [
    ["heard", "{"],
    say({ id: null, error }),
    hear({ method: "a" }),
    say({ error }),
  ],
  "response-id": [hear({ id: "1", method: "ping" }), say({ id: 1, result: {} })],
  "response-shape": [hear({ id: 1, method: "ping" }), say({ id: 1, result: {}, error })],
  "error-shape": [hear({ id: 1, method: "ping" }), say({ id: 1, error: "No" })],
  "params-shape": [say({ method: "notifications/message", params: { level: "loud", data: 1 } })],
  "result-shape": [call, say({ id: 2, result: {} })],
  "undeclared-capability": [...handshake, say({ method: "notifications/tools/list_changed" })],
  "structured-output": [
    ...listing({ outputSchema: { type: "object" } }),
    call,
    say({ id: 2, result: { content: [] } }),
  ],
  "progress-token": [call, progress(0), say({ id: 2, result: { content: [] } }), progress(0)],
  "progress-rises": [call, progress(0), progress(0)],
  "tool-name": listing({ name: "has space" }),
  "request-meta": [
    say({ id: 1, method: "a", params: { _meta: { "io.modelcontextprotocol/clientInfo": {} } } }),
  ],
  "result-type": [modern("tools/call"), say({ id: 1, result: { content: [] } })],
  "cache-fields": [
    modern("tools/list"),
    say({ id: 1, result: { resultType: "complete", tools: [] } }),
  ],
  "retired-code": [modern("resources/read"), say({ id: 1, error: { ...error, code: -32002 } })],
  "server-request": [modern("tools/call"), say({ id: 1, method: "roots/list" })],
  "subscription-id": [
    modern("subscriptions/listen"),
    say({ method: "notifications/tools/list_changed" }),
  ],
  "subscription-order": [
    modern("subscriptions/listen"),
    onSubscription("notifications/tools/list_changed"),
  ],
  "subscription-filter": [
    modern("subscriptions/listen"),
    onSubscription("notifications/subscriptions/acknowledged"),
    onSubscription("notifications/tools/list_changed"),
  ],
  "log-unasked": [
    modern("tools/call"),
    say({ method: "notifications/message", params: { level: "info", data: 1 } }),
  ],
  "input-required": [
    modern("tools/call"),
    say({
      id: 1,
      result: { resultType: "input_required", inputRequests: { a: { method: "roots/list" } } },
    }),
  ],
  "meta-key": [
    say({ method: "a", params: { _meta: { "com.example/a-b": 1, traceparent: 1 } } }),
    say({ method: "a", params: { _meta: { "has space": 1 } } }),
  ],
};

test.each(Object.keys(WIRE_RULES))("the wire rule %s catches its violation", (rule) => {
  const judge = new Judge(rule === "request-meta" ? "client" : "server");
  const found = BREACHES[rule].map(([verb, text]) =>
    (judge[verb](text) ?? []).map((it) => it.rule),
  );
  expect(found.flat()).toEqual([rule]);
  expect(found.at(-1)).toEqual([rule]);
});

test.each([
  [
    "logging",
    [...handshake, say({ method: "notifications/message", params: { level: "info", data: 1 } })],
  ],
  ["title should be left out if it has no value", listing({ title: null })],
  ["outputSchema.type", listing({ outputSchema: { type: "array" } })],
  ["annotations.readOnlyHint", listing({ annotations: { readOnlyHint: "yes" } })],
  [
    "capabilities.tools",
    [
      handshake[0],
      say({ id: 0, result: { protocolVersion: "", capabilities: { tools: true }, serverInfo } }),
    ],
  ],
])("a violation about %s is named", (name, conversation) => {
  const judge = new Judge("server");
  const found = conversation.flatMap(([verb, text]) => judge[verb](text) ?? []);
  expect(found).toMatchObject([{ message: expect.stringContaining(name) }]);
});
