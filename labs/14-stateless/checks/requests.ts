import {
  brief,
  checkGroup,
  exactly,
  including,
  META,
  modern,
  modernMeta,
  someToolResult,
  VERSIONS,
} from "../../../grader/author.ts";
import { callAnyTool, onPipe } from "./service.ts";

export const requests = checkGroup({ points: 3, about: "A1 serve" }, [
  {
    id: "no-handshake",
    title: "The first request is served, and its result has a resultType",
    category: "lifecycle",
    rule: modern(
      "basic/index#resulttype",
      "Every result has a resultType, and names its server in _meta.",
    ),
    nudge: "What does a context need, and where in the request is it?",
    outline:
      'Get the client with `readClient(metaOf(request.params))`, which reads the three keys in Meta. Call `createContext(request, client, this.send, extras)`, and await `this.route`. Add `resultType: "complete"` unless the result has a type, and add Meta.serverInfo with `withMeta`.',
    async run(t) {
      const { service, wire } = await onPipe(t);
      const params = { name: t.random.name(), arguments: { text: t.random.text(), count: 0 } };
      const call = await service.serves(() => wire.result("tools/call", params));
      t.match(call, { method: "tools/call", params }, "What the service got");
      t.match(call, { meta: modernMeta() }, "The context");

      const own = { "com.example/trace": t.random.name() };
      service.next(() => ({ returns: { content: [], _meta: own } }));
      const _meta = { ...own, [META.serverInfo]: service.info };
      t.match(await callAnyTool(t, wire)(), { resultType: "complete", _meta }, "The result");
    },
  },
  {
    id: "context-per-request",
    title: "A handler sees what its own request said, and nothing of the one before",
    category: "lifecycle",
    rule: modern(
      "basic/index#statelessness",
      "A server infers nothing about a client from earlier requests.",
    ),
    nudge: "Two requests on one pipe may come from two different users.",
    outline:
      "Read the client from each request's `_meta`, keep it in no field, and pass `extras` on.",
    async run(t) {
      const { service, wire } = await onPipe(t);
      const info = { name: t.random.name(), version: "2", title: t.random.text() };
      const capabilities = { experimental: { [t.random.name()]: {} } };
      wire.meta = { ...modernMeta(capabilities), [META.clientInfo]: info };
      const first = await service.serves(callAnyTool(t, wire));
      const client = {
        protocolVersion: VERSIONS.modern,
        capabilities: exactly(capabilities),
        info,
      };
      t.match(first, { client, marker: service.marker }, "The first request's context");

      wire.meta = { ...modernMeta(), [META.clientInfo]: undefined };
      const second = await service.serves(callAnyTool(t, wire));
      const anonymous = { capabilities: exactly({}), info: undefined };
      t.match(second, { client: anonymous }, "The second request's context");

      t.note("one request is served while another is still running");
      const held = service.holdsNext();
      const slowly = callAnyTool(t, wire, modernMeta(capabilities))();
      const slow = await held;
      await service.serves(callAnyTool(t, wire));
      const returns = someToolResult(t);
      await slow.finish({ returns });
      t.match(await slowly, returns, "The slow request's result");
    },
  },
  {
    id: "meta-required",
    title: "A request without its version or capabilities gets -32602",
    category: "error-codes",
    about: "A1 readClient",
    rule: modern(
      "basic/index#meta",
      "A request that lacks a required _meta field is refused with -32602.",
    ),
    nudge: "Each request needs its own `_meta`, even after a valid one.",
    outline:
      "In `readClient`, throw an RpcError with InvalidParams unless `hasRequiredMeta(meta)`.",
    async run(t) {
      const { service, wire } = await onPipe(t);
      await service.serves(callAnyTool(t, wire));
      wire.meta = undefined;
      for (const _meta of [
        undefined,
        { ...modernMeta(), [META.protocolVersion]: undefined },
        { ...modernMeta(), [META.clientCapabilities]: undefined },
        { ...modernMeta(), [META.clientCapabilities]: [] },
        { ...modernMeta(), [META.clientCapabilities]: null },
        { ...modernMeta(), [META.protocolVersion]: 20260728 },
        { [META.protocolVersion]: "2099-01-01" },
      ]) {
        await service.neverGets(() => wire.error("tools/call", { name: "any", _meta }, -32602));
      }
      for (const method of ["server/discover", "tools/list", "com.example/unknown"]) {
        await service.neverGets(() => wire.error(method, undefined, -32602));
      }
      await wire.error("subscriptions/listen", { notifications: {} }, -32602);
    },
  },
  {
    id: "unsupported-version",
    title: "An unknown version gets -32022, with the versions that would work",
    category: "error-codes",
    about: "A1 readClient",
    rule: modern(
      "basic/versioning#protocol-version-negotiation",
      "An unsupported version is refused with -32022, whose data has supported and requested.",
    ),
    nudge:
      "The server no longer answers with another version. How does the client learn which would work?",
    outline: "Throw UnsupportedVersion with `{ supported: MODERN_VERSIONS, requested }`.",
    async run(t) {
      const { service, wire } = await onPipe(t);
      const dates = [t.random.int(2030, 2999), t.random.int(1900, 2020)].map((it) => `${it}-01-01`);
      const alike = [`${VERSIONS.modern}-draft`, `${VERSIONS.modern} `, "2026-07", ""];
      for (const requested of [...dates, VERSIONS.legacy, ...alike]) {
        await service.serves(callAnyTool(t, wire));
        const params = { name: "any", _meta: { [META.protocolVersion]: requested } };
        const error = await service.neverGets(() => wire.error("tools/call", params, -32022));
        t.match(error, { data: { supported: including(VERSIONS.modern), requested } }, "The error");
      }
      await wire.error("server/discover", { _meta: { [META.protocolVersion]: dates[0] } }, -32022);
    },
  },
  {
    id: "handler-has-its-say",
    title: "A handler's own result type and notifications reach the client",
    category: "wire-fidelity",
    points: 2,
    rule: brief(
      'A result is "complete" only if it has no type yet. Labs 15 and 16 make other types.',
    ),
    nudge: "In `{ ...a, ...b }`, the later value wins.",
    outline: 'Use "complete" only as the default. Give `createContext` `this.send`.',
    async run(t) {
      const { service, wire } = await onPipe(t);
      const interim = { resultType: "input_required", requestState: t.random.name() };
      const report = { progressToken: t.random.name(), progress: 1 };
      service.next(async (call) => {
        await call.notify("notifications/progress", report);
        return { returns: interim };
      });
      const result = await callAnyTool(t, wire, { progressToken: report.progressToken })();
      t.match(result, { ...interim, _meta: { [META.serverInfo]: service.info } }, "The result");
      await wire.expect("notifications/progress", report);
      service.next(() => ({ returns: { resultType: "task" } }));
      t.match(await callAnyTool(t, wire)(), { resultType: "task" }, "The result");
    },
  },
]);
