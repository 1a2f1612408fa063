import {
  brief,
  checkGroup,
  containing,
  deferred,
  exactly,
  legacy,
  oneOf,
} from "../../../grader/author.ts";
import { newClient } from "./fixtures.ts";

const PAIRING = legacy("basic/index#responses", "The id alone ties a response to its request.");

export const requests = checkGroup({ about: "2 request" }, [
  {
    id: "request",
    title: "A request goes out under a new id, and its result comes back",
    category: "wire-fidelity",
    points: 2,
    rule: legacy("basic/index#requests", "A request's id has not been used before in the session."),
    nudge:
      "`request` and `settle` work together. What must the first leave behind, so that the second can find the caller?",
    outline:
      "In `request`, take an id from `this.nextId++`. First call this.expect(id, options?.signal), and then this.transport.send(request(id, method, params), options). If the send rejects, reject the waiter from `this.take(id)`. Return the promise from `expect`. In `settle`, take the waiter for the response's id, if there is one. Resolve it with the result, or reject it with an RpcError.",
    async run(t) {
      const { client, answered } = await newClient(t);
      const [method, params] = [t.random.name(), { text: t.random.text(), _meta: { n: 0 } }];
      const first = await answered(client.request(method, params), method, {
        n: t.random.int(1, 999),
        _meta: { trace: t.random.text() },
      });
      t.match(first, { params: exactly(params) }, "The request");
      const second = await answered(client.request(method), method, { n: t.random.int(1, 999) });
      t.match(second, { params: oneOf(undefined, exactly({})) }, "The request without params");
      t.assert(second.id !== first.id, "Both requests have the same id.", second);
    },
  },
  {
    id: "any-order",
    title: "Replies find their callers in any order",
    category: "wire-fidelity",
    points: 3,
    about: "2 settle",
    rule: PAIRING,
    nudge: "The next message to arrive need not answer the oldest request.",
    outline:
      "Send at once, without waiting for earlier calls. In `settle`, go by `response.id` alone.",
    async run(t) {
      const { client, wire } = await newClient(t);
      const methods = Array.from({ length: 4 }, () => t.random.name());
      const calls = methods.map((method) => client.request(method));
      const sent = await Promise.all(methods.map((method) => wire.expect(method)));
      for (const request of [...t.random.shuffle(sent.slice(1)), ...sent.slice(0, 1)])
        wire.reply(request, { answers: request.method });
      const results = await t.until(Promise.all(calls), "all four calls to return");
      const expected = methods.map((answers) => ({ answers }));
      t.match(results, expected, "What the calls returned");
    },
  },
  {
    id: "error-response",
    title: "An error rejects its call with the code, message and data",
    category: "error-codes",
    points: 3,
    about: "2 settle",
    rule: brief("An error response becomes an RpcError with its code, message and data."),
    nudge: "A caller that gets `undefined` for an error will think that the call succeeded.",
    outline: "If the response has `error`, reject with new RpcError(code, message, data).",
    async run(t) {
      const { client, wire, answered } = await newClient(t);
      const [method, message, data] = [t.random.name(), t.random.text(), { why: t.random.name() }];
      const [call, code] = [client.request(method), t.random.int(-32000, -1)];
      const otherMethod = t.random.name();
      const other = client.request(otherMethod);
      await t.settle();
      wire.refuse(await wire.expect(method), code, message, data);
      const error = await t.rejection(call, "A refused request");
      const expected = { name: "RpcError", code, message: containing(message), data };
      t.match(error, expected, "The exception");
      await answered(other, otherMethod, {});
      await answered(client.request(method), method, { n: t.random.int(1, 999) });
    },
  },
  {
    id: "stray-responses",
    title: "A response that nobody waits for is ignored",
    category: "wire-fidelity",
    points: 2,
    about: "2 settle",
    rule: PAIRING,
    nudge: 'A response can be late, repeated or without an id. Is "1" the same id as 1?',
    outline: "`this.take(id)` may give undefined. Do nothing then.",
    async run(t) {
      const { client, wire } = await newClient(t);
      const [method, result] = [t.random.name(), { text: t.random.text() }];
      const call = client.request(method);
      const request = await wire.expect(method);
      wire.never({ method: undefined }, "Your client answered a response.");
      const lookalike = typeof request.id === "number" ? String(request.id) : t.random.int(1, 999);
      for (const id of [t.random.name(), lookalike, "constructor"])
        wire.reply({ id }, { text: "for someone else" });
      for (const id of [undefined, null, t.random.name()])
        wire.refuse({ id }, -32700, "Parse error");
      wire.reply(request, result);
      wire.reply(request, { text: "a second time" });
      t.match(await call, result, "What the call returned");
    },
  },
  {
    id: "early-answer",
    title: "A response that arrives before send has finished is not lost",
    category: "transport",
    points: 1,
    rule: brief(
      "Expect the answer before sending. Over HTTP it arrives while `send` is still running.",
    ),
    nudge: "Is anyone waiting for the id while you await `send`?",
    outline: "Call `this.expect` first, and `transport.send` second.",
    async run(t) {
      const { client, wire, transport } = await newClient(t);
      const [method, result] = [t.random.name(), { text: t.random.text() }];
      const sent = deferred<undefined>();
      await transport.endSendsWith(() => sent.value);
      const call = client.request(method);
      wire.reply(await wire.expect(method), result);
      await t.settle();
      t.note("only now does send resolve");
      sent.put(undefined);
      const returned = await t.until(call, "the call to return its answer");
      t.match(returned, result, "What the call returned");
    },
  },
  {
    id: "send-fails",
    title: "A failed send fails its own call, and no other",
    category: "transport",
    points: 2,
    rule: brief("If the transport rejects a message, the call rejects with that error."),
    nudge: "`transport.send` returns a promise. What if it rejects?",
    outline: "Catch its error, and reject the waiter that `this.take(id)` gives.",
    async run(t) {
      const { client, wire, transport, answered } = await newClient(t);
      const [method, reason] = [t.random.name(), t.random.text()];
      const earlier = client.request(method);
      await t.settle();
      await transport.endSendsWith(() => reason);
      t.note(`the next send rejects with "${reason}"`);
      const error = await t.rejection(
        client.request(t.random.name()),
        "A request that could not be sent",
      );
      t.match(error, { message: containing(reason) }, "The exception");
      await answered(earlier, method, { text: t.random.text() });

      const late = deferred<string>();
      await transport.endSendsWith(() => late.value);
      await t.rejection(client.abandon(t.random.name()), "A request whose signal has fired");
      t.note("its send rejects only now, when nobody waits for it any more");
      late.put(reason);
      await t.settle();

      const [slow, slowMethod] = [deferred<string>(), t.random.name()];
      await transport.endSendsWith(() => slow.value);
      const failing = client.request(slowMethod);
      await wire.expect(slowMethod);
      await transport.endSendsWith(() => undefined);
      const later = client.request(method);
      await t.settle();
      t.note(`the send of ${slowMethod} rejects only now, after another request has gone out`);
      slow.put(reason);
      await t.rejection(failing, "A request that could not be sent");
      const next = await answered(client.request(slowMethod), slowMethod, {});
      t.assert(wire.all({ id: next.id }).length === 1, "This id has been used before.", next);
      await answered(later, method, {});
    },
  },
  {
    id: "options",
    title: "Options reach the transport, and a signal ends the wait",
    category: "transport",
    points: 1,
    rule: brief("`options` go to `transport.send`, and `options.signal` to `this.expect`."),
    nudge: "Labs 11 and 13 build cancellation on this.",
    outline: "this.expect(id, options?.signal), and this.transport.send(message, options).",
    async run(t) {
      const { client, wire, answered, options, optionsArrived } = await newClient(t);
      const [method, unwanted] = [t.random.name(), t.random.name()];
      await answered(client.request(method, {}, options), method, {});
      await optionsArrived();
      await answered(client.request(method), method, {});
      t.match(
        await client.lastOptions(),
        { marker: undefined },
        "The options argument of the next send",
      );
      await t.rejection(client.abandon(t.random.name()), "A request whose signal has fired");
      wire.never(
        { method: unwanted },
        "This was sent, although its signal had fired. Call `expect` first.",
      );
      await t.rejection(
        client.abandonFirst(unwanted),
        "A request whose signal fired before it began",
      );
    },
  },
]);
