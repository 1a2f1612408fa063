import {
  checkGroup,
  deferred,
  exactly,
  handled,
  META,
  modern,
  modernMeta,
  show,
} from "../../../grader/author.ts";
import { overHttp } from "./http.ts";
import { ACKNOWLEDGED, changed, newService, tagged } from "./service.ts";

export const HTTP = "basic/transports/streamable-http";

export const endpoint = checkGroup({ category: "transport", about: "A6 converse" }, [
  {
    id: "any-instance",
    title: "Requests that are spread over two server instances all work",
    points: 3,
    rule: modern(
      "basic/index#statelessness",
      "A request holds all that is needed to serve it, so there is no session.",
    ),
    nudge: "A POST needs one connection and one Reply. What must be left when it is over?",
    outline:
      "Make a `new Reply(response)`, and open a connection with `accept`. Await its `handle` with the request and the extras, call `reply.finish(answer, statusOf(request, answer))`, and close the connection. Set no Mcp-Session-Id, and ignore one.",
    async run(t) {
      const services = [await newService(t), await newService(t)];
      const instances = [];
      for (const service of services) instances.push({ service, http: await overHttp(t, service) });
      for (const { service, http } of [...instances, ...t.random.shuffle(instances)]) {
        const capabilities = { experimental: { [t.random.name()]: {} } };
        const params = { name: t.random.name(), _meta: modernMeta(capabilities) };
        const session = { "Mcp-Session-Id": t.random.plainName() };
        const call = await service.serves(() => http.result("tools/call", params, session));
        const named = http.client.replies.at(-1)?.header("mcp-session-id");
        t.assert(named === undefined, "This era has no sessions, yet the reply names one.");
        const client = { capabilities: exactly(capabilities) };
        t.match(call, { client, marker: service.marker }, "The context");
      }
      for (const { service, http } of instances) {
        service.next(() => ({ refuses: { code: -32602, message: "No" } }));
        await http.client.request("tools/call", { name: t.random.name() });
        // By the time that this one has started, the others are over even for code that closes late.
        const held = service.holdsNext();
        http.client.wire.send("tools/call", { name: t.random.name() });
        const running = await held;
        const closed = await service.remote.closed();
        const wrong = `Two requests have succeeded, one has failed, and one is running. So 3 connections should have been closed, not ${show(closed)}.`;
        t.assert(closed === 3, wrong);
        await running.finish({ returns: { content: [] } });
        await http.client.wire.next({ result: { content: [] } }, "an answer to tools/call");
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
    nudge: "-32602 comes with two different statuses. What tells the cases apart?",
    outline: "404 for MethodNotFound. 400 if `isModernError` or not `hasRequiredMeta`. Else 200.",
    async run(t) {
      const service = await newService(t);
      const http = await overHttp(t, service);
      const tool = { name: t.random.name() };
      await service.serves(() => http.result("tools/call", tool));
      await http.error(404, -32601, `com.example/${t.random.name()}`);
      await http.error(400, -32602, "tools/call", { ...tool, _meta: undefined });
      for (const lacking of [META.protocolVersion, META.clientCapabilities]) {
        const _meta = { ...modernMeta(), [lacking]: undefined };
        await http.error(400, -32602, "tools/call", { ...tool, _meta });
      }
      const future = `${t.random.int(2030, 2999)}-01-01`;
      const _meta = { ...modernMeta(), [META.protocolVersion]: future };
      await http.error(400, -32022, "tools/call", { ...tool, _meta });

      for (const [code, status] of [
        [-32020, 400],
        [-32021, 400],
        [-32601, 404],
        [-32602, 200],
        [-32603, 200],
        [-32600, 200],
        [-32700, 200],
        [-32019, 200],
        [-32000, 200],
      ] as const) {
        const data = { requiredCapabilities: { roots: {} } };
        service.next(() => ({ refuses: { code, message: "No", data } }));
        t.note(`the handler refuses with ${code}`);
        await http.error(status, code, "tools/call", tool);
      }
      t.note("the handler refuses with a code that is only near those of this era");
      const violations = t.violations.length;
      service.next(() => ({ refuses: { code: -32023, message: "No" } }));
      await http.error(200, -32023, "tools/call", tool);
      // The code is reserved, but it was the grader's handler that chose it.
      t.violations.length = violations;
      service.next(() => ({ returns: { content: [], isError: true } }));
      await http.result("tools/call", tool);
    },
  },
  {
    id: "streamed-news",
    title: "A subscription is a POST whose reply stays open",
    points: 2,
    rule: modern(
      `${HTTP}#receiving-messages`,
      "A request's notifications travel on its own event stream.",
    ),
    nudge: "There is no GET stream any more. Where else could a notification go?",
    outline: "Open the connection with `accept((message) => reply.send(message))`.",
    async run(t) {
      const service = await newService(t);
      const http = await overHttp(t, service);
      const { wire } = http.client;
      const id = wire.send("subscriptions/listen", { notifications: { toolsListChanged: true } });
      await wire.expect(ACKNOWLEDGED, tagged(id));
      await service.serves(() => http.result("tools/call", { name: t.random.name() }));
      for (const _twice of [1, 2]) {
        await service.announce(changed("tools"));
        await wire.expect(changed("tools"), tagged(id));
      }
    },
  },
  {
    id: "hang-up-cancels",
    title: "A client that disconnects has cancelled its request",
    points: 2,
    rule: modern(
      `${HTTP}#cancellation`,
      "A server takes a closed response stream as the cancellation of its request.",
    ),
    nudge:
      'The response emits "close" after every reply, also a finished one. The request emits it too early.',
    outline:
      'Make an AbortController, and give `handle` the extras `{ ...extras, signal }`. On the response\'s "close" event, abort unless `response.writableEnded`.',
    async run(t) {
      const service = await newService(t);
      const http = await overHttp(t, service);
      const tool = { name: t.random.name() };
      const finished = await service.serves(() => http.result("tools/call", tool));
      async function start() {
        const [held, connection] = [service.holdsNext(), new AbortController()];
        const body = http.client.compose("tools/call", {
          ...tool,
          _meta: { ...modernMeta(), progressToken: 1 },
        });
        const reply = handled(http.client.send("POST", { body, signal: connection.signal }));
        return { call: await held, reply, connection };
      }
      const [silent, streaming] = [await start(), await start()];
      await streaming.call.notify("notifications/progress", { progressToken: 1, progress: 1 });
      await t.until(streaming.reply, "the reply with the progress report to start");

      for (const [{ call, connection }, when] of [
        [silent, "before its reply has started"],
        [streaming, "while its reply is a stream"],
      ] as const) {
        const early = await call.isAborted();
        t.assert(!early, "This request's signal has fired, although its client still waits.");
        const stopped = deferred();
        await call.onAbort(() => stopped.put());
        connection.abort();
        await t.until(stopped.value, `the signal of a request whose client disconnects ${when}`);
        await call.finish({ returns: { content: [] } });
      }
      await service.serves(() => http.result("tools/call", tool));
      const closed = await service.remote.closed();
      t.assert(
        Number(closed) >= 3,
        "A client has disconnected, but its connection was never closed.",
      );
      const late = await finished.isAborted();
      t.assert(!late, "The signal of the first request fired, although it was answered.");
    },
  },
]);
