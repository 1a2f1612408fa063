// Seeded questions with their answers, and the student's client as labs 15 and 16 meet it.

import {
  type Json,
  matches,
  modernMeta,
  type Remote,
  show,
  type Tester,
} from "../../../grader/author.ts";
import type { ClientSetup, clientOf, Ending } from "./rig.ts";

export const ELICIT = "elicitation/create";
export const SAMPLE = "sampling/createMessage";
export const LIST_ROOTS = "roots/list";
export const OFFERS_ALL = { elicitation: {}, sampling: {}, roots: {} };

export interface Question {
  key: string;
  request: { method: string; params: Json };
  answer: Json;
}

export function form(t: Tester): Question {
  const field = t.random.name();
  const properties = { [field]: { type: "string" } };
  const requestedSchema = { type: "object", properties, required: [field] };
  return {
    key: t.random.name(),
    request: { method: ELICIT, params: { message: t.random.text(), requestedSchema } },
    answer: { action: "accept", content: { [field]: t.random.text() } },
  };
}

export function sampling(t: Tester): Question {
  const block = () => ({ type: "text", text: t.random.text() });
  const params = { messages: [{ role: "user", content: block() }], maxTokens: 50 };
  return {
    key: t.random.name(),
    request: { method: SAMPLE, params },
    answer: { role: "assistant", content: block(), model: t.random.name() },
  };
}

export function roots(t: Tester): Question {
  return {
    key: t.random.name(),
    request: { method: LIST_ROOTS, params: {} },
    answer: { roots: [{ uri: `file:///${t.random.name()}` }] },
  };
}

export function requestsOf(...questions: Question[]): Json {
  return Object.fromEntries(questions.map(({ key, request }) => [key, request]));
}

export function responsesTo(...questions: Question[]): Json {
  return Object.fromEntries(questions.map(({ key, answer }) => [key, answer]));
}

export function asks(questions: Question[], requestState?: unknown): Json {
  const inputRequests = questions.length > 0 ? requestsOf(...questions) : undefined;
  return { resultType: "input_required", inputRequests, requestState };
}

export function toolResult(t: Tester): Json {
  return { content: [{ type: "text", text: t.random.text() }] };
}

export interface Host {
  /** The questions that its handlers know the answer to. */
  knows?: Question[];
  /** What its handlers do instead of answering. */
  reacts?: Ending;
  offers?: string[];
  capabilities?: object;
  /** Whether its callers leave out `options`. */
  bare?: boolean;
}

/** The student's client, whose handlers run here, and the wire on which the grader is its server. */
export async function hostedClient<Client extends Remote<ReturnType<typeof clientOf>>>(
  t: Tester,
  create: (setup: ClientSetup) => Promise<Client>,
  host: Host,
) {
  const { knows = [], reacts, bare = false } = host;
  const { offers = [ELICIT, SAMPLE, LIST_ROOTS], capabilities = OFFERS_ALL } = host;
  const wire = t.wire("client");
  /** What the user or the model has been asked. */
  const asked: Json[] = [];
  const client = await create({
    say: wire.receive,
    meta: modernMeta(capabilities),
    offers,
    answer(method, params) {
      t.note(`the handler for ${method} runs`);
      asked.push({ method, params });
      const known = knows.find(({ request }) => matches({ method, params }, request));
      if (reacts) return reacts;
      return known ? { returns: known.answer } : { throws: `Nobody asked ${show(params)}` };
    },
  });
  wire.connect(client.deliver);

  /** Has the client send a request, and waits until it has crossed the wire. */
  async function start(method = "tools/call", params?: Json) {
    const given = params ?? { name: t.random.name(), arguments: { text: t.random.text() } };
    const call = await client.start(method, given, bare);
    const sent = await wire.next({ method, params: given }, `your client to send ${method}`);
    return {
      params: given,
      sent,
      result: () => t.until(call.result(), "the call to return"),
      failure: (what: string) => t.rejection(call.result(), what),
      abort() {
        t.note("the caller's signal fires");
        return call.abort("The caller gave up");
      },
    };
  }
  return { wire, asked, client, start };
}
