import { anyText, type Json, modern, modernMeta, type Tester } from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import {
  asks,
  form,
  type Host,
  hostedClient,
  OFFERS_ALL,
  type Question,
  requestsOf,
  responsesTo,
  toolResult,
} from "./questions.ts";

export const INVALID_PARAMS = -32602;

/** The value of MAX_ROUNDS. Being one round out, either way, costs nothing. */
export const MAX_ROUNDS = 10;

export const serverRule = (says: string) =>
  modern("basic/patterns/mrtr#server-requirements-basic-workflow", says);
export const clientRule = (says: string) =>
  modern("basic/patterns/mrtr#client-requirements-basic-workflow", says);
export const errorRule = (says: string) => modern("basic/patterns/mrtr#error-handling", says);

/** The three requests that may take several rounds, each aimed at the handler of this name. */
export function everyWayTo(name: string): [string, Json][] {
  return [
    ["tools/call", { name }],
    ["prompts/get", { name }],
    ["resources/read", { uri: `lab://${name}` }],
  ];
}

/** Gives the handler's interim result, or undefined when it has all that it needs. */
type Behaviour = (run: Harness.Run) => Json | undefined;

export async function newServer(t: Tester, options: { secret?: string; ttlMs?: number } = {}) {
  const remote = await t.harness<typeof Harness>().createServer(options);

  async function connect(subject?: string) {
    const wire = t.wire("server", { name: subject });
    return wire.connect((await remote.connect(wire.receive, subject)).deliver);
  }

  return {
    connect,
    async client(subject?: string) {
      return Object.assign(await connect(subject), { meta: modernMeta(OFFERS_ALL) });
    },
    advance(ms: number) {
      t.note(`${ms} ms pass`);
      return remote.advance(ms);
    },
    /** Registers a handler that runs here. With `picks`, it calls `answersTo` about those. */
    async handler(behave: Behaviour, extra: { name?: string; picks?: Question[] } = {}) {
      const { name = t.random.name(), picks } = extra;
      const runs: Harness.Run[] = [];
      // It serves as a tool, a prompt and a resource, so its result has the fields of all three.
      const final = { ...toolResult(t), messages: [], contents: [] };
      const fixture = (run: Harness.Run) => {
        runs.push(run);
        return behave(run) ?? final;
      };
      await remote.add(name, fixture, picks && requestsOf(...picks));
      return { name, runs, final };
    },
  };
}

export type StudentServer = Awaited<ReturnType<typeof newServer>>;

/** A handler that asks once and leaves itself a state. */
export async function statefulHandler(t: Tester, server: StudentServer, name?: string) {
  const question = form(t);
  const state = { order: t.random.name(), price: t.random.int(100, 999) };
  const handler = await server.handler(
    ({ round }) => (round?.state === undefined ? asks([question], state) : undefined),
    { name },
  );
  return { ...handler, state, inputResponses: responsesTo(question) };
}

/** Plays a first round, and returns the params of the retry that an honest client would send. */
export async function firstRound(
  t: Tester,
  wire: Awaited<ReturnType<StudentServer["client"]>>,
  { inputResponses }: { inputResponses: Json },
  [method, params]: [string, Json],
): Promise<Json> {
  const result = await wire.result(method, params);
  t.match(result, { resultType: "input_required", requestState: anyText }, "The first result");
  return { ...params, inputResponses, requestState: result.requestState };
}

export function newClient(t: Tester, host: Host = {}) {
  return hostedClient(t, t.harness<typeof Harness>().createClient, host);
}
