import type { JsonObject } from "../01-json-rpc/messages.ts";
import type { Link } from "../03-client/links.ts";
import type { Answers } from "../03-client/peer.ts";
import { wrapLink } from "../11-long-calls/wrap-link.ts";
import {
  askEach,
  type InputRequests,
  type InputResponses,
  isInputRequired,
  MAX_ROUNDS,
  ROUND_TRIP_METHODS,
} from "./rounds.ts";
import { unlessAborted } from "./waiting.ts";

/** Makes all the rounds of a call look like one request. `answers` are the ones of lab 12. */
export function retryingWithInput(link: Link, answers: Answers): Link {
  return wrapLink(link, async (method, params, options) => {
    const go = async (extra: JsonObject | undefined, left: number): Promise<JsonObject> => {
      const result = await link.request(method, extra ? { ...extra, ...params } : params, options);
      if (!isInputRequired(result)) return result;
      if (!ROUND_TRIP_METHODS.has(method)) throw new TypeError("that one cannot ask");
      if (left === 0) throw new RangeError("enough");
      const next: JsonObject = {};
      if ("requestState" in result) next.requestState = result.requestState;
      if (result.inputRequests) {
        next.inputResponses = await answerAll(result.inputRequests, answers, options?.signal);
      }
      return go(next, left - 1);
    };
    return go(undefined, MAX_ROUNDS);
  });
}

/** The answers to a server's questions, under the server's keys. */
export async function answerAll(
  requests: InputRequests,
  answers: Answers,
  signal?: AbortSignal,
): Promise<InputResponses> {
  const handlerOf = (method: string) => {
    const handler = answers.get(method);
    if (!handler) throw new Error("cannot answer that");
    return handler;
  };
  for (const { method } of Object.values(requests)) handlerOf(method);
  return askEach(requests, (method, params) =>
    unlessAborted(signal, () => handlerOf(method)(params)),
  );
}
