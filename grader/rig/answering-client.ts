// The grader's end of `modernClient` in harness/round-trips.ts.

import { matches } from "../engine/converse/match.ts";
import type { Received, Sent } from "../engine/converse/received.ts";
import type { Tester } from "../engine/converse/tester.ts";
import { modernMeta } from "../engine/converse/wire.ts";
import { type JsonObject, parseJson, show, textOf } from "../engine/wire/json.ts";
import type { Action } from "./harness/handlers.ts";
import type { ClientSetup, modernClient } from "./harness/round-trips.ts";
import { ELICIT, LIST_ROOTS, OFFERS_ALL, type Question, SAMPLE } from "./questions.ts";

export interface AnsweringOptions {
  /** The questions that its handlers know the answer to. */
  knows?: Question[];
  /** What its handlers do instead of answering. */
  reacts?: Action | Promise<Action>;
  /** The methods that it has a handler for. */
  offers?: string[];
  capabilities?: object;
  /** Whether its callers leave out `options`, and so cannot abort. */
  bare?: boolean;
}

/** The student's client, whose handlers run here, and the wire on which the grader is its server. */
export async function answeringClient<Remote extends Received<ReturnType<typeof modernClient>>>(
  t: Tester,
  create: (setup: Sent<ClientSetup>) => Promise<Remote>,
  options: AnsweringOptions,
) {
  const { knows = [], reacts, bare } = options;
  const { offers = [ELICIT, SAMPLE, LIST_ROOTS], capabilities = OFFERS_ALL } = options;
  const wire = t.wire("client");
  /** What the user or the model has been asked. */
  const asked: object[] = [];
  /** An option of every call, which has to reach the transport with each request for that call. */
  const marker = t.random.plainName();
  const markers = new Map<unknown, unknown>();
  const remote = await create({
    receive(text: unknown, given?: unknown) {
      markers.set(parseJson(textOf(text))?.id, given);
      wire.receive(text);
    },
    meta: modernMeta(capabilities),
    offers,
    answer(method, params) {
      t.note(`the handler for ${textOf(method)} runs`);
      asked.push({ method, params });
      const known = knows.find(({ request }) => matches({ method, params }, request));
      if (reacts) return reacts;
      return known ? { returns: known.answer } : { throws: `Nobody asked ${show(params)}` };
    },
  });
  wire.connect(remote.deliver);

  /** Has the client send a request, and waits until it has crossed the wire. */
  async function start(method = "tools/call", given?: Record<string, unknown>) {
    const params = given ?? { name: t.random.name(), arguments: { text: t.random.text() } };
    const call = await remote.start(method, params, bare ? undefined : { signal: true, marker });
    const sent: JsonObject = await wire.next({ method, params }, `your client to send ${method}`);
    return {
      params,
      sent,
      async returns(result: object): Promise<void> {
        t.match(
          await t.until(call.result(), "the call to return"),
          result,
          "What the call returned",
        );
      },
      failure: (what: string) => t.rejection(call.result(), what),
      abort() {
        t.note("the caller's signal fires");
        return call.abort("The caller gave up");
      },
    };
  }

  /** Fails unless this request was sent with all of the caller's options. */
  function hasOptions(request: JsonObject): void {
    const lost = `This ${textOf(request.method)} was sent without some of the caller's \`options\`. Pass the whole object on.`;
    t.assert(markers.get(request.id) === marker, lost, request);
  }
  return { wire, asked, remote, start, hasOptions };
}
