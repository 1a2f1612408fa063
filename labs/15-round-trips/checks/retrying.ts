import {
  brief,
  checkGroup,
  modern,
  someElicitation,
  someError,
  someToolResult,
} from "../../../grader/author.ts";
import { asks, clientRule, everyWayTo, MAX_ROUNDS, newClient } from "./fixtures.ts";

export const retrying = checkGroup({ about: "6" }, [
  {
    id: "echoes-state",
    title: "A retry repeats the request under a new id, with the state untouched",
    category: "wire-fidelity",
    points: 4,
    rule: clientRule("The client echoes the exact requestState, in a request with a new id."),
    nudge: "The state may look like JSON, or be empty. May a client look inside it?",
    outline:
      "Await `link.request`. While the result `isInputRequired`, send `{ ...params, requestState }` on the same link, with the same `options`. Return any other result as it is.",
    async run(t) {
      const { wire, start } = await newClient(t);
      for (const [method, params] of everyWayTo(t.random.name())) {
        const call = await start(method, { ...params, _meta: { traceparent: t.random.name() } });
        let latest = call.sent;
        for (const requestState of [`{ "n": 1.0, "é": "${t.random.text()}" } `, ""]) {
          wire.reply(latest, asks([], requestState));
          const retry = await wire.expect(method, {
            ...call.params,
            requestState,
            inputResponses: undefined,
          });
          t.assert(retry.id !== latest.id, "The retry has the id of the request before.", retry);
          latest = retry;
        }
        // With no resultType, which means "complete".
        const final = someToolResult(t);
        wire.reply(latest, final);
        await call.returns(final);
      }

      t.note("lab 16's tasks are another type of result, and no reason to retry");
      const [call, task] = [await start(), { resultType: "task", requestState: t.random.name() }];
      wire.on("tools/call", (retry) => t.fail("Only input_required asks for a retry.", retry));
      wire.reply(call.sent, task);
      await call.returns(task);
    },
  },
  {
    id: "retry-is-a-call",
    title: "A retry can fail, or be aborted, like any request",
    category: "error-codes",
    points: 2,
    rule: brief("Every round gets the caller's `options`, and its error is the call's error."),
    nudge: "The caller's signal, time-out and progress handler are all in `options`.",
    outline: "Pass `options` to each `link.request`, and catch nothing.",
    async run(t) {
      const { wire, start, hasOptions } = await newClient(t);
      const refused = await start();
      let latest = refused.sent;
      hasOptions(latest);
      for (const _twice of [1, 2]) {
        wire.reply(latest, asks([], t.random.name()));
        latest = await wire.expect("tools/call");
        hasOptions(latest);
      }
      const error = { ...someError(t), code: -32602 };
      wire.refuse(latest, error.code, error.message, error.data);
      t.match(await refused.failure("A call whose retry is refused"), error, "The call's error");

      const aborted = await start();
      wire.reply(aborted.sent, asks([], t.random.name()));
      await wire.expect("tools/call");
      await aborted.abort();
      await aborted.failure("A call that is aborted during its retry");
    },
  },
  {
    id: "gives-up",
    title: "The client gives up on a server that never stops asking",
    category: "security",
    points: 2,
    rule: brief("A client sends at most MAX_ROUNDS retries, and then fails the call."),
    nudge: "A result with only a state needs no user, so nothing slows the loop down.",
    outline: "Count the retries of this one call, and throw at MAX_ROUNDS.",
    async run(t) {
      const { wire, start } = await newClient(t);
      // Two calls, since the count belongs to the call and not to the link.
      const [calls, last] = [[await start(), await start()], await start()];
      let retries = 0;
      wire.on("tools/call", () =>
        ++retries > 3 * MAX_ROUNDS ? someToolResult(t) : asks([], t.random.name()),
      );
      for (const call of calls) {
        retries = 0;
        wire.reply(call.sent, asks([], t.random.name()));
        await call.failure(`A call that gets input_required over ${MAX_ROUNDS} times`);
        const message = `Your client should retry ${MAX_ROUNDS} times, but did ${retries} times.`;
        t.assert(retries === MAX_ROUNDS, message);
      }

      t.note(`another call has its result in retry ${MAX_ROUNDS}, just in time`);
      const final = someToolResult(t);
      retries = 0;
      wire.on("tools/call", () => (++retries === MAX_ROUNDS ? final : asks([], "the same state")));
      wire.reply(last.sent, asks([], "the same state"));
      await last.returns(final);
    },
  },
  {
    id: "three-methods-only",
    title: "input_required in answer to any other method is an error",
    category: "wire-fidelity",
    points: 1,
    rule: modern(
      "basic/patterns/mrtr#supported-requests",
      "Only tools/call, prompts/get and resources/read may be answered with input_required.",
    ),
    nudge: "A host lists tools without being told to. Should that be able to open a dialog?",
    outline: "Throw instead of retrying unless ROUND_TRIP_METHODS has the method.",
    async run(t) {
      const question = someElicitation(t);
      const { wire, start, asked, hasOptions } = await newClient(t, { knows: [question] });
      const tools = [{ name: t.random.name(), inputSchema: { type: "object" } }];
      wire.reply((await start()).sent, asks([], t.random.name()));
      await wire.expect("tools/call");
      const plain = await start("tools/list", {});
      wire.reply(plain.sent, { resultType: "complete", tools });
      await plain.returns({ tools });
      hasOptions(plain.sent);

      for (const method of ["tools/list", "resources/list", "tasks/get", "com.example/other"]) {
        const odd = await start(method, {});
        wire.on(method, () => ({ resultType: "complete", tools }));
        wire.reply(odd.sent, asks(method === "tools/list" ? [] : [question], t.random.name()));
        await odd.failure(`A ${method} that gets input_required`);
        t.assert(asked.length === 0, `The user was shown a form for ${method}, which may not ask.`);
      }
    },
  },
]);
