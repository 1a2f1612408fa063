// The given code of lab 13, which no check grades.

import { describe, expect, onTestFinished, test, vi } from "vitest";
import { fakeClock } from "../../grader/rig/harness/fake-clock.ts";
import { notification, request } from "../../solutions/01-json-rpc/jsonrpc.ts";
import { Server } from "../../solutions/02-server/server.ts";
import { Session } from "../../solutions/02-server/session.ts";
import { Client } from "../../solutions/03-client/client.ts";
import { Peer } from "../../solutions/03-client/peer.ts";
import { systemClock } from "../../solutions/04-stdio/clock.ts";
import { HttpFailure } from "../../solutions/13-http/fetching.ts";
import { HttpTransport } from "../../solutions/13-http/http-client.ts";
import { sessionEndpoint } from "../../solutions/13-http/http-endpoint.ts";
import { post } from "../../solutions/13-http/http-post.ts";
import { createHttpServer, listen } from "../../solutions/13-http/http-server.ts";
import { follow } from "../../solutions/13-http/resume.ts";

const info = { name: "test", version: "1.0.0" };
const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: info };

/** Skips the waits before reconnecting, and no longer ones. */
const fastClock = {
  ...systemClock,
  after: (ms, act) => systemClock.after(ms > 1000 ? ms : 0, act),
};

async function start(options = {}, routes = {}) {
  const service = new Server({ info, capabilities: { tools: { listChanged: true } } });
  const endpoint = sessionEndpoint((send) => new Session(service, send), options);
  const server = createHttpServer({ "/mcp": endpoint, ...routes });
  const { url, close } = await listen(server);
  onTestFinished(close);
  const addTool = (name, handler = (..._) => ({ content: [] })) =>
    service.tools.add({ name, inputSchema: { type: "object" } }, handler);
  const open = async () => {
    const reply = await post(url, request(1, "initialize", hello), { fetch });
    return { "mcp-session-id": reply.headers.get("mcp-session-id") };
  };
  return { url, server, addTool, open };
}

async function connect(url, options = {}) {
  const transport = new HttpTransport(url, { clock: fastClock, ...options });
  const client = new Client(new Peer(transport), { info, capabilities: {} });
  onTestFinished(() => client.close());
  await client.initialize();
  return client;
}

describe("the server", () => {
  test("listens on loopback only", async () => {
    expect((await start()).server.address().address).toBe("127.0.0.1");
  });

  test("refuses other paths and methods, and keeps the text of a crash to itself", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const { url } = await start({}, { "/crash": () => Promise.reject(new Error("secret")) });
    expect((await fetch(new URL("/other", url))).status).toBe(404);
    const put = await fetch(url, { method: "PUT" });
    expect([put.status, put.headers.get("allow")]).toEqual([405, "POST, GET, DELETE"]);
    const crash = await fetch(new URL("/crash", url));
    expect(crash.status).toBe(500);
    expect(await crash.text()).not.toContain("secret");
    expect(logged).toHaveBeenCalledOnce();
  });

  test("makes room for a new session by dropping idle ones, but never one that listens", async () => {
    const { clock, advance } = fakeClock();
    const { url, open } = await start({ clock, idleMs: 1000, maxSessions: 2 });
    const [listening, idle] = [await open(), await open()];
    const stream = await fetch(url, { headers: listening });
    await expect(open()).rejects.toMatchObject({ status: 503 });
    await advance(1001);
    await open();
    const ping = (headers) => post(url, request(2, "ping"), { fetch, headers });
    await expect(ping(idle)).rejects.toMatchObject({ status: 404 });
    expect((await ping(listening)).status).toBe(200);
    await stream.body.cancel();
  });

  test("replays the stream of the given event and no other", async () => {
    const { url, open, addTool } = await start();
    addTool("log", ({ data }, { notify }) => {
      notify("notifications/message", { level: "info", data });
      return { content: [{ type: "text", text: data }] };
    });
    const headers = await open();
    for (const data of ["first", "second"]) {
      const call = request(data, "tools/call", { name: "log", arguments: { data } });
      await (await post(url, call, { fetch, headers })).text();
    }
    const after = (id) => fetch(url, { headers: { ...headers, "last-event-id": id } });
    expect(await (await after("1")).text()).toMatch(/^id: 2\ndata: .*"id":"first".*\n\n$/);
    expect((await after("2")).status).toBe(410);
    expect((await after("99")).status).toBe(400);
  });
});

describe("the client", () => {
  test("gets its result and all news once, though every connection is cut in mid-call", async () => {
    const { url, server, addTool } = await start();
    const heard = [];
    let runs = 0;
    addTool("slow", async (_args, { notify }) => {
      runs++;
      notify("notifications/message", { level: "info", data: "before" });
      addTool("one");
      await vi.waitUntil(() => heard.length === 2, { timeout: 60_000, interval: 5 });
      server.closeAllConnections();
      notify("notifications/message", { level: "info", data: "after" });
      addTool("two");
      return { content: [{ type: "text", text: "done" }] };
    });
    const client = await connect(url);
    client.link.watch(({ params }) => heard.push(params?.data ?? "news"));
    expect((await client.callTool("slow")).content[0].text).toBe("done");
    await vi.waitUntil(() => heard.length >= 4, { timeout: 60_000, interval: 5 });
    expect([runs, ...heard.toSorted()]).toEqual([1, "after", "before", "news", "news"]);
  });

  test("replaces an expired session once for many calls, and says so", async () => {
    const { url, addTool } = await start();
    addTool("any");
    const ids = [];
    const watching = async (to, init) => {
      const reply = await fetch(to, init);
      if (reply.headers.has("mcp-session-id")) ids.push(reply.headers.get("mcp-session-id"));
      return reply;
    };
    const renewed = vi.fn();
    const client = await connect(url, { fetch: watching, renewed });
    await fetch(url, { method: "DELETE", headers: { "mcp-session-id": ids[0] } });
    await Promise.all([1, 2, 3].map(() => client.callTool("any")));
    expect([ids.length, renewed.mock.calls.length]).toEqual([2, 1]);
  });

  test.each([
    [404, 1],
    [503, 4],
  ])("gives up on a stream whose resumption gets %i, after %i tries", async (status, tries) => {
    const event = `id: 1\ndata: ${JSON.stringify(notification("notifications/any"))}\n\n`;
    const first = new Response(event, { headers: { "content-type": "text/event-stream" } });
    const refuse = vi.fn(async () => new Response("", { status }));
    const { signal } = new AbortController();
    const messages = follow(first, {
      url: "",
      fetch: refuse,
      headers: {},
      clock: fastClock,
      signal,
    });
    await messages.next();
    const error = await messages.next().catch((thrown) => thrown);
    // As an HttpFailure, a 404 would make the transport repeat a call that has run.
    expect(error).not.toBeInstanceOf(HttpFailure);
    expect([error.cause.status, refuse.mock.calls.length]).toEqual([status, tries]);
  });
});
