import {
  brief,
  checkGroup,
  ELICIT,
  exactly,
  OFFERS_ALL,
  type Question,
  responsesTo,
  SAMPLE,
  sdkTransport,
  someElicitation,
  someSampling,
  type Tester,
  VERSIONS,
} from "../../../grader/author.ts";
import { asks, MAX_ROUNDS, newServer, type StudentServer, serverRule } from "./fixtures.ts";

/** A handler that needs a form first and the model second, with a state in between. */
async function twoSteps(t: Tester, server: StudentServer) {
  const [first, second] = [someElicitation(t), someSampling(t)];
  const state = { saved: t.random.text() };
  const handler = await server.handler((run) => {
    const responses = run?.round?.responses;
    if (responses?.[second.key]) return undefined;
    return responses?.[first.key] ? asks([second], state) : asks([first]);
  });
  const finished = (result: unknown) => {
    t.match(result, { content: handler.final.content }, "The result of the call");
    const round = { responses: { [second.key]: second.answer }, state: exactly(state) };
    t.match(handler.runs.at(-1)?.round, round, "The handler's last context.round");
  };
  return { ...handler, first, second, finished };
}

export const clients = checkGroup({ about: "5" }, [
  {
    id: "official-client",
    title: "The official client gets through a call of three rounds",
    category: "wire-fidelity",
    points: 2,
    about: "1 readRound",
    rule: serverRule("A server may answer a retry with another input_required."),
    nudge: "This is TODOs 1, 2 and 4 together, with a client that you did not write.",
    outline: "Seal the state on the way out, and open it for the same `identify` on the way in.",
    async run(t) {
      const { Client } = await t.graderWork(import("@modelcontextprotocol/client"));
      const server = await newServer(t);
      const { name, first, second, finished } = await twoSteps(t, server);
      const client = new Client(
        { name: "official", version: "1.0.0" },
        { capabilities: OFFERS_ALL, versionNegotiation: { mode: { pin: VERSIONS.modern } } },
      );
      client.setRequestHandler(ELICIT, () => first.answer);
      client.setRequestHandler(SAMPLE, () => second.answer);
      t.cleanUp(() => client.close());
      await t.blame(client.connect(sdkTransport(await server.connect())), "Connecting");
      finished(await t.blame(client.callTool({ name }), "The official client's call"));
    },
  },
  {
    id: "older-client-asked",
    title: "The same handler serves a 2025-11-25 client, which is asked directly",
    category: "lifecycle",
    points: 3,
    rule: brief("In a session, the server asks with requests, and runs the handler again itself."),
    nudge: "Such a client does not know input_required, but it answers requests.",
    outline:
      "Start with `attempt({ responses: {} })`. While the result `isInputRequired`, get the responses from `askEach(inputRequests, context.ask)`, and call `attempt` with them and the result's `requestState` as `state`. Return the last result.",
    async run(t) {
      const server = await newServer(t);
      const { name, runs, first, second, finished } = await twoSteps(t, server);
      const wire = await server.connect();
      await wire.open("legacy", OFFERS_ALL);
      for (const { request, answer } of [first, second]) wire.on(request.method, () => answer);
      finished(await wire.result("tools/call", { name }));
      t.match(runs[1]?.round, { responses: responsesTo(first) }, "The second context.round");
      const questions = wire.heard.filter(({ method }) => method);
      t.match(questions, [first.request, second.request], "The list of your server's requests");

      t.note("a handler leaves a state in some rounds, and asks in some");
      const rounds: [Question[], unknown][] = [
        [[first, second], 0],
        [[first], undefined],
        [[], ""],
        [[second], null],
      ];
      const left = rounds.map(([questions, state]) => asks(questions, state));
      const own = { resultType: "com.example/later", content: [] };
      const longer = await server.handler(() => left.shift() ?? own);
      await wire.gives("tools/call", { name: longer.name }, own);
      for (const [at, [questions, state]] of [[[], undefined] as const, ...rounds].entries()) {
        const round = { responses: exactly(responsesTo(...questions)), state };
        t.match(longer.runs[at]?.round, round, `In run ${at + 1}, the handler's context.round`);
      }

      t.note("the client refuses a question");
      wire.on(ELICIT, (question) => wire.refuse(question, -1, "No"));
      const refused = await server.handler(() => asks([first, second]));
      const before = wire.all({ method: SAMPLE }).length;
      const response = await wire.request("tools/call", { name: refused.name });
      t.assert(response.error || response.result?.isError, "This call should fail.", response);
      t.assert(refused.runs.length === 1, "The handler ran again, although there was no answer.");
      const next = wire.all({ method: SAMPLE })[before];
      t.assert(!next, "`askEach` asks one at a time, so a refusal leaves the rest unasked.", next);
    },
  },
  {
    id: "older-client-undeclared",
    title: "A 2025-11-25 client is not asked what it has not declared either",
    category: "permission-gating",
    points: 1,
    rule: brief("Each question passes `requireSupport` before it is asked, in both eras."),
    nudge: "`context.ask` sends whatever it is given.",
    outline: "In `askInPlace`, call `requireSupport` for each question before `askEach`.",
    async run(t) {
      const server = await newServer(t);
      const { name, first, second } = await twoSteps(t, server);
      const wire = await server.connect();
      await wire.open("legacy", { elicitation: {} });
      wire.on(ELICIT, () => first.answer).on(SAMPLE, () => second.answer);
      wire.never({ method: SAMPLE }, "Your server asked for sampling, which was not declared.");
      const response = await wire.request("tools/call", { name });
      t.takeLastLook();
      t.match(wire.all({ method: ELICIT }), [first.request], "The list of elicitations");
      t.assert(response.error || response.result?.isError, "This call should fail.", response);

      t.note("a handler asks a declared question and an undeclared one in the same round");
      const both = await server.handler(() => asks([first, second]));
      await wire.request("tools/call", { name: both.name });
      const [, needless] = wire.all({ method: ELICIT });
      t.assert(!needless, "The user was shown a form for a call that had to fail.", needless);
    },
  },
  {
    id: "older-client-limit",
    title: "A handler that never stops asking is stopped",
    category: "lifecycle",
    points: 1,
    rule: brief("The server runs a handler again at most MAX_ROUNDS times."),
    nudge: "Here the server does the looping, so no client can put an end to it.",
    outline: "Count the rounds in `askInPlace`, and throw at MAX_ROUNDS.",
    async run(t) {
      const server = await newServer(t);
      let rounds = 0;
      const { name } = await server.handler(() =>
        ++rounds > 3 * MAX_ROUNDS ? undefined : asks([], rounds),
      );
      const wire = await server.connect();
      await wire.open("legacy", OFFERS_ALL);
      const response = await wire.request("tools/call", { name });
      const message = `The handler should run ${MAX_ROUNDS + 1} times, but ran ${rounds} times.`;
      t.assert(rounds === MAX_ROUNDS + 1, message, response);
      t.assert(response.error || response.result?.isError, "This call should fail.", response);

      t.note(`another handler has its result in run ${MAX_ROUNDS + 1}, just in time`);
      rounds = 0;
      const slow = await server.handler(() =>
        ++rounds > MAX_ROUNDS ? undefined : asks([], rounds),
      );
      await wire.gives("tools/call", { name: slow.name }, slow.final);
    },
  },
]);
