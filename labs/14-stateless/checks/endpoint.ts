import {
  type Check,
  deferred,
  exactly,
  initializeParams,
  META,
  modern,
  modernMeta,
  VERSIONS,
} from "../../../grader/author.ts";
import { overHttp } from "./posting.ts";
import { ACKNOWLEDGED, changed, newService, tagged } from "./service.ts";

export const HTTP = "basic/transports/streamable-http";

export const endpoint: Check[] = [
  {
    id: "any-instance",
    title: "Requests that are spread over two server instances all work",
    category: "transport",
    points: 3,
    rule: modern(
      "basic/index#statelessness",
      "A request holds all that is needed to serve it, so there is no session.",
    ),
    hints: {
      nudge: "One POST, one connection, one Reply.",
      outline:
        "`accept`, `handle` with the extras, `reply.finish`, `close`. Set no Mcp-Session-Id, and ignore one.",
    },
    async run(t) {
      const services = [await newService(t), await newService(t)];
      const instances = [];
      for (const service of services) instances.push({ service, http: await overHttp(t, service) });
      for (const { service, http } of [...instances, ...t.random.shuffle(instances)]) {
        const capabilities = { experimental: { [t.random.name()]: {} } };
        const params = { name: t.random.name(), _meta: modernMeta(capabilities) };
        const call = await service.serves(async () => {
          const reply = await http.post("tools/call", params, {
            "Mcp-Session-Id": t.random.name(),
          });
          t.assert(
            !reply.headers.has("mcp-session-id"),
            "This era has no sessions, yet the reply names one.",
          );
          return (await reply.response(200)).result;
        });
        t.match(
          call,
          { client: { capabilities: exactly(capabilities) }, badge: service.badge },
          "The context",
        );
      }
      // Each has had two requests, so the first is over even for code that closes late.
      for (const { remote } of services) {
        t.assert(
          await remote.closed(),
          "A request was answered, but its connection was never closed.",
        );
      }
    },
  },
  {
    id: "statuses",
    title: "Protocol errors show in the HTTP status, and a handler's errors do not",
    category: "error-codes",
    points: 3,
    rule: modern(
      `${HTTP}#protocol-version-header`,
      "An unknown method is 404. A bad version, missing _meta or a missing capability is 400.",
    ),
    hints: {
      nudge: "-32602 comes with two different statuses. What tells the cases apart?",
      outline: "404 for MethodNotFound. 400 if `isModernError` or not `hasRequiredMeta`. Else 200.",
    },
    async run(t) {
      const service = await newService(t);
      const http = await overHttp(t, service);
      const tool = { name: t.random.name() };
      await service.serves(() => http.result("tools/call", tool));
      await http.error(404, -32601, `com.example/${t.random.name()}`);
      await http.error(400, -32602, "tools/call", { ...tool, _meta: undefined });
      const future = `${t.random.int(2030, 2999)}-01-01`;
      const _meta = { ...modernMeta(), [META.protocolVersion]: future };
      await http.error(
        400,
        -32022,
        "tools/call",
        { ...tool, _meta },
        { "MCP-Protocol-Version": future },
      );

      for (const [code, status] of [
        [-32021, 400],
        [-32602, 200],
      ] as const) {
        service.next(() => ({
          refuses: { code, message: "No", data: { requiredCapabilities: { roots: {} } } },
        }));
        await http.error(status, code, "tools/call", tool);
      }
    },
  },
  {
    id: "streamed-news",
    title: "A subscription is a POST whose reply keeps coming",
    category: "transport",
    points: 2,
    rule: modern(
      `${HTTP}#receiving-messages`,
      "A request's notifications travel on its own event stream.",
    ),
    hints: {
      nudge: "There is no GET stream any more. Where else could a notification go?",
      outline: "Open the connection with `accept((message) => reply.send(message))`.",
    },
    async run(t) {
      const service = await newService(t);
      const http = await overHttp(t, service);
      const { id } = await http.post("subscriptions/listen", {
        notifications: { toolsListChanged: true },
      });
      t.match(await http.wire.expect(ACKNOWLEDGED), { params: tagged(id) }, "The acknowledgement");
      await service.serves(() => http.result("tools/call", { name: t.random.name() }));
      await service.announce(changed("tools"));
      t.match(await http.wire.expect(changed("tools")), { params: tagged(id) }, "The news");
    },
  },
  {
    id: "hang-up-cancels",
    title: "A client that hangs up has cancelled its request",
    category: "transport",
    points: 2,
    rule: modern(
      `${HTTP}#cancellation`,
      "A server takes a closed response stream as the cancellation of its request.",
    ),
    hints: {
      nudge:
        'The response emits "close" after every reply, also a finished one. The request emits it too early.',
      outline: 'On the response\'s "close", abort your controller unless `response.writableEnded`.',
    },
    async run(t) {
      const service = await newService(t);
      const http = await overHttp(t, service);
      const finished = await service.serves(() =>
        http.result("tools/call", { name: t.random.name() }),
      );
      const [started, stopped, hangUp] = [deferred<boolean>(), deferred(), new AbortController()];
      service.next(async (call) => {
        await call.onAbort(stopped.put);
        started.put(await call.isAborted());
        await stopped.value;
        return { returns: { content: [] } };
      });
      http.post("tools/call", { name: t.random.name() }, {}, hangUp.signal).catch(() => {});
      const early = await t.until(started.value, "the handler to start");
      t.assert(!early, "This request's signal has fired, although its client still waits.");
      t.note("the client closes its connection");
      hangUp.abort();
      await t.until(stopped.value, "the handler's signal to fire");
      t.assert(
        !(await finished.isAborted()),
        "The signal of the first request fired, although it was answered.",
      );
    },
  },
];

