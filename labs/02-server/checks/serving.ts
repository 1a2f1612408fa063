import {
  brief,
  checkGroup,
  deferred,
  exactly,
  initializeParams,
  legacy,
  someInfo,
  someToolResult,
} from "../../../grader/author.ts";
import { calls, neverRuns, newServer, optionalFields, overtakes, uses } from "./fixtures.ts";

/** These need a working tool, to show what is served, and how. */
export const serving = checkGroup({ category: "lifecycle", points: 1, about: "A3 serve" }, [
  {
    id: "side-by-side",
    title: "A slow tool does not delay other requests",
    about: "A1 handle",
    rule: brief("Requests run concurrently, and each is answered under its own id."),
    nudge: "Is there a queue, or a field on the session that holds the current request?",
    outline: "Keep all that belongs to one request in local variables.",
    async run(t) {
      const server = await newServer(t);
      const [gate, returns] = [deferred(), someToolResult(t)];
      const slow = await server.tool({}, ({ inputs }) =>
        inputs?.[0]?.hurry ? { returns: someToolResult(t) } : gate.value.then(() => ({ returns })),
      );
      const [quick, wire] = [await server.tool(), await server.client()];
      const slowResult = wire.result("tools/call", { name: slow.name });
      const quickResult = await overtakes(t, wire, "tools/call", { name: quick.name });
      t.match(quickResult, quick.returned, "The quick tool's result");
      await overtakes(t, wire, "ping");
      t.about = "A5";
      await overtakes(t, wire, "tools/call", { name: slow.name, arguments: { hurry: true } });
      t.about = "A1 handle";
      gate.put();
      t.match(await slowResult, returns, "The slow tool's result");
    },
  },
  {
    id: "context",
    title: "A handler's context has the client, _meta and the extras",
    points: 2,
    rule: brief("`createContext` gets the request, the negotiated client, `send` and the extras."),
    nudge:
      "Follow `extras` from `handle` to `createContext`, and `context` from there to the handler.",
    outline:
      "this.client is { protocolVersion: the one you answered with, capabilities, info: clientInfo }.",
    async run(t) {
      const server = await newServer(t);
      const [tool, wire] = [await server.tool(), await server.connect()];
      const params = {
        ...initializeParams({ [t.random.name()]: {} }, "1999-01-01"),
        clientInfo: { ...someInfo(t), ...optionalFields(t) },
      };
      const { protocolVersion } = await wire.result("initialize", params);
      const other = await server.connect();
      await other.result("initialize", initializeParams({}, "2025-06-18"));
      const [meta, marker] = [{ trace: t.random.name() }, t.random.name()];
      await wire.session.abort();
      wire.connect((text) => wire.session.deliver(text, { signal: true, send: true, marker }));
      const { context } = await uses(t, wire, tool, "tools/call", { name: tool.name, _meta: meta });
      const given = { id: wire.heard.at(-1)?.id, meta, aborted: true, marker };
      t.match(context, given, "The handler's context");
      const method = `notifications/${t.random.name()}`;
      await context.notify(method);
      await wire.expect(method);
      const isThroughExtras = (await wire.session.sentThroughExtras()) === 1;
      t.assert(isThroughExtras, "The context's notify did not use the `send` in the extras.");

      wire.connect(wire.session.deliver);
      const next = (await calls(t, wire, tool)).context;
      const bare = { meta: exactly({}), aborted: false, marker: undefined };
      t.match(next, bare, "The context of the next request, which has no extras,");
      await next.notify(method);
      await wire.expect(method);

      t.about = "A2";
      const { capabilities, clientInfo: info } = params;
      const client = { protocolVersion, capabilities: exactly(capabilities), info };
      t.match(context, { client }, "The handler's context");
      const older = { client: { protocolVersion: "2025-06-18" } };
      t.match((await calls(t, other, tool)).context, older, "The second client's context");
    },
  },
  {
    id: "before-initialize",
    title: "A call before initialize is refused, and runs nothing",
    points: 2,
    rule: brief("This lab's own rule: before initialize has succeeded, only ping is served."),
    nudge: "Neither notifications/initialized nor a failed initialize is a handshake.",
    outline: "Set `this.client` only after the params have passed. Test it in `serve`.",
    async run(t) {
      const server = await newServer(t);
      const tool = await server.tool();
      await t.transcript.routine(async () => calls(t, await server.client(), tool));
      neverRuns(t, tool, "this client has not initialized");
      const wire = await server.connect();
      await wire.error("tools/call", { name: tool.name }, -32600);
      wire.notify("notifications/initialized");
      for (const list of ["tools", "resources", "resources/templates", "prompts"]) {
        await wire.error(`${list}/list`, undefined, -32600);
      }
      await wire.request("initialize", { protocolVersion: "2025-11-25" });
      await wire.error("tools/call", { name: tool.name }, -32600);
    },
  },
  {
    id: "before-initialized",
    title: "A call right after initialize is served",
    rule: brief(
      "Requests are served once initialize has succeeded. Over HTTP they may arrive before the notification.",
    ),
    nudge: "`this.ready` is about what the server may send, not what it may be asked.",
    outline: "In `serve`, test `this.client` and not `this.ready`.",
    async run(t) {
      const server = await newServer(t);
      const [tool, wire] = [await server.tool(), await server.connect()];
      await wire.result("initialize", initializeParams());
      await calls(t, wire, tool);
    },
  },
  {
    id: "undeclared-feature",
    title: "A feature that is not declared is not served",
    about: "A3 dispatch",
    rule: legacy(
      "basic/lifecycle#operation",
      "Both sides use only the capabilities that were negotiated.",
    ),
    nudge: "The constructor has already left such methods out of the table.",
    outline: "Let `dispatch` go by `this.methods` alone.",
    async run(t) {
      const server = await newServer(t, { capabilities: { tools: {} } });
      const [tool, prompt] = [await server.tool(), await server.prompt()];
      const wire = await server.client();
      await calls(t, wire, tool);
      await wire.error("prompts/get", { name: prompt.name }, -32601);
      await wire.error("resources/list", undefined, -32601);
    },
  },
]);
