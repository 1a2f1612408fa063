import {
  type Action,
  awkwardThrows,
  brief,
  checkGroup,
  containing,
  deferred,
  exactly,
  FALSY_VALUES,
  idsAlike,
  including,
  initializeParams,
  nearMisses,
  someError,
  someToolResult,
} from "../../../grader/author.ts";
import { told } from "./changes.ts";
import { CHANGING, newServer, oneOfEachKind, overtakes } from "./fixtures.ts";
import { responds } from "./requests.ts";

const INITIALIZED = "notifications/initialized";

export const awkwardSessions = checkGroup({ points: 2, awkward: true }, [
  {
    id: "awkward-session",
    title: "A session compares methods, versions and ids exactly",
    category: "lifecycle",
    about: "A1 handle",
    rule: brief("Only the exact method or version counts, and each request gets its own response."),
    nudge: "Look for a prefix, a range or a change of case, and for state that outlives a message.",
    outline: "Compare with `===` or `includes`. Only notifications/initialized sets `this.ready`.",
    async run(t) {
      const server = await newServer(t, { capabilities: CHANGING });
      const [gate, returns] = [deferred(), someToolResult(t)];
      const slow = await server.tool({}, () => gate.value.then(() => ({ returns })));
      const wire = await server.connect();
      await t.transcript.routine(() => wire.result("initialize", initializeParams()));

      await t.awkward(`messages that are almost ${INITIALIZED}`, async () => {
        for (const { value } of nearMisses(INITIALIZED)) wire.notify(value);
        wire.notify("initialized");
        await wire.error(INITIALIZED, undefined, -32601);
        await server.tool();
        await told(t, wire, "tools", 0, "Before the handshake is complete");
      });
      await t.awkward("more notifications after the handshake", async () => {
        const heard = wire.heard.length;
        for (const method of [INITIALIZED, INITIALIZED, "tools/list"]) wire.notify(method, {});
        wire.notify("notifications/cancelled", { requestId: t.random.name() });
        await t.settle();
        const reply = wire.heard[heard];
        t.assert(!reply, "Your server answered a message that has no id.", reply);
        await server.tool();
        await told(t, wire, "tools", 1, "After one change");
      });
      await t.awkward("a method that is almost a known one", async () => {
        const unknown = (...methods: string[]) =>
          Promise.all(methods.map((method) => wire.error(method, undefined, -32601)));
        await unknown("Ping", "ping/x", "x/ping", "Initialize", "initialized", "");
        t.about = "A3 dispatch";
        await unknown("Tools/List", "tools/list ", "tools/list/", "__proto__");
      });

      t.about = "A1 handle";
      const { what, value: ids } = idsAlike(t);
      await t.awkward(`${what}, and one of them from another client too`, async () => {
        const [other, params] = [await server.client(), { name: slow.name }];
        const results = ids.map((id) => wire.result("tools/call", params, id));
        const pong = await overtakes(t, other, "ping", undefined, ids[0]);
        t.match(pong, exactly({}), "The result of ping");
        gate.put();
        for (const result of results) t.match(await result, returns, "The result of tools/call");
      });

      t.about = "A2";
      await t.awkward("a version that is not in HANDSHAKE_VERSIONS", async () => {
        const offered = { protocolVersion: "2025-11-25" };
        const versions = ["2025-03-26", "2025-08-01", "2026-07-28", "2025-06", "2025-06-18 ", ""];
        const asks = async (version: string) =>
          (await server.connect()).gives("initialize", initializeParams({}, version), offered);
        await Promise.all(versions.map(asks));
      });
    },
  },
  {
    id: "awkward-exceptions",
    title: "Whatever a handler throws becomes the right response",
    category: "error-codes",
    about: "A1 respond",
    rule: brief(
      "An RpcError keeps its code, message and data. Any other exception is -32603, or isError from a tool.",
    ),
    nudge: "Any value can be thrown, and many errors have a `code`.",
    outline: "Test with `instanceof`. Catch only in `respond`, and around a tool's handler.",
    async run(t) {
      const [refuses, internal] = [someError(t), { error: { code: -32603 } }];
      await t.transcript.routine(() => responds(t, 1, { refuses }, { error: refuses }));
      await t.awkward("a falsy id, code, message or data", async () => {
        for (const [at, { value: data }] of FALSY_VALUES.entries()) {
          const [id, error] = [at % 2 ? "" : 0, { code: 0, message: "", data }];
          await responds(t, id, { refuses: error }, { error });
        }
        for (const id of [0, ""]) await responds(t, id, { throws: "No" }, internal);
      });
      const exceptions = awkwardThrows(t);
      await t.eachAwkward(exceptions, (action) => responds(t, 1, action, internal));

      let action: Action = { refuses };
      const server = await newServer(t);
      const wire = await server.client();
      const kinds = await t.transcript.routine(() => oneOfEachKind(t, server, () => action));
      // A handler's failure must not pass the request on to these.
      for (const each of ["notes://{a}", "notes://{a}/{b}"]) await server.template(each);
      for (const { method, params, todo } of kinds) {
        t.about = todo;
        await t.awkward("an RpcError from this kind of handler", async () => {
          action = { refuses: { ...refuses, code: -32002 } };
          t.match(await wire.error(method, params), action.refuses, "The error");
        });
        const isTool = method === "tools/call";
        await t.eachAwkward(isTool ? exceptions : exceptions.slice(0, 1), async (thrown) => {
          action = thrown;
          if (!isTool) return wire.error(method, params, -32603);
          const text = thrown.as === "null" ? {} : { text: containing(thrown.throws) };
          return wire.gives(method, params, { isError: true, content: including(text) });
        });
      }
    },
  },
]);
