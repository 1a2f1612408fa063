import {
  type Check,
  checkGroup,
  exactly,
  including,
  initializeParams,
  META,
  modern,
  paramsSent,
  show,
  someError,
  VERSIONS,
} from "../../../grader/author.ts";
import { callAnyTool, onPipe, someUri } from "./service.ts";

export const discovery: Check[] = [
  {
    id: "discover",
    title: "server/discover describes the server",
    category: "lifecycle",
    points: 3,
    about: "A2 discover",
    rule: modern(
      "server/discover",
      "A server answers server/discover with its versions and capabilities.",
    ),
    nudge:
      "It holds what the answer to `initialize` held, but a list of versions, and no `serverInfo`.",
    outline: "Return `supportedVersions: MODERN_VERSIONS`, `capabilities` and `instructions`.",
    async run(t) {
      const about = {
        capabilities: { tools: {}, experimental: { [t.random.name()]: {} } },
        instructions: t.random.text(),
      };
      const { service, wire } = await onPipe(t, about);
      const supportedVersions = including(VERSIONS.modern);
      const _meta = { [META.serverInfo]: service.info };
      await wire.gives("server/discover", undefined, {
        ...about,
        capabilities: exactly(about.capabilities),
        supportedVersions,
        _meta,
      });
    },
  },
  {
    id: "cache-hints",
    title: "Lists and reads say how long they may be cached, and for whom",
    category: "wire-fidelity",
    points: 3,
    about: "A2 addHints",
    rule: modern(
      "server/utilities/caching#cacheable-results",
      "A complete result of discover, a list or a read has ttlMs and cacheScope. An interim one has neither.",
    ),
    nudge: "Three sources, in a fixed order. And 0 is a value.",
    outline:
      'If `resultType` is present and not "complete", return the result as it is. Otherwise choose each hint separately, as in `result.ttlMs ?? this.hints[method]?.ttlMs ?? 0`.',
    async run(t) {
      const chosen = { ttlMs: t.random.int(1000, 9000), cacheScope: "public" as const };
      const { service, wire } = await onPipe(t, {
        hints: { "prompts/list": chosen, "resources/read": chosen, "tools/list": { ttlMs: 5 } },
      });
      const safe = { ttlMs: 0, cacheScope: "private" };
      for (const method of ["resources/list", "resources/templates/list"]) {
        t.match(await wire.result(method), safe, `With no hints chosen, the result of ${method}`);
      }
      await service.serves(() => wire.result("prompts/list"));
      t.match(await wire.result("prompts/list"), chosen, "With hints chosen, the result");

      const read = () => wire.result("resources/read", { uri: "notes://any" });
      for (const own of [
        safe,
        { ttlMs: 0 },
        { cacheScope: "private" },
        { resultType: "complete" },
      ]) {
        const returns = { contents: [], _meta: { "com.example/trace": t.random.name() }, ...own };
        service.next(() => ({ returns }));
        const what = `With ${show(chosen)} chosen and ${show(own)} from the handler, the result`;
        t.match(await read(), { ...chosen, ...returns }, what);
      }
      const half = { ttlMs: 5, cacheScope: "private" };
      t.match(await wire.result("tools/list"), half, "With only a ttlMs chosen, the result");
      for (const resultType of ["input_required", "com.example/later"]) {
        service.next(() => ({ returns: { resultType, requestState: "wait" } }));
        t.match(await read(), { ttlMs: undefined, cacheScope: undefined }, "The interim result");
      }
    },
  },
];

