// Lab 14's given code, which no check grades, and properties of its header encoding.

import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { modernMeta } from "../../grader/author.ts";
import { request } from "../../solutions/01-json-rpc/jsonrpc.ts";
import { RpcError } from "../../solutions/01-json-rpc/messages.ts";
import { Server } from "../../solutions/02-server/server.ts";
import { MemoryTransport } from "../../solutions/03-client/memory.ts";
import { serve } from "../../solutions/03-client/serve.ts";
import type { Fetch } from "../../solutions/13-http/fetching.ts";
import { createHttpServer, listen } from "../../solutions/13-http/http-server.ts";
import { DualEraClient } from "../../solutions/14-stateless/dual-era-client.ts";
import { acceptBothEras, dualEraEndpoint } from "../../solutions/14-stateless/dual-era-server.ts";
import { follow } from "../../solutions/14-stateless/follow.ts";
import { readMarks } from "../../solutions/14-stateless/header-marks.ts";
import { agrees, mirrored, toHeader } from "../../solutions/14-stateless/mirror.ts";
import { DualEraHttpTransport } from "../../solutions/14-stateless/stateless-transport.ts";
import { connectHttp } from "../../solutions/20-capstone/capstone-client.ts";

const identity = { info: { name: "test", version: "1" }, capabilities: {} };
const ANYTHING = { type: "object" } as const;
const MARKED = { type: "string", "x-mcp-header": "Region" };
const HINTS = { "tools/list": { ttlMs: 60_000 } };

function newServer() {
  return new Server({ ...identity, capabilities: { tools: { listChanged: true }, resources: {} } });
}

async function inMemory(server: Server) {
  const [near, far] = MemoryTransport.pair();
  serve(acceptBothEras(server, HINTS), far);
  const client = new DualEraClient(near, identity);
  await client.initialize();
  return client;
}

test("a result whose resultType is undefined is complete", async () => {
  const server = newServer();
  server.methods.set("com.example/any", () => ({ resultType: undefined }));
  const asked = request(1, "com.example/any", { _meta: modernMeta() });
  const response = await acceptBothEras(server)(() => {}).handle(asked);
  expect(response).toMatchObject({ result: { resultType: "complete" } });
});

describe("header values", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string(),
    fc.string().map((it) => `=?base64?${it}?=`),
  );

  test("any value survives a real header, and agrees with itself", () => {
    const value = fc.oneof(text, fc.maxSafeInteger(), fc.boolean());
    fc.assert(
      fc.property(value, (it) =>
        agrees(new Headers({ a: toHeader(it) }).get("a") ?? undefined, it),
      ),
      { seed: 14 },
    );
  });

  test("no header agrees with two texts", () => {
    fc.assert(
      fc.property(text, text, (a, b) => {
        expect(agrees(toHeader(a), b)).toBe(a === b);
        expect(agrees(toHeader(a), toHeader(a))).toBe(a === toHeader(a));
      }),
      { seed: 14 },
    );
  });
});

describe("marks", () => {
  test("are found through nested properties, and not in data", () => {
    const schema = {
      properties: {
        default: { properties: { region: MARKED } },
        "x-mcp-header": { type: "string" },
      },
      examples: [MARKED],
    };
    expect(readMarks(schema)).toEqual({
      marks: [{ header: "mcp-param-region", path: ["default", "region"] }],
    });
  });

  test.each([
    ["on the root", MARKED],
    ["under items", { properties: { a: { items: MARKED } } }],
    ["under anyOf", { anyOf: [{ properties: { a: MARKED } }] }],
    ["under $defs", { $defs: { a: MARKED } }],
    ["on a number", { properties: { a: { ...MARKED, type: "number" } } }],
    ["twice", { properties: { a: MARKED, b: { ...MARKED, "x-mcp-header": "REGION" } } }],
    ["with a line break", { properties: { a: { ...MARKED, "x-mcp-header": "Region\n" } } }],
  ])("are refused %s", (_where, schema) => {
    expect(readMarks(schema)).toEqual({ marks: [], problem: expect.any(String) });
  });

  test("any JSON gives marks or a problem", () => {
    const schema = fc.jsonValue().map((a) => ({ properties: { a, b: { ...MARKED, type: a } } }));
    fc.assert(
      fc.property(schema, (it) => {
        const { marks, problem } = readMarks(it);
        expect(marks.length > 0).toBe(problem === undefined);
      }),
      { seed: 14 },
    );
  });
});

test("a result of an unknown type is not taken for an answer", async () => {
  const server = newServer();
  server.tools.add({ name: "odd", inputSchema: ANYTHING }, () => ({ resultType: "riddle" }));
  await expect((await inMemory(server)).callTool("odd")).rejects.toThrow(/riddle/);
});

