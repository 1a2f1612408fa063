import {
  type AnsweringOptions,
  answeringClient,
  anyText,
  connector,
  modern,
  modernMeta,
  OFFERS_ALL,
  passTime,
  type Question,
  type Received,
  requestsOf,
  responsesTo,
  someElicitation,
  someToolResult,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

export const INVALID_PARAMS = -32602;
export const CALL = "tools/call";

export const MAX_ROUNDS = 10;

export const serverRule = (says: string) =>
  modern("basic/patterns/mrtr#server-requirements-basic-workflow", says);
export const clientRule = (says: string) =>
  modern("basic/patterns/mrtr#client-requirements-basic-workflow", says);
export const errorRule = (says: string) => modern("basic/patterns/mrtr#error-handling", says);

/** An `input_required` result. */
export function asks(questions: Question[], requestState?: unknown) {
  const inputRequests = questions.length > 0 ? requestsOf(...questions) : undefined;
  return { resultType: "input_required", inputRequests, requestState };
}

/** The three requests that may take several rounds, each aimed at the handler of this name. */
export function everyWayTo(name: string): [string, object][] {
  return [
    ["tools/call", { name }],
    ["prompts/get", { name }],
    ["resources/read", { uri: `lab://${name}` }],
  ];
}

type Run = Omit<Received<Harness.Run>, "returns">;

/** Gives the handler's interim result, or undefined when it has all that it needs. */
type Behaviour = (run: Run) => object | undefined;

export async function newServer(t: Tester, options: { secret?: string; ttlMs?: number } = {}) {
  const remote = await t.harness<typeof Harness>().createServer(options);
  const connect = connector(t, "server", remote.connect);
  return {
    connect,
    async client(subject?: string) {
      return Object.assign(await connect(subject, subject), { meta: modernMeta(OFFERS_ALL) });
    },
    advance: (ms: number) => passTime(t, remote, ms),
    /** Registers a handler that runs here. With `picks`, it calls `answersTo` about those. */
    async handler(behave: Behaviour, extra: { name?: string; picks?: Question[] } = {}) {
      const { name = t.random.name(), picks } = extra;
      const runs: Run[] = [];
      // It serves as a tool, a prompt and a resource, so its result has the fields of all three.
      const final = { ...someToolResult(t), messages: [], contents: [] };
      const fixture = ({ returns, ...run }: Received<Harness.Run>) => {
        runs.push(run);
        void returns(behave(run) ?? final);
      };
      await remote.add(name, fixture, picks && requestsOf(...picks));
      return { name, runs, final };
    },
  };
}

export type StudentServer = Awaited<ReturnType<typeof newServer>>;

/** A handler that asks once and leaves itself a state. */
export async function statefulHandler(t: Tester, server: StudentServer, name?: string) {
  const question = someElicitation(t);
  const state = { order: t.random.name(), price: t.random.int(100, 999) };
  const handler = await server.handler(
    (run) => (run?.round?.state === undefined ? asks([question], state) : undefined),
    { name },
  );
  return { ...handler, state, inputResponses: responsesTo(question) };
}

/** Plays a first round, and returns the params of the retry that an honest client would send. */
export async function firstRound<Params extends object>(
  t: Tester,
  wire: Wire,
  { inputResponses }: { inputResponses: object },
  [method, params]: [string, Params],
) {
  const interim = { resultType: "input_required", requestState: anyText };
  const { requestState } = t.match(await wire.result(method, params), interim, "The first result");
  return { ...params, inputResponses, requestState };
}

/** A call that waits for its retry, after showing that the honest retry works. */
export async function halfDone(
  t: Tester,
  options: { secret?: string; ttlMs?: number; as?: string } = {},
) {
  const server = await newServer(t, { secret: options.secret, ttlMs: options.ttlMs });
  const handler = await statefulHandler(t, server);
  const wire = await server.client(options.as);
  const args = { item: t.random.name(), to: { street: t.random.text(), town: t.random.name() } };
  const begin = () => firstRound(t, wire, handler, [CALL, { name: handler.name, arguments: args }]);
  await t.transcript.routine(async () => {
    t.match(await wire.result(CALL, await begin()), handler.final, "The result of an honest retry");
  });
  return { server, handler, wire, begin, retry: await begin() };
}

export function newClient(t: Tester, options: AnsweringOptions = {}) {
  return answeringClient(t, t.harness<typeof Harness>().createClient, options);
}
