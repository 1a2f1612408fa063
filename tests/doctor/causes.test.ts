// Faults whose symptom alone would mislead.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { examine } from "../../grader/workbench/doctor/examine.ts";
import { serveHttp } from "./http-server.js";
import { CALLS } from "./mistakes.ts";
import { OPTIONS } from "./support.ts";

const OPENED = {
  protocolVersion: "2025-11-25",
  capabilities: {},
  serverInfo: { name: "s", version: "1" },
};
const only = (rule, words) => [{ rule, message: expect.stringContaining(words) }];
const run = (script, options = OPTIONS) =>
  examine({ command: process.execPath, args: ["-e", script] }, options);

test.each([
  ["", "symlink"],
  ["console.error('Usage: s <folder>'); process.exitCode = 1", "argument is missing"],
  ["console.error('API_KEY is not set'); process.exitCode = 1", "environment variable"],
  ["require('./no-such-file')", "module or file is missing"],
])("a server that exits on %j", async (script, words) => {
  expect((await run(script)).findings).toMatchObject(only("no-opening", words));
});

test("a server that drops early messages", async () => {
  const script = `let seen = 0;
    require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
      if (++seen > 2) console.log(JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(line).id, result: ${JSON.stringify(OPENED)} }));
    });`;
  const { findings } = await run(script, { ...OPTIONS, timeout: 700 });
  expect(findings).toMatchObject(only("no-opening", "drops what arrives"));
});

test("an endpoint at another path", async () => {
  const { url, close, sessions } = await serveHttp(["legacy-only"]);
  const target = { url: url.replace("/mcp", "/sse"), headers: {} };
  const { findings } = await examine(target, OPTIONS).finally(close);
  expect(findings).toMatchObject(only("no-opening", 'at the path "/mcp"'));
  expect(sessions.size).toBe(0);
});

test.each([
  ["Output validation error: no structured content", "output-schema-unfulfilled"],
  ["Cannot read properties of undefined", "tool-defect"],
  ["No such city", undefined],
])("isError with %j", async (text, rule) => {
  const result = { isError: true, content: [{ type: "text", text }] };
  const { url, close } = await serveHttp(["legacy-only"], (reply, method) =>
    method === "tools/call" && reply.result ? { ...reply, result } : reply,
  );
  const { findings } = await examine({ url, headers: {} }, { ...OPTIONS, calls: CALLS }).finally(
    close,
  );
  expect([...new Set(findings.map((it) => it.rule))]).toEqual(rule ? [rule] : []);
});

test.each([
  ["transport", "a second one's initialize"],
  ["used transport", "A new client's"],
  ["server object", "held a GET stream open"],
])("one %s for all clients", async (shared, words) => {
  let isTaken = shared === "used transport";
  const server = createServer(async (request, response) => {
    if (request.method === "GET") {
      isTaken = true;
      return response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    }
    const { id, method } = JSON.parse(await text(request));
    const send = (status, body) =>
      response
        .writeHead(status, { "content-type": "application/json" })
        .end(JSON.stringify({ jsonrpc: "2.0", id, ...body }));
    if (id === undefined) return response.writeHead(202).end();
    if (method === "server/discover")
      return send(400, { error: { code: -32601, message: "Unknown" } });
    if (isTaken && (method === "initialize" || shared === "server object"))
      return send(400, { error: { code: -32600, message: "Server already initialized" } });
    isTaken ||= shared === "transport";
    send(200, { result: method === "initialize" ? OPENED : {} });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const target = { url: `http://127.0.0.1:${server.address().port}/mcp`, headers: {} };
  const { findings } = await examine(target, OPTIONS).finally(() =>
    server.close().closeAllConnections(),
  );
  expect(findings).toMatchObject(only("shared-between-clients", words));
});
