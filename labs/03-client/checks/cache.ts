import {
  brief,
  checkGroup,
  legacy,
  nearMisses,
  someInfo,
  someToolResult,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { newClient, readyClient, toolList } from "./fixtures.ts";
import type * as Harness from "./harness.ts";

export const LIST = { method: "tools/list" };
export const CHANGED = "notifications/tools/list_changed";
const STALE = legacy(
  "server/tools#list-changed-notification",
  "list_changed means that an earlier list is stale.",
);

/** A client that has listed the tools once. The server's `tools` may be replaced. */
export async function clientWithList(t: Tester, capabilities?: object) {
  const { client, wire } = await readyClient(t, capabilities);
  const server = { tools: toolList(t) };
  wire.on(LIST.method, () => ({ tools: server.tools }));
  const lists = async (what: string) => t.match(await client.listTools(), server.tools, what);
  await lists("What listTools returned");
  return { client, wire, server, lists };
}

export const cache = checkGroup({ points: 1, about: "5" }, [
  {
    id: "list-cached",
    title: "listTools asks once, and then uses its cache",
    category: "primitives",
    points: 2,
    rule: brief("listTools sends tools/list only when nothing is cached."),
    nudge: "What could `this.tools` hold while the response has not arrived yet?",
    outline:
      'Call this.require("tools"). If `this.tools` is unset, request tools/list, and store the promise of its `tools` there at once. Await `this.tools`. If that rejects, call `forgetTools` and rethrow.',
    async run(t) {
      const { client, wire, lists } = await clientWithList(t, { tools: {} });
      await lists("The second list");
      wire.on("tools/call", () => someToolResult(t));
      t.about = "4 callTool";
      t.note("a call of a tool that the list does not have, which only the server can judge");
      await client.callTool(t.random.name());
      t.about = "5";
      await lists("The list after a call");
      const asked = wire.all(LIST);
      t.assert(asked.length === 1, "Your client asked again for a list that it had.", asked[1]);
      await clientWithList(t);
    },
  },
  {
    id: "list-failure",
    title: "A failed list is not cached",
    category: "error-codes",
    rule: brief("After a failure, the next listTools asks again."),
    nudge: "A cached promise that has rejected will reject for ever.",
    outline: "If the list rejects, call `forgetTools` and rethrow.",
    async run(t) {
      const { client, wire, transport } = await readyClient(t);
      const [call, tools] = [client.listTools(), toolList(t)];
      wire.refuse(await wire.expect(LIST.method), -32603, t.random.text());
      t.match(await t.rejection(call, "A refused listTools"), { code: -32603 }, "The exception");
      await transport.endSendsWith(() => "The pipe is broken");
      await t.rejection(client.listTools(), "A listTools whose request could not be sent");
      await transport.endSendsWith(() => undefined);
      wire.on(LIST.method, () => ({ tools }));
      t.match(await client.listTools(), tools, "The list after a failure");
    },
  },
  {
    id: "list-declared-only",
    title: "A server without the tools capability is not asked for its tools",
    category: "permission-gating",
    about: "4 require",
    rule: legacy(
      "basic/lifecycle#operation",
      "Both sides use only the capabilities that were negotiated.",
    ),
    nudge: "`listTools` is a request like the others.",
    outline: 'Start it with this.require("tools").',
    async run(t) {
      await t.transcript.routine(() => clientWithList(t));
      const { client, wire } = await readyClient(t, { prompts: {} });
      wire.on(LIST.method, () => ({ tools: [] })).never(LIST, "The server did not declare tools.");
      await t.rejection(client.listTools(), "listTools without the tools capability");
      const early = await newClient(t);
      early.wire.on(LIST.method, () => ({ tools: [] })).never(LIST, "There was no handshake yet.");
      await t.rejection(early.client.listTools(), "listTools before initialize");
    },
  },
]);

export const changes = checkGroup({ category: "list-changed", about: "8" }, [
  {
    id: "refresh",
    title: "After list_changed, listTools gives the new list",
    points: 3,
    rule: STALE,
    nudge: "The notification does not carry the new list. It says only that yours is old.",
    outline: "In `notice`, call `forgetTools` for notifications/tools/list_changed.",
    async run(t) {
      const { wire, server, lists } = await clientWithList(t);
      for (const tools of [toolList(t), []]) {
        server.tools = tools;
        wire.notify(CHANGED, tools.length > 0 ? undefined : { _meta: { n: 1 } });
        await lists("The list after list_changed");
        await lists("The list after that");
      }
      t.assert(
        wire.all(LIST).length === 3,
        "Each new list should be fetched once, and cached again.",
      );
    },
  },
  {
    id: "other-notifications",
    title: "Other notifications leave the cache alone",
    points: 1,
    rule: brief("Only notifications/tools/list_changed empties the tool cache."),
    nudge: "Resources and prompts have a list_changed too.",
    outline: "Compare the whole method name.",
    async run(t) {
      const { wire, server, lists } = await clientWithList(t);
      for (const feature of ["prompts", "resources", t.random.name()]) {
        wire.notify(`notifications/${feature}/list_changed`);
      }
      for (const { value } of nearMisses(CHANGED)) wire.notify(value);
      wire.notify("notifications/message", { level: "info", data: CHANGED });
      await lists("The list");
      t.assert(
        wire.all(LIST).length === 1,
        "The tools did not change, yet your client asked again.",
      );
      server.tools = toolList(t);
      wire.notify(CHANGED);
      await lists("The list after the tools' own list_changed");
    },
  },
  {
    id: "change-during-list",
    title: "A list_changed during a tools/list is not lost",
    points: 3,
    about: "5",
    rule: STALE,
    nudge: "The answer that arrives after the notification may have been written before it.",
    outline:
      "Store the promise when you send, not the list when it arrives. `forgetTools` then drops it.",
    async run(t) {
      const { client, wire } = await readyClient(t);
      const [first, fresh] = [client.listTools(), toolList(t)];
      const request = await wire.expect(LIST.method);
      wire.notify(CHANGED);
      wire.reply(request, { tools: toolList(t) });
      wire.on(LIST.method, () => ({ tools: fresh }));
      await first;
      t.match(await client.listTools(), fresh, "The list after list_changed");
    },
  },
  {
    id: "late-stale-list",
    title: "A stale list that arrives last does not replace the fresh one",
    points: 1,
    about: "5",
    rule: STALE,
    nudge: "Two lists can be on their way at once, and arrive in either order.",
    outline: "Write to the cache only when you send a request, never when an answer arrives.",
    async run(t) {
      const { client, wire } = await readyClient(t);
      const [first, fresh] = [client.listTools(), toolList(t)];
      const request = await wire.expect(LIST.method);
      wire.on(LIST.method, () => ({ tools: fresh })).notify(CHANGED);
      const second = client.listTools();
      await t.settle();
      wire.reply(request, { tools: toolList(t) });
      await first;
      t.match(await second, fresh, "The list that was asked for after list_changed");
      t.match(await client.listTools(), fresh, "The list after that");
    },
  },
  {
    id: "whole-stack",
    title: "Your client, transport and server work together",
    points: 2,
    rule: brief("Over MemoryTransport, a tool added to lab 02's server can be listed and called."),
    nudge: "Fix any other failing check first. This one uses all the parts.",
    outline: "`node mcplab run client` prints a conversation much like this one.",
    async run(t) {
      const wire = t.wire("client");
      const options = { info: someInfo(t), capabilities: { tools: { listChanged: true } } };
      const stack = await t
        .harness<typeof Harness>()
        .wholeStack(options, (from, text) =>
          from === "client" ? wire.receive(text) : wire.sent(textOf(text)),
        );
      await stack.initialize();
      t.match(await stack.listTools(), [], "The first list");
      const [name, result] = [t.random.name(), someToolResult(t)];
      await stack.addTool(name, () => result);
      await t.settle();
      t.match(await stack.listTools(), [{ name }], "The list after a tool was added");
      t.match(await stack.callTool(name), result, "What callTool returned");
      await stack.close();
      await t.rejection(stack.callTool(name), "callTool after close");
    },
  },
]);
