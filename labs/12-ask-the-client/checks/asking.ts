import {
  anyId,
  brief,
  checkGroup,
  containing,
  ELICIT,
  exactly,
  including,
  initializeParams,
  itemsOf,
  LIST_ROOTS,
  legacy,
  matches,
  SAMPLE,
} from "../../../grader/author.ts";
import {
  ALL_THREE,
  newServer,
  someForm,
  someGeneration,
  somePrompt,
  someRoots,
} from "./fixtures.ts";

const REQUESTS = "basic/index#requests";

export const ANSWER = "the handler to get the client's answer";

export const asking = checkGroup({ points: 2, about: "1 handle" }, [
  {
    id: "asks",
    title: "A handler's question goes to the client, and the answer comes back",
    category: "primitives",
    points: 3,
    rule: legacy(REQUESTS, "Either side may send a request, and the response repeats its id."),
    nudge:
      "The answer arrives through `handle`, like every message. What would the Session do with it?",
    outline:
      "In `handle`: if `isResponse(message)`, give it to `this.receiver` and return undefined. Pass other messages to `this.inner.handle`, a request with { ...extras, ask }, where `ask` calls `this.ask` with these extras. In `ask`: await `this.link.request` with the options { via: extras.send, signal: extras.signal }. Catch an RpcError, and throw a plain Error with its message.",
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client();
      const call = await server.call(wire);
      const exchanges = [
        [ELICIT, someForm(t), { action: "accept", content: { city: t.random.name() } }],
        [SAMPLE, somePrompt(t), someGeneration(t)],
        [LIST_ROOTS, undefined, { roots: someRoots(t) }],
      ] as const;
      for (const [method, params, result] of exchanges) {
        const answer = call.ask(method, params);
        wire.reply(await wire.expect(method, params && exactly(params)), result);
        t.match(await t.until(answer, ANSWER), exactly(result), "What `ask` gave the handler");
      }
      await call.succeeds();
      const passedOn = itemsOf(await server.remote.passedOn());
      t.assert(
        passedOn.every((each) => each?.message?.method !== undefined),
        "A response reached `this.inner`. It should go to `this.receiver` alone.",
      );

      t.note("A tool is added, which is announced only after notifications/initialized");
      await server.remote.addSlowTool(t.random.name(), () => {});
      await wire.expect("notifications/tools/list_changed");
    },
  },
  {
    id: "ids-collide",
    title: "The same id can be in use in both directions",
    category: "wire-fidelity",
    points: 3,
    rule: legacy(REQUESTS, "An id is unique only among the requests of one sender."),
    nudge: "A message with the id of your open question may be the client's own new request.",
    outline: "Decide with `isResponse`, never by looking the id up.",
    async run(t) {
      const server = await newServer(t);
      const wire = await server.connect();
      // Left to itself, the wire would pick numbers, which a question's id might then repeat.
      await wire.result("initialize", initializeParams(ALL_THREE), t.random.name());
      wire.notify("notifications/initialized");

      const first = await server.call(wire, { id: t.random.name() });
      const firstAnswer = first.ask(LIST_ROOTS);
      const firstQuestion = await wire.expect(LIST_ROOTS);
      t.note("The client's next request has the id of the server's open question");
      const { id } = t.match(firstQuestion, { id: anyId }, "The question");
      const second = await server.call(wire, { id });
      const secondAnswer = second.ask(LIST_ROOTS);
      const secondQuestion = await wire.expect(LIST_ROOTS);

      const [one, other] = [{ roots: someRoots(t) }, { roots: someRoots(t) }];
      wire.reply(secondQuestion, other);
      wire.reply(firstQuestion, one);
      t.match(await t.until(firstAnswer, ANSWER), one, "What the first handler got");
      t.match(await t.until(secondAnswer, ANSWER), other, "What the second handler got");
      await second.succeeds();
      await first.succeeds();
    },
  },
  {
    id: "own-client",
    title: "Only the client that was asked can answer, and unexpected answers are ignored",
    category: "security",
    rule: legacy(
      "client/elicitation#security-considerations",
      "A question is bound to the client that it was sent to.",
    ),
    nudge: "Each connection has a link of its own. Do you keep any state outside the class?",
    outline: "Use only `this.link` and `this.receiver`, and never respond to a response.",
    async run(t) {
      const server = await newServer(t);
      const [asked, other] = [await server.client(), await server.client()];
      const answer = (await server.call(asked)).ask(ELICIT, someForm(t));
      const question = await asked.expect(ELICIT);
      other.reply(question, { action: "accept", content: { city: t.random.name() } });
      asked.reply({ id: t.random.name() }, { action: "cancel" });
      await t.settle();
      asked.reply(question, { action: "decline" });
      t.match(await t.until(answer, ANSWER), { action: "decline" }, "What the handler got");
      await other.result("ping");
    },
  },
  {
    id: "client-refuses",
    title: "The client's error reaches the handler as a plain Error",
    category: "error-codes",
    about: "1 ask",
    rule: brief("A refused question fails with the client's message, but not as an RpcError."),
    nudge:
      "An RpcError from a tool becomes the error of tools/call. Would the client's -32601 be true of tools/call?",
    outline:
      "`await` the request inside a `try`. For an RpcError, throw `new Error(...)` with its message.",
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client();
      const call = await server.call(wire);
      for (const code of [-1, -32601, -32602, -32603, 0]) {
        const [answer, why] = [call.ask(SAMPLE, somePrompt(t)), t.random.text()];
        wire.refuse(await wire.expect(SAMPLE), code, why);
        const error = await t.rejection(answer, "A question that the client refused");
        t.assert(
          error.name !== "RpcError",
          "`ask` threw an RpcError, so the client's own code would become the answer to its call.",
        );
        t.match(error.message, containing(why), "The error's message");
      }
    },
  },
  {
    id: "question-belongs",
    title: "A question is sent as part of its call, and ends with it",
    category: "transport",
    about: "1 ask",
    rule: brief("A question goes by its call's `extras.send`, and `extras.signal` ends the wait."),
    nudge: "Over HTTP, each call has a stream of its own, and the client may have no other.",
    outline:
      "Request with the options `{ via: extras.send, signal: extras.signal }`, and keep `...extras` for the inner connection.",
    async run(t) {
      const server = await newServer(t);
      const marker = t.random.name();
      const wire = await server.client(ALL_THREE, { marker, send: true });
      const call = await server.call(wire);
      t.assert(
        call.marker === marker,
        "A field of the extras did not reach the handler's context.",
      );
      t.about = "1 handle";
      const notification = { message: { method: "notifications/initialized" }, marker };
      t.assert(
        matches(await server.remote.passedOn(), including(notification)),
        "A notification should reach `this.inner` with its `extras`.",
      );
      t.note("A second call has no `send` and no `signal` in its extras");
      await wire.remote.useExtras({});
      const other = await server.call(wire);

      t.about = "1 ask";
      const answer = call.ask(ELICIT, someForm(t));
      const question = await wire.expect(ELICIT);
      const throughExtras = await wire.remote.sentThroughExtras();
      t.assert(
        throughExtras === 1,
        "This should have gone through the call's `extras.send`.",
        question,
      );
      const otherAnswer = other.ask(LIST_ROOTS);
      const otherQuestion = await wire.expect(LIST_ROOTS);
      t.assert(
        (await wire.remote.sentThroughExtras()) === 1,
        "This question went through the `extras.send` of another call.",
        otherQuestion,
      );
      t.note("The first call's signal fires");
      await wire.remote.abort();
      await t.rejection(answer, "The question of a cancelled call");
      await t.rejection(call.ask(SAMPLE, somePrompt(t)), "A new question of a cancelled call");
      const roots = { roots: someRoots(t) };
      wire.reply(otherQuestion, roots);
      t.match(await t.until(otherAnswer, ANSWER), roots, "What the second handler got");
    },
  },
]);
