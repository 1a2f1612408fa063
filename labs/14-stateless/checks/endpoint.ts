import {
  type Check,
  deferred,
  exactly,
  httpClient,
  initializeParams,
  META,
  modern,
  modernMeta,
  VERSIONS,
} from "../../../grader/author.ts";
import { overHttp, withStatuses } from "./http.ts";
import { ACKNOWLEDGED, changed, newService, tagged } from "./service.ts";

export const HTTP = "basic/transports/streamable-http";

export const endpoint: Check[] = [
  {
    id: "any-instance",
    title: "Requests that are spread over two server instances all work",
    category: "transport",
    points: 3,
    about: "A6 converse",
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
        const session = { "Mcp-Session-Id": t.random.name() };
        const call = await service.serves(() => http.result("tools/call", params, session));
        const named = http.client.replies.at(-1)?.header("mcp-session-id");
        t.assert(named === undefined, "This era has no sessions, yet the reply names one.");
        const client = { capabilities: exactly(capabilities) };
        t.match(call, { client, marker: service.marker }, "The context");
      }
      // Each has had two requests, so the first is over even for code that closes late.
      for (const { remote } of services) {
        const closed = await remote.closed();
        t.assert(closed, "A request was answered, but its connection was never closed.");
      }
    },
  },
  {
    id: "statuses",
    title: "Protocol errors show in the HTTP status, and a handler's errors do not",
    category: "error-codes",
    points: 3,
    about: "A6 statusOf",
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
      await http.error(400, -32022, "tools/call", { ...tool, _meta });

      for (const [code, status] of [
        [-32021, 400],
        [-32602, 200],
      ] as const) {
        const data = { requiredCapabilities: { roots: {} } };
        service.next(() => ({ refuses: { code, message: "No", data } }));
        await http.error(status, code, "tools/call", tool);
      }
    },
  },
  {
    id: "streamed-news",
    title: "A subscription is a POST whose reply keeps coming",
    category: "transport",
    points: 2,
    about: "A4 listen",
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
      const { wire } = http.client;
      const id = wire.send("subscriptions/listen", { notifications: { toolsListChanged: true } });
      await wire.expect(ACKNOWLEDGED, tagged(id));
      await service.serves(() => http.result("tools/call", { name: t.random.name() }));
      await service.announce(changed("tools"));
      await wire.expect(changed("tools"), tagged(id));
    },
  },
  {
    id: "hang-up-cancels",
    title: "A client that hangs up has cancelled its request",
    category: "transport",
    points: 2,
    about: "A6 converse",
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
      const tool = { name: t.random.name() };
      const finished = await service.serves(() => http.result("tools/call", tool));
      const [started, stopped, hangUp] = [deferred<unknown>(), deferred(), new AbortController()];
      service.next(async (call) => {
        await call.onAbort(() => stopped.put());
        started.put(await call.isAborted());
        await stopped.value;
        return { returns: { content: [] } };
      });
      const body = http.client.compose("tools/call", tool);
      http.client.send("POST", { body, signal: hangUp.signal }).catch(() => {});
      const early = await t.until(started.value, "the handler to start");
      t.assert(!early, "This request's signal has fired, although its client still waits.");
      hangUp.abort();
      await t.until(stopped.value, "the handler's signal to fire");
      const late = await finished.isAborted();
      t.assert(!late, "The signal of the first request fired, although it was answered.");
    },
  },
];

export const oneUrl: Check[] = [
  {
    id: "both-eras-at-a-url",
    title: "One URL serves sessions and stateless requests",
    category: "transport",
    points: 3,
    about: "A8",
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
      const stateless = await overHttp(t, service, "both");
      const session = withStatuses(t, httpClient(t, stateless.url));
      const opened = await session.client.open();
      t.match(opened, { protocolVersion: VERSIONS.legacy }, "The result of initialize");

      const tool = { name: t.random.name() };
      for (const [era, http] of [
        ["modern", stateless],
        ["legacy", session],
      ] as const) {
        const call = await service.serves(() => http.result("tools/call", tool));
        t.match(
          call,
          { client: { protocolVersion: VERSIONS[era] } },
          `The ${era} request's context`,
        );
      }

      const { ok, status } = await session.client.send("DELETE");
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
    about: "A8",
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
        const headers = { "MCP-Protocol-Version": version };
        await service.neverGets(() => http.error(400, -32020, "tools/call", tool, headers));
      }
    },
  },
];