export const oneUrl: Check[] = [
  {
    id: "both-eras-at-a-url",
    title: "One URL serves sessions and stateless requests",
    category: "transport",
    points: 3,
    rule: modern(
      "basic/versioning#compatibility-matrix",
      "A server of both eras may serve them at the same endpoint.",
    ),
    hints: {
      nudge: "Legacy requests have a version header too. And a GET has no body to read.",
      outline:
        "Compare the header with MODERN_VERSIONS. Await `exchange.message()` only for a POST.",
    },
    async run(t) {
      const service = await newService(t);
      const http = await overHttp(t, service, "both");
      const opened = await http.send(
        { id: 0, method: "initialize", params: initializeParams() },
        {},
      );
      t.match(
        await http.wire.responseTo(0, "initialize"),
        { result: { protocolVersion: VERSIONS.legacy } },
        "The response",
      );
      const session = {
        "MCP-Protocol-Version": VERSIONS.legacy,
        "Mcp-Session-Id": opened.headers.get("mcp-session-id") ?? "",
      };
      await http.send({ method: "notifications/initialized" }, session);

      const name = t.random.name();
      const stateless = await service.serves(() => http.result("tools/call", { name }));
      t.match(
        stateless,
        { client: { protocolVersion: VERSIONS.modern } },
        "The modern request's context",
      );
      const bare = { ...session, "Mcp-Method": undefined, "Mcp-Name": undefined };
      const legacy = await service.serves(() =>
        http.result("tools/call", { name, _meta: undefined }, bare),
      );
      t.match(
        legacy,
        { client: { protocolVersion: VERSIONS.legacy } },
        "The legacy request's context",
      );

      const { ok, status } = await http.fetch({ method: "DELETE", headers: session });
      t.assert(
        ok,
        `The DELETE that ends the session should reach lab 13's endpoint, but got ${status}.`,
      );
    },
  },
  {
    id: "era-before-method",
    title: "A modern header or _meta picks the era, whatever the method",
    category: "transport",
    points: 3,
    rule: modern(
      `${HTTP}#server-validation`,
      "A request with either sign of this revision is held to all of its rules.",
    ),
    hints: {
      nudge:
        "If one sign were not enough, a client could slip past the header checks by dropping it.",
      outline:
        "Modern if the header is modern or the body `claimsModern`. Never look at the method.",
    },
    async run(t) {
      const service = await newService(t);
      const http = await overHttp(t, service, "both");
      const tool = { name: t.random.name() };
      await service.serves(() => http.result("tools/call", tool));
      await http.error(404, -32601, "initialize", initializeParams());
      await http.error(400, -32602, "initialize", { ...initializeParams(), _meta: undefined });
      for (const version of [undefined, VERSIONS.legacy]) {
        await service.isSpared(() =>
          http.error(400, -32020, "tools/call", tool, { "MCP-Protocol-Version": version }),
        );
      }
    },
  },
];
