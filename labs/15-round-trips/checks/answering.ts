import {
  type Action,
  type AnsweringOptions,
  brief,
  checkGroup,
  deferred,
  ELICIT,
  exactly,
  inAnyOrder,
  type Question,
  responsesTo,
  someElicitation,
  someRootsRequest,
  someSampling,
  someToolResult,
  type Tester,
} from "../../../grader/author.ts";
import { asks, CALL, clientRule, newClient } from "./fixtures.ts";

/** A call that cannot be completed. Its client is never to retry, and is served if it does. */
async function failingCall(
  t: Tester,
  options: AnsweringOptions,
  questions: Question[] = [someElicitation(t)],
) {
  const { wire, start, asked } = await newClient(t, { knows: questions, ...options });
  const call = await start();
  wire.on(CALL, (retry) => t.fail("Your client retried without the input asked for.", retry));
  wire.reply(call.sent, asks(questions, t.random.name()));
  return { call, asked };
}

export const answering = checkGroup({ points: 2 }, [
  {
    id: "answers-questions",
    title: "Each question goes to its handler, and each answer back under its key",
    category: "primitives",
    points: 4,
    about: "6",
    rule: clientRule("The client gathers the requested inputs before it retries."),
    nudge: "Two questions may have the same method. Only the key tells them apart.",
    outline:
      "Call `askEach` with a function that runs `answers.get(method)` on the params. In the retry loop, send the result of `answerAll` as `inputResponses`.",
    async run(t) {
      const declined = { ...someElicitation(t), answer: { action: "decline" } };
      const knows = t.random.shuffle([
        someElicitation(t),
        declined,
        someSampling(t),
        someRootsRequest(t),
      ]);
      const { wire, start, asked } = await newClient(t, { knows, bare: true });
      const call = await start();
      wire.reply(call.sent, asks(knows));
      const inputResponses = exactly(responsesTo(...knows));
      const retry = await wire.expect(CALL, { ...call.params, inputResponses });
      t.match(asked, inAnyOrder(knows.map(({ request }) => request)), "What the handlers got");
      const final = { resultType: "complete", ...someToolResult(t) };
      wire.reply(retry, final);
      await call.returns(final);
    },
  },
  {
    id: "nothing-stale",
    title: "A retry carries nothing from an older round",
    category: "wire-fidelity",
    points: 3,
    about: "6",
    rule: clientRule("If the result has no requestState, the retry has none."),
    nudge: "What is left in your params after the first retry?",
    outline: "Build each retry from the first `params` and the latest result alone.",
    async run(t) {
      const [first, second] = [someElicitation(t), someElicitation(t)];
      const { wire, start } = await newClient(t, { knows: [first, second] });
      let latest = (await start()).sent;
      for (const [questions, requestState] of [
        [[first], t.random.name()],
        [[second], undefined],
        [[], t.random.name()],
        [[{ ...second, key: first.key }], t.random.name()],
        [[first], undefined],
      ] as const) {
        wire.reply(latest, asks([...questions], requestState));
        const responses = exactly(responsesTo(...questions));
        const inputResponses = questions.length > 0 ? responses : undefined;
        latest = await wire.expect(CALL, { requestState, inputResponses });
      }
    },
  },
  {
    id: "calls-stay-apart",
    title: "Calls that run at the same time keep their own answers and state",
    category: "security",
    about: "6",
    rule: clientRule("Input and state serve the retry of their own request, and no other."),
    nudge: "Calls run side by side. Where do you keep the state?",
    outline: "Keep everything in local variables of the one request.",
    async run(t) {
      const knows = [someElicitation(t), someElicitation(t)];
      const { wire, start } = await newClient(t, { knows });
      const rounds = [];
      for (const question of knows) {
        rounds.push({ question, call: await start(), requestState: t.random.name() });
      }
      for (const { call, question, requestState } of rounds) {
        wire.reply(call.sent, asks([question], requestState));
      }
      for (const { call, question, requestState } of rounds) {
        const retry = await wire.next({ params: call.params }, `the retry of ${call.params.name}`);
        const inputResponses = exactly(responsesTo(question));
        t.match(retry.params, { requestState, inputResponses }, "The retry");
      }
      const { sent } = await start();
      t.match(sent.params, { requestState: undefined, inputResponses: undefined }, "A new call");
    },
  },
  {
    id: "unoffered-question",
    title: "A question with no handler fails the call before the user is asked anything",
    category: "permission-gating",
    about: "7",
    rule: brief("If one question has no handler, no handler runs and nothing is retried."),
    nudge: "Why have someone fill in a form for a call that cannot go on?",
    outline: "Look up the handlers of all the questions first, and only then `askEach`.",
    async run(t) {
      const question = someElicitation(t);
      const { wire, start } = await newClient(t, { offers: [ELICIT], knows: [question] });
      wire.reply((await start()).sent, asks([question]));
      await wire.expect(CALL, { inputResponses: responsesTo(question) });

      const { call, asked } = await failingCall(t, { offers: [ELICIT] }, [
        someElicitation(t),
        someSampling(t),
        someElicitation(t),
      ]);
      await call.failure("A call that needs sampling from a client with no model");
      t.assert(asked.length === 0, "The user was shown a form for a call that had to fail.");
    },
  },
  {
    id: "refusal-ends-call",
    title: "When the host refuses a question, the call ends with that refusal",
    category: "permission-gating",
    about: "7",
    rule: brief("A handler's exception is the call's exception, and nothing is retried."),
    nudge: "`inputResponses` has room for results only, and the server is not waiting.",
    outline: "Do not catch what a handler throws.",
    async run(t) {
      const refuses = { code: -1, message: t.random.text() };
      const questions = [someSampling(t), someElicitation(t)];
      const { call, asked } = await failingCall(t, { reacts: { refuses } }, questions);
      const { code, message } = await call.failure("A call whose sampling the user refuses");
      t.match({ code, message }, refuses, "The call's error");
      await t.settle();
      t.assert(
        asked.length === 1,
        "After the first refusal, the user was asked the next question.",
      );
    },
  },
  {
    id: "abort-while-asking",
    title: "An abort ends the call even while a form is open",
    category: "lifecycle",
    about: "7",
    rule: brief("The caller's signal ends the wait for a handler."),
    nudge: "No request is open while the user thinks, so the Peer cannot notice the abort.",
    outline: "Pass `options?.signal` to `answerAll`, and run handlers in `unlessAborted`.",
    async run(t) {
      const answer = deferred<Action>();
      const { call, asked } = await failingCall(t, { reacts: answer.value }, [
        someElicitation(t),
        someElicitation(t),
      ]);
      await t.settle();
      const wrong = `Forms are shown one at a time, so 1 should be open by now, not ${asked.length}.`;
      t.assert(asked.length === 1, wrong);
      await call.abort();
      const error = await call.failure("A call that is aborted while a form is open");
      t.match(
        error,
        { message: "The caller gave up" },
        "The call's error, which is the signal's reason,",
      );
      t.note("the person closes the form");
      answer.put({ returns: { action: "cancel" } });
      await t.settle();
      t.assert(asked.length === 1, "After the abort, the next form was still shown.");
      await t.settle();
      t.assert(asked.length === 1, "The next form was shown after the caller had given up.");
    },
  },
]);
