import {
  brief,
  type Check,
  exactly,
  modern,
  oneOf,
  someToolResult,
} from "../../../grader/author.ts";
import { asks, clientRule, everyWayTo, MAX_ROUNDS, newClient } from "./fixtures.ts";

export const retrying: Check[] = [
  {
    id: "echoes-state",
    title: "A retry repeats the request under a new id, with the state untouched",
    category: "wire-fidelity",
    points: 4,
    about: "6",
    rule: clientRule("The client echoes the exact requestState, in a request with a new id."),
    hints: {
      nudge: "The state may look like JSON, or be empty. It is none of the client's business.",
      outline: "While `isInputRequired`, send `{ ...params, requestState }` on the same link.",
    },
    async run(t) {
      const { wire, start } = await newClient(t);
      for (const [method, params] of everyWayTo(t.random.name())) {
        const call = await start(method, { ...params, _meta: { traceparent: t.random.name() } });
        let latest = call.sent;
        for (const requestState of [`{ "n": 1.0, "é": "${t.random.text()}" } `, ""]) {
          wire.reply(latest, asks([], requestState));
          const inputResponses = oneOf(undefined, exactly({}));
          const retry = await wire.expect(method, { ...call.params, requestState, inputResponses });
          t.assert(retry.id !== latest.id, "The retry has the id of the request before.", retry);
          latest = retry;
        }
        // With no resultType, which means "complete".
        const final = someToolResult(t);
        wire.reply(latest, final);
        await call.returns(final);
      }
    },
  },
  {
    id: "retry-is-a-call",
    title: "A retry can fail, or be aborted, like any request",
    category: "error-codes",
    points: 2,
    about: "6",
    rule: brief("Every round gets the caller's `options`, and its error is the call's error."),
    hints: {
      nudge: "The caller's signal, time-out and progress handler are all in `options`.",
      outline: "Pass `options` to each `link.request`, and catch nothing.",
    },
    async run(t) {
      const { wire, start } = await newClient(t);
      const refused = await start();
      wire.reply(refused.sent, asks([], t.random.name()));
      const code = t.random.int(-30000, -1000);
      wire.refuse(await wire.expect("tools/call"), code, t.random.text());
      const error = await refused.failure("A call whose retry is refused");
      t.match(error.code, code, "The error's code");

      const aborted = await start();
      wire.reply(aborted.sent, asks([], t.random.name()));
      await wire.expect("tools/call");
      await aborted.abort();
      await aborted.failure("A call that is aborted during its retry");
    },
  },
  {
    id: "gives-up",
    title: "A server that never stops asking cannot hold the client for ever",
    category: "security",
    points: 2,
    about: "6",
    rule: brief("A client sends at most MAX_ROUNDS retries, and then fails the call."),
    hints: {
      nudge: "A result with only a state needs no user, so nothing slows the loop down.",
      outline: "Count the retries of this one call, and throw at MAX_ROUNDS.",
    },
    async run(t) {
      const { wire, start } = await newClient(t);
      // Two calls, since the count belongs to the call and not to the link.
      const calls = [await start(), await start()];
      let retries = 0;
      wire.on("tools/call", () =>
        ++retries > 3 * MAX_ROUNDS ? someToolResult(t) : asks([], t.random.name()),
      );
      for (const call of calls) {
        retries = 0;
        wire.reply(call.sent, asks([], t.random.name()));
        await call.failure(`A call that gets input_required over ${MAX_ROUNDS} times`);
        const message = `Your client should retry ${MAX_ROUNDS} times, but did ${retries} times.`;
        t.assert(Math.abs(retries - MAX_ROUNDS) <= 1, message);
      }
    },
  },
  {
    id: "three-methods-only",
    title: "input_required in answer to any other method is an error",
    category: "wire-fidelity",
    points: 1,
    about: "6",
    rule: modern(
      "basic/patterns/mrtr#supported-requests",
      "Only tools/call, prompts/get and resources/read may be answered with input_required.",
    ),
    hints: {
      nudge: "A host lists tools without being told to. Should that be able to open a dialog?",
      outline: "Throw instead of retrying unless ROUND_TRIP_METHODS has the method.",
    },
    async run(t) {
      const { wire, start } = await newClient(t);
      const tools = [{ name: t.random.name(), inputSchema: { type: "object" } }];
      wire.reply((await start()).sent, asks([], t.random.name()));
      await wire.expect("tools/call");
      const plain = await start("tools/list", {});
      wire.reply(plain.sent, { resultType: "complete", tools });
      await plain.returns({ tools });

      const odd = await start("tools/list", {});
      wire.on("tools/list", () => ({ resultType: "complete", tools }));
      wire.reply(odd.sent, asks([], t.random.name()));
      await odd.failure("A tools/list that gets input_required");
    },
  },
];