export const differences = checkGroup({ category: "error-codes", points: 2 }, [
  {
    id: "missing-resource",
    title: "A missing resource is -32602, no longer -32002",
    about: "A3 rethrowModern",
    rule: modern(
      "server/resources#error-handling",
      "A missing resource gets -32602. The code -32002 is retired.",
    ),
    nudge: "The service serves both eras, and still throws the old code.",
    outline:
      "If it is an RpcError with the code RESOURCE_NOT_FOUND, throw a new RpcError with InvalidParams and the same message and data. Otherwise throw it as it is.",
    async run(t) {
      const { service, wire } = await onPipe(t);
      const [note, message] = [{ uri: someUri(t) }, t.random.text()];
      for (const data of [note, 0, undefined]) {
        service.next(() => ({ refuses: { code: -32002, message, data } }));
        t.match(await wire.error("resources/read", note, -32602), { message, data }, "The error");
      }

      for (const refuses of [someError(t), { ...someError(t), code: -32001 }]) {
        service.next(() => ({ refuses }));
        t.match(await wire.error("resources/read", note, refuses.code), refuses, "The error");
      }
      for (const as of [undefined, "text"] as const) {
        t.note(`the service throws a plain ${as ?? "Error"}`);
        service.next(() => ({ throws: message, as }));
        await wire.error("resources/read", note, -32603);
      }
    },
  },
  {
    id: "removed-methods",
    title: "initialize and ping are unknown methods now",
    points: 1,
    about: "A1 serve",
    rule: modern(
      "changelog",
      "This revision has no initialize, ping, logging/setLevel or resources/subscribe.",
    ),
    nudge:
      "Lab 02 answered these in Session. This connection need not know that they ever existed.",
    outline: "Hand them to the service like any other method. It has no handler for them.",
    async run(t) {
      const { service, wire } = await onPipe(t);
      await service.serves(callAnyTool(t, wire));
      await wire.error("ping", {}, -32601);
      await wire.error("initialize", initializeParams(), -32601);
      await wire.error("logging/setLevel", { level: "debug" }, -32601);
      await wire.error("resources/subscribe", { uri: "notes://any" }, -32601);
    },
  },
  {
    id: "logs-per-request",
    title: "Only a request that names a log level gets logs",
    category: "primitives",
    about: "A3 applyLogLevel",
    rule: modern(
      "server/utilities/logging#per-request-log-level",
      "Logs go only to a request with a logLevel in its _meta, from a server that declares logging.",
    ),
    nudge: "Lab 11's `log` is silent unless the context has a `logLevel`.",
    outline:
      "Return unless the service's capabilities have `logging`. Call `parseLogLevel(context.meta[Meta.logLevel])` at once, so that a bad level is refused. Then set `context.logLevel = () => level`.",
    async run(t) {
      async function logsOf(capabilities: { logging?: object }, levels: (string | undefined)[]) {
        const { service, wire } = await onPipe(t, { capabilities: { tools: {}, ...capabilities } });
        for (const level of levels) {
          service.next(async (call) => {
            await call.log("info", "detail");
            await call.log("error", `trouble at ${level}`);
            return { returns: { content: [] } };
          });
          await callAnyTool(t, wire, { [META.logLevel]: level })();
        }
        const sent = await paramsSent(t, wire, "notifications/message");
        return { service, wire, logs: sent.map((params) => params?.data) };
      }
      const { service, wire, logs } = await logsOf({ logging: {} }, [
        "warning",
        undefined,
        "debug",
      ]);
      t.match(logs, ["trouble at warning", "detail", "trouble at debug"], "The list of logs");
      for (const level of ["loud", "DEBUG", "", null]) {
        t.note(`the next request names the level ${show(level)}, which does not exist`);
        const params = { name: "any", _meta: { [META.logLevel]: level } };
        await service.neverGets(() => wire.error("tools/call", params, -32602));
      }

      t.note("a request at the level error is still running when one at the level debug comes");
      const held = service.holdsNext();
      wire.send("tools/call", { name: "any", _meta: { [META.logLevel]: "error" } });
      const quiet = await held;
      await service.serves(callAnyTool(t, wire, { [META.logLevel]: "debug" }));
      await quiet.log("info", "late detail");
      wire.never({ params: { data: "late detail" } }, "This log is below its request's level.");

      const { logs: unasked } = await logsOf({}, ["debug"]);
      t.match(unasked, [], "From a service that does not declare logging, the list of logs");
    },
  },
]);
