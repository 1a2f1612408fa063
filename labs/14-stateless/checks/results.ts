import {
  type Check,
  including,
  initializeParams,
  META,
  modern,
  paramsSent,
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
    hints: {
      nudge:
        "It holds what the answer to `initialize` held, but a list of versions, and no `serverInfo`.",
      outline: "Return `supportedVersions: MODERN_VERSIONS`, `capabilities` and `instructions`.",
    },
    async run(t) {
      const about = {
        capabilities: { tools: {}, experimental: { [t.random.name()]: {} } },
        instructions: t.random.text(),
      };
      const { service, wire } = await onPipe(t, about);
      const supportedVersions = including(VERSIONS.modern);
      const _meta = { [META.serverInfo]: service.info };
      await wire.gives("server/discover", undefined, { ...about, supportedVersions, _meta });
    },
  },
  {
    id: "cache-hints",
    title: "Lists and reads say how long they keep, and for whom",
    category: "wire-fidelity",
    points: 3,
    about: "A2 addHints",
    rule: modern(
      "server/utilities/caching#cacheable-results",
      "A complete result of discover, a list or a read has ttlMs and cacheScope. An interim one has neither.",
    ),
    hints: {
      nudge: "Three sources, in a fixed order. And 0 is a value.",
      outline:
        "Spread the safe pair, then `this.hints[method]`, then the result. Return interim results as they are.",
    },
    async run(t) {
      const chosen = { ttlMs: t.random.int(1000, 9000), cacheScope: "public" as const };
      const { service, wire } = await onPipe(t, {
        hints: { "prompts/list": chosen, "resources/read": chosen },
      });
      const safe = { ttlMs: 0, cacheScope: "private" };
      for (const method of ["tools/list", "resources/list", "resources/templates/list"]) {
        t.match(await wire.result(method), safe, `With no hints chosen, the result of ${method}`);
      }
      await service.serves(() => wire.result("prompts/list"));
      t.match(await wire.result("prompts/list"), chosen, "With hints chosen, the result");

      const read = () => wire.result("resources/read", { uri: "notes://any" });
      service.next(() => ({ returns: { contents: [], ...safe } }));
      t.match(await read(), safe, "With hints from the handler, the result");
      service.next(() => ({ returns: { resultType: "input_required", requestState: "wait" } }));
      t.match(await read(), { ttlMs: undefined, cacheScope: undefined }, "The interim result");
    },
  },
];

export const differences: Check[] = [
  {
    id: "missing-resource",
    title: "A missing resource is -32602, no longer -32002",
    category: "error-codes",
    points: 2,
    about: "A3 rethrowModern",
    rule: modern(
      "server/resources#error-handling",
      "A missing resource gets -32602. The code -32002 is retired.",
    ),
    hints: {
      nudge: "The service serves both eras, and still throws the old code.",
      outline: "If it is an RpcError with that one code, throw a new one. Else throw it as it is.",
    },
    async run(t) {
      const { service, wire } = await onPipe(t);
      const data = { uri: someUri(t) };
      service.next(() => ({ refuses: { code: -32002, message: "No such note", data } }));
      t.match(await wire.error("resources/read", data, -32602), { data }, "The error");

      const code = t.random.int(-30000, -1000);
      service.next(() => ({ refuses: { code, message: "The shelf is locked" } }));
      await wire.error("resources/read", data, code);
    },
  },
  {
    id: "removed-methods",
    title: "initialize and ping are unknown methods now",
    category: "error-codes",
    points: 1,
    about: "A3 applyLogLevel",
    rule: modern(
      "changelog",
      "This revision has no initialize, ping, logging/setLevel or resources/subscribe.",
    ),
    hints: {
      nudge:
        "Lab 02 answered these in Session. This connection need not know that they ever existed.",
      outline: "Hand them to the service like any other method. It has no handler for them.",
    },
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
    points: 2,
    about: "A3 applyLogLevel",
    rule: modern(
      "server/utilities/logging#per-request-log-level",
      "Logs go only to a request with a logLevel in its _meta, from a server that declares logging.",
    ),
    hints: {
      nudge: "Lab 11's `log` is silent unless the context has a `logLevel`.",
      outline:
        "Parse the level at once, so that a bad one is refused. Then set `context.logLevel = () => level`.",
    },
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
        return { wire, logs: sent.map((params) => params?.data) };
      }
      const { wire, logs } = await logsOf({ logging: {} }, ["warning", undefined, "debug"]);
      t.match(logs, ["trouble at warning", "detail", "trouble at debug"], "The list of logs");
      t.note('the next request names the level "loud", which does not exist, and logs nothing');
      await wire.error("tools/call", { name: "any", _meta: { [META.logLevel]: "loud" } }, -32602);
      const { logs: unasked } = await logsOf({}, ["debug"]);
      t.match(unasked, [], "From a service that does not declare logging, the list of logs");
    },
  },
];
