// The given parts of labs 15 and 16, which no check grades since no student writes them.

import { expect, test, vi } from "vitest";
import { Server } from "../../solutions/02-server/server.ts";
import { acceptStateless } from "../../solutions/14-stateless/dual-era-server.ts";
import { Meta, MODERN_VERSION } from "../../solutions/14-stateless/modern.ts";
import { withRoundTrips } from "../../solutions/15-round-trips/round-trip-server.ts";
import { inputRequired } from "../../solutions/15-round-trips/rounds.ts";
import { declareTasks } from "../../solutions/16-tasks/extension.ts";
import { LONGEST_TIMER_MS, pause } from "../../solutions/16-tasks/pause.ts";
import { guardTaskNews } from "../../solutions/16-tasks/task-news.ts";
import { asTask, withTasks } from "../../solutions/16-tasks/task-server.ts";

const TASKS = declareTasks({});

function setUp() {
  const capabilities = { tools: {}, prompts: {}, extensions: { "com.example/other": {} } };
  const server = new Server({ info: { name: "test", version: "1" }, capabilities });
  const sent = [];
  const accept = guardTaskNews(acceptStateless(withRoundTrips(withTasks(server))));
  const connection = accept((message) => sent.push(message));
  const request = (method, params, declared = TASKS) => {
    const _meta = { [Meta.protocolVersion]: MODERN_VERSION, [Meta.clientCapabilities]: declared };
    const message = { jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } };
    return connection.handle(message, { signal: AbortSignal.abort() });
  };
  return { server, sent, request };
}

test("discovery names the extension beside the others", async () => {
  const { result } = await setUp().request("server/discover");
  expect(result.capabilities.extensions).toEqual({ ...TASKS.extensions, "com.example/other": {} });
});

test("only the three methods can ask, and only the three questions", async () => {
  const { server, request } = setUp();
  server.methods.set("tools/list", () => inputRequired(undefined, "state"));
  server.prompts.add({ name: "p" }, () => inputRequired({ key: { method: "ping" } }));
  expect((await request("tools/list")).error.code).toBe(-32603);
  expect((await request("prompts/get", { name: "p" })).error.code).toBe(-32603);
});

test("a prompt never becomes a task", async () => {
  const { server, request } = setUp();
  server.prompts.add({ name: "p" }, (_args, context) => asTask(context, () => ({ messages: [] })));
  const { result } = await request("prompts/get", { name: "p" });
  expect(result).toMatchObject({ resultType: "complete", messages: [] });
});

test("listening for tasks needs the extension, and is then declined", async () => {
  const { sent, request } = setUp();
  const listen = (notifications, declared) =>
    request("subscriptions/listen", { notifications }, declared);
  const { error } = await listen({ taskIds: ["a"] }, {});
  expect(error).toMatchObject({ code: -32021, data: { requiredCapabilities: TASKS } });
  await listen({ taskIds: ["a"] }, TASKS);
  await listen({}, {});
  expect(sent.map(({ params }) => params.notifications)).toEqual([{}, {}]);
});

test.each([0, -1, 1.5, Number.NaN, 2 ** 31])("a ttlMs of %d is refused by name", (ttlMs) => {
  expect(() => withTasks(setUp().server, { ttlMs })).toThrow(/ttlMs/);
});

test("a state cannot last for ever", () => {
  expect(() => withRoundTrips(setUp().server, { ttlMs: Infinity })).toThrow(/ttlMs/);
});

test("in a session, a question that fails says why in the call's error", async () => {
  const { server } = setUp();
  server.prompts.add({ name: "p" }, () => inputRequired({ key: { method: "roots/list" } }));
  const client = { protocolVersion: "2025-11-25", capabilities: { roots: {} } };
  const ask = () => Promise.reject(new Error("The user said no"));
  const call = withRoundTrips(server).dispatch("prompts/get", { name: "p" }, { client, ask });
  await expect(call).rejects.toMatchObject({
    code: -32603,
    message: expect.stringContaining("said no"),
  });
});

test.each([
  [250, 250],
  [0, 1000],
  ["soon", 1000],
  [1e15, LONGEST_TIMER_MS],
])("a poll interval of %s is a pause of %d ms, which an abort calls off", async (asked, ms) => {
  const callOff = vi.fn();
  const after = vi.fn(() => callOff);
  const caller = new AbortController();
  const pausing = pause({ now: () => 0, after }, asked, caller.signal);
  caller.abort(new Error("Enough"));
  await expect(pausing).rejects.toThrow("Enough");
  expect(after).toHaveBeenCalledWith(ms, expect.any(Function));
  expect(callOff).toHaveBeenCalledOnce();
});