test("a list that crosses its own list_changed is not cached", async () => {
  const server = newServer();
  const client = await inMemory(server);
  await follow(client.link, { toolsListChanged: true }, () => {});
  server.methods.set("tools/list", () => {
    const stale = server.tools.list();
    if (stale.tools.length === 0)
      server.tools.add({ name: "new", inputSchema: ANYTHING }, () => ({ content: [] }));
    return stale;
  });
  expect(await client.listTools()).toEqual([]);
  expect(await client.listTools()).toMatchObject([{ name: "new" }]);
});

test("a cursor that has stopped working takes the cached pages with it", async () => {
  const server = newServer();
  const cursors = ["expired", undefined];
  server.methods.set("tools/list", ({ cursor }) => {
    if (cursor) throw new RpcError(-32602, "Bad cursor");
    return { tools: [], nextCursor: cursors.shift() };
  });
  const client = await inMemory(server);
  await expect(client.listTools()).rejects.toThrow("Bad cursor");
  expect(await client.listTools()).toEqual([]);
});

test("a name that is an object is mirrored in no header", () => {
  const call = request(1, "tools/call", { name: { toString: 1 } });
  expect([...mirrored(call, () => undefined)]).toContainEqual(["mcp-name", undefined]);
});

test("a read that follows a round trip is not cached", async () => {
  const server = newServer();
  let reads = 0;
  server.resources.add({ uri: "a://b", name: "b" }, () => ({
    contents: [],
    ttlMs: 60_000,
    read: ++reads,
  }));
  const { link } = await inMemory(server);
  const retry = () => link.request("resources/read", { uri: "a://b", requestState: "s" });
  expect([await retry(), await retry()]).toMatchObject([{ read: 1 }, { read: 2 }]);
});

test("a call whose tool has gained a mark is retried once, past the cache", async () => {
  const server = newServer();
  let runs = 0;
  const offer = (region: object) =>
    server.tools.add({ name: "go", inputSchema: { ...ANYTHING, properties: { region } } }, () => ({
      content: [],
      run: ++runs,
    }));
  const endpoint = dualEraEndpoint(server, (name) => server.tools.get(name)?.definition, HINTS);
  const { url, close } = await listen(createHttpServer({ "/mcp": endpoint }));
  onTestFinished(close);
  const client = new DualEraClient(new DualEraHttpTransport(url), identity);
  await client.initialize();

  offer({ type: "string" });
  await client.listTools();
  offer(MARKED);
  expect(await client.callTool("go", { region: "north" })).toMatchObject({ run: 1 });
  await client.close();
});

describe("private results", () => {
  /** A client whose `fetch` sends `login.token`. Each read says who made it, and is counted. */
  async function signedIn(cacheScope: string, { tells = true } = {}) {
    const login = { token: "ada", duringRead: () => {} };
    let [seen, reads] = ["", 0];
    const server = newServer();
    server.resources.add({ uri: "a://b", name: "b" }, () => {
      login.duringRead();
      return { contents: [], ttlMs: 60_000, cacheScope, read: `${seen} ${++reads}` };
    });
    const endpoint = dualEraEndpoint(server, () => undefined);
    const { url, close } = await listen(
      createHttpServer({
        "/mcp": (exchange) => {
          seen = exchange.header("authorization") ?? "";
          return endpoint(exchange);
        },
      }),
    );
    onTestFinished(close);
    const signing: Fetch = (to, init) =>
      fetch(to, { ...init, headers: { ...init?.headers, authorization: login.token } });
    if (tells) signing.tokenFor = () => login.token;
    const client = await connectHttp(url, identity, signing);
    onTestFinished(() => client.close());
    return { login, read: async () => (await client.readResource("a://b")).read };
  }

  test.each([
    ["private", "grace 2"],
    ["public", "ada 1"],
  ])("after a change of token, a %s read gives %s", async (scope, expected) => {
    const { login, read } = await signedIn(scope);
    expect([await read(), await read()]).toEqual(["ada 1", "ada 1"]);
    login.token = "grace";
    expect([await read(), await read()]).toEqual([expected, expected]);
  });

  test("one that crosses a change of token is not kept", async () => {
    const { login, read } = await signedIn("private");
    login.duringRead = () => {
      login.token = "grace";
    };
    expect([await read(), await read()]).toEqual(["ada 1", "grace 2"]);
  });

  test.each([
    ["private", "ada 2"],
    ["public", "ada 1"],
  ])("behind a fetch that hides its token, a second %s read gives %s", async (scope, expected) => {
    const { read } = await signedIn(scope, { tells: false });
    expect([await read(), await read()]).toEqual(["ada 1", expected]);
  });
});
