import fc from "fast-check";
import { expect, test } from "vitest";
import { Conversation } from "../grader/engine/converse/conversation.ts";
import { Random } from "../grader/engine/converse/random.ts";
import { modernMeta, Wire } from "../grader/engine/converse/wire.ts";
import { ScriptedServer } from "../grader/rig/scripted-server.ts";

/** Sends the requests, and gives the responses. It rejects if the server throws. */
async function responsesTo(requests, script) {
  const t = new Conversation(new Random(1, "scripted"));
  t.wire = (role, options) => new Wire(t, role, options);
  const server = new ScriptedServer(t, script);
  const messages = [];
  server.connection.open((text) => messages.push(JSON.parse(text)));
  for (const [id, request] of requests.entries()) {
    server.connection.send(JSON.stringify({ jsonrpc: "2.0", id, ...request }));
    await Promise.race([t.aborted, new Promise(setImmediate)]);
  }
  server.announce();
  return messages.filter(({ id }) => id !== undefined);
}

test("a method named like a key of Object.prototype is unknown", async () => {
  const methods = ["constructor", "valueOf", "__proto__"];
  const requests = methods.map((method) => ({ method, params: { _meta: modernMeta() } }));
  const responses = await responsesTo(requests, { speaks: "modern", on: {} });
  expect(responses.map(({ error }) => error?.code)).toEqual([-32601, -32601, -32601]);
});

test("whatever a client sends, each request of the handshake era gets one response", async () => {
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(null, { toString: null }));
  const known = fc.constantFrom("tools/list", "tools/call", "resources/list", "ping");
  const request = fc.record({
    method: fc.oneof(known, odd.filter(Boolean)),
    params: fc.oneof(odd, fc.record({ cursor: odd })),
  });
  const on = { "tools/call": ({ name }) => ({ content: [], name }) };
  const property = fc.asyncProperty(fc.array(request), async (some) => {
    const requests = [{ method: "initialize" }, ...some];
    const responses = await responsesTo(requests, { speaks: "legacy", tools: [], on });
    expect(responses.map(({ id }) => id)).toEqual([...requests.keys()]);
  });
  await fc.assert(property, { seed: 7, numRuns: 50 });
});
