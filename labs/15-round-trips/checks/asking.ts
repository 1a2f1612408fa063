import {
  brief,
  checkGroup,
  exactly,
  modernMeta,
  OFFERS_ALL,
  present,
  requestsOf,
  responsesTo,
  someElicitation,
  someRootsRequest,
  someSampling,
  someVisit,
} from "../../../grader/author.ts";
import { asks, errorRule, everyWayTo, INVALID_PARAMS, newServer, serverRule } from "./fixtures.ts";

export const asking = checkGroup({ category: "primitives" }, [
  {
    id: "responses-reach-handler",
    title: "A handler gets the responses that came with its request",
    points: 2,
    about: "1 readRound",
    rule: brief("`context.round.responses` is this request's `inputResponses`, or `{}`."),
    nudge: "Most requests are not retries. What should their handlers find?",
    outline:
      "In `readRound`, default `inputResponses` to `{}` and return it as `responses`. If there is a `requestState`, add `state: sealer.open(requestState, request)`. In `identify`, return an object with the caller, the method, `name`, `uri` and `arguments`.",
    async run(t) {
      const server = await newServer(t);
      const { name, runs, final } = await server.handler(() => undefined);
      const wire = await server.client();
      for (const [method, params] of everyWayTo(name)) {
        for (const inputResponses of [
          responsesTo(someElicitation(t), someRootsRequest(t)),
          undefined,
        ]) {
          await wire.gives(method, { ...params, inputResponses }, final);
          const round = { responses: exactly(inputResponses ?? {}), state: undefined };
          t.match(runs.at(-1)?.round, round, "The handler's context.round");
        }
      }
    },
  },
  {
    id: "malformed-retry",
    title: "A malformed retry is refused before the handler runs",
    category: "error-codes",
    points: 2,
    about: "1 readRound",
    rule: brief("`inputResponses` is an object of objects and `requestState` a string, or -32602."),
    nudge: '`typeof` gives "object" for null and for arrays too.',
    outline:
      "Test `inputResponses` and each of its values with `isObject`. Test that a `requestState` other than undefined is a string. Throw an RpcError with InvalidParams if a test fails.",
    async run(t) {
      const server = await newServer(t);
      const { name, runs } = await server.handler(() => undefined);
      const wire = await server.client();
      const good = responsesTo(someElicitation(t));
      await wire.result("tools/call", { name, inputResponses: good });
      const oneBad = [7, null, [], "", false].map((bad) => ({ ...good, bad, last: {} }));
      for (const inputResponses of [null, [], [{}], "yes", "", 0, false, ...oneBad]) {
        await wire.error("tools/call", { name, inputResponses }, INVALID_PARAMS);
      }
      for (const requestState of [{ step: 2 }, [], null, 0, false]) {
        await wire.error("tools/call", { name, requestState }, INVALID_PARAMS);
      }
      t.assert(runs.length === 1, "The handler ran for a request that was then refused.");
    },
  },
  {
    id: "asks-in-the-result",
    title: "A tool, a prompt and a resource ask under the handler's own keys",
    points: 3,
    about: "2",
    rule: brief("The questions go out as the handler wrote them. No state, no `requestState`."),
    nudge: "A handler that keeps no state needs nothing sealed.",
    outline: "In `sendBack`, return the result as it is when its `requestState` is undefined.",
    async run(t) {
      const questions = [someElicitation(t), someSampling(t), someRootsRequest(t)];
      const server = await newServer(t);
      const _meta = { "com.example/trace": t.random.name() };
      const { name } = await server.handler(() => ({ ...asks(questions), _meta }));
      const wire = await server.client();
      const expected = { ...asks([]), inputRequests: exactly(requestsOf(...questions)), _meta };
      for (const [method, params] of everyWayTo(name)) {
        await wire.gives(method, params, expected);
      }
    },
  },
  {
    id: "asks-only-what-is-declared",
    title: "A question that this request has not declared becomes -32021",
    category: "permission-gating",
    points: 3,
    about: "2",
    rule: serverRule("A server sends no input request that the client has not declared."),
    nudge: "The undeclared question need not be the first, and each request declares anew.",
    outline: "Call `requireSupport(context, question)` for every value of `inputRequests`.",
    async run(t) {
      const server = await newServer(t);
      const { name } = await server.handler(() =>
        asks([someElicitation(t), someSampling(t), someRootsRequest(t)]),
      );
      const wire = await server.client();
      await wire.gives("tools/call", { name }, { inputRequests: present });
      for (const lacking of ["elicitation", "sampling", "roots"]) {
        const _meta = modernMeta({ ...OFFERS_ALL, [lacking]: undefined });
        const error = await wire.error("tools/call", { name, _meta }, -32021);
        t.match(error, { data: { requiredCapabilities: { [lacking]: {} } } }, "The error");
      }

      t.note("the handler asks for a form and for a visit to a URL, which was not declared");
      const picky = await server.handler(() =>
        asks([someElicitation(t), someVisit(t), someElicitation(t)]),
      );
      await wire.error("tools/call", { name: picky.name }, -32021);
      t.note("the handler leaves a state beside its question");
      const stateful = await server.handler(() => asks([someSampling(t)], 1));
      await wire.error("tools/call", { name: stateful.name, _meta: modernMeta() }, -32021);
    },
  },
  {
    id: "no-empty-round",
    title: "An input_required with no question and no state is never sent",
    category: "wire-fidelity",
    points: 1,
    about: "2",
    rule: serverRule("An input_required result has inputRequests, requestState or both."),
    nudge: "What would the client's retry look like?",
    outline: "In `sendBack`, throw an Error if there is neither a question nor a state.",
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client();
      const good = await server.handler(() => asks([someElicitation(t)]));
      await wire.result("tools/call", { name: good.name });
      for (const inputRequests of [undefined, {}]) {
        const { name } = await server.handler(() => ({ ...asks([]), inputRequests }));
        t.note(`the handler of ${name} returns input_required with no question and no state`);
        await wire.error("tools/call", { name });
      }
    },
  },
  {
    id: "answers-by-key",
    title: "answersTo picks each answer by its key, and ignores other keys",
    points: 2,
    about: "3",
    rule: errorRule("A server should ignore responses that it does not recognise."),
    nudge:
      'Which keys should you loop over: yours, or the client\'s? A "decline" is an answer too.',
    outline: "For each key of `questions`, copy `context.round.responses[key]` if it `fits`.",
    async run(t) {
      const declined = { ...someElicitation(t), answer: { action: "decline" } };
      const dismissed = { ...someElicitation(t), answer: { action: "cancel", _meta: {} } };
      const picks = [someElicitation(t), someSampling(t), someRootsRequest(t), declined, dismissed];
      const server = await newServer(t);
      const { name, runs } = await server.handler(() => undefined, { picks });
      const wire = await server.client();
      const inputResponses = {
        ...responsesTo(someElicitation(t), ...picks.toReversed()),
        unheard: {},
      };
      await wire.result("tools/call", { name, inputResponses });
      const none = "answersTo found no answers, although each fits. A decline and a cancel do too.";
      t.assert(runs[0]?.answers, none);
      t.match(runs[0]?.answers, exactly(responsesTo(...picks)), "What answersTo returned");
      t.match(runs[0]?.round, { responses: inputResponses }, "After answersTo, context.round");

      const incurious = await server.handler(() => undefined, { picks: [] });
      await wire.result("tools/call", { name: incurious.name, inputResponses });
      t.match(incurious.runs[0]?.answers, exactly({}), "For no questions, what answersTo returned");
    },
  },
  {
    id: "missing-answer-asked-again",
    title: "A missing or invalid answer is asked for again",
    points: 3,
    about: "3",
    rule: errorRule("If a needed answer is missing, a server should ask again rather than fail."),
    nudge: "The client wrote the answers, so having the right key proves nothing.",
    outline: "Return undefined from `answersTo` as soon as one answer does not pass `fits`.",
    async run(t) {
      const [first, second] = [someSampling(t), someElicitation(t)];
      const picks = [first, second];
      const server = await newServer(t);
      const { name, final } = await server.handler(
        (run) => (run?.answers ? undefined : asks(picks)),
        { picks },
      );
      const wire = await server.client();
      const retry = (inputResponses: object) => wire.result("tools/call", { name, inputResponses });
      t.match(await retry(responsesTo(...picks)), final, "The result, with both answers,");
      for (const lacking of [
        responsesTo(first),
        responsesTo(second, someElicitation(t)),
        responsesTo(first, { ...second, answer: { action: "accept", content: {} } }),
        responsesTo(first, { ...second, answer: first.answer }),
        responsesTo({ ...first, answer: { action: "decline" } }, second),
        responsesTo(first, { ...second, key: second.key.toUpperCase() }),
      ]) {
        t.match(await retry(lacking), asks(picks), "The result, with one good answer of two,");
      }
    },
  },
]);
