import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { Conversation } from "../../grader/engine/converse/conversation.ts";
import { Failure } from "../../grader/engine/converse/failure.ts";
import { networkFetch } from "../../grader/engine/converse/fetch.ts";
import { mirroredHeaders } from "../../grader/engine/converse/headers.ts";
import { HttpClient } from "../../grader/engine/converse/http-client.ts";
import { Random } from "../../grader/engine/converse/random.ts";
import { modernMeta } from "../../grader/engine/converse/wire.ts";

const JSON_HEAD = { "content-type": "application/json" };
const STREAM_HEAD = { "content-type": "text/event-stream" };
const WELCOME = {
  protocolVersion: "2025-06-18",
  capabilities: {},
  serverInfo: { name: "a", version: "1" },
};
const answer = ({ id }, result = {}) => JSON.stringify({ jsonrpc: "2.0", id, result });

async function connect(respond) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const message = JSON.parse((await text(request)) || "{}");
    requests.push({ method: request.method, headers: request.headers, message });
    respond(message, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const network = networkFetch();
  onTestFinished(() => {
    network.close();
    server.close();
  });
  const conversation = new Conversation(new Random(1, "http"));
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  const recorded = () => conversation.transcript.entries.map((entry) => entry.text).join("\n");
  return {
    client: new HttpClient(conversation, url, network.fetch),
    conversation,
    requests,
    recorded,
  };
}

test("later requests carry the session and the version that the server chose", async () => {
  const { client, requests, conversation } = await connect((message, response) => {
    if (message.id === undefined) return response.writeHead(202).end();
    response.writeHead(200, { ...JSON_HEAD, "Mcp-Session-Id": "s1" });
    response.end(answer(message, message.method === "initialize" ? WELCOME : {}));
  });
  expect(await client.open()).toEqual(WELCOME);
  expect(await client.wire.result("ping")).toEqual({});
  await client.request("ping", {}, { "MCP-Session-ID": undefined, host: "other.test" });
  await client.initialize();
  const sent = requests.map(({ message, headers }) => [
    message.method,
    headers["mcp-session-id"],
    headers["mcp-protocol-version"],
  ]);
  expect(sent).toEqual([
    ["initialize", undefined, undefined],
    ["notifications/initialized", "s1", "2025-06-18"],
    ["ping", "s1", "2025-06-18"],
    ["ping", undefined, "2025-06-18"],
    ["initialize", undefined, undefined],
  ]);
  expect(requests[3].headers.host).toBe("other.test");
  expect(conversation.violations).toEqual([]);
});

test("a modern request repeats its version, method and name, and hides secrets", async () => {
  const { client, requests, recorded } = await connect((message, response) =>
    response.writeHead(200, JSON_HEAD).end(answer(message)),
  );
  client.wire.meta = modernMeta();
  client.secretHeaders = { "X-Key": "hush" };
  await client.request("prompts/get", { name: "café" }, { accept: undefined });
  expect(requests[0].message.params._meta).toEqual(modernMeta());
  expect(requests[0].headers).toMatchObject({
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": "prompts/get",
    "mcp-name": "=?base64?Y2Fmw6k=?=",
    "x-key": "hush",
  });
  expect(requests[0].headers.accept).toBeUndefined();
  expect(recorded()).toContain("mcp-method: prompts/get");
  expect(recorded()).not.toContain("hush");

  const other = await connect((_message, response) => response.end());
  await client.send("GET", { path: other.client.url });
  expect(other.requests[0].headers["x-key"]).toBeUndefined();
});

test.each([
  ["resources/read", { uri: "notes://a", name: "b" }, "notes://a"],
  ["tasks/get", { taskId: "t1" }, "t1"],
  ["tools/list", { name: "b" }, undefined],
])("the Mcp-Name of %s", (method, params, name) => {
  expect(mirroredHeaders({ method, params })["mcp-name"]).toBe(name);
});

test("events are read while the stream is open, and judged", async () => {
  const { client, conversation } = await connect((_message, response) =>
    response.writeHead(200, STREAM_HEAD).write(`id: 7\ndata:\n\ndata: ${answer({ id: "x" })}\n\n`),
  );
  const reply = await client.post(client.compose("ping"));
  expect(await reply.next("an event")).toMatchObject({ id: "x" });
  expect(reply.lastEventId).toBe("7");
  expect(conversation.violations.map(({ rule }) => rule)).toEqual(["response-id"]);
});

test("a refusal without an id is recorded, breaks no rule, and fails the request", async () => {
  const refusal = { jsonrpc: "2.0", id: null, error: { code: -32000, message: "No session" } };
  const { client, conversation, recorded } = await connect((_message, response) =>
    response.writeHead(400, JSON_HEAD).end(JSON.stringify(refusal)),
  );
  const failure = await client.request("ping").catch((error) => error);
  expect(failure).toBeInstanceOf(Failure);
  expect(failure.message).toBe("The reply to ping has the status 400, and no response to it.");
  expect(client.replies[0].refusal).toEqual(refusal);
  expect(recorded()).toContain("No session");
  expect(conversation.violations).toEqual([]);
});
