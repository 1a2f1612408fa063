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

/** Wraps a Link: makes all the rounds of a call look like one request. `answers` are lab 12's. */
export function retryingWithInput(link: Link, answers: Answers): Link {
  return wrapLink(link, async (method, params, options) => {
    // #region TODO 6: Return the call's final result, retrying for as long as the server needs input.
    // Any result that is not `isInputRequired` is final. A retry is the original request with the
    // same `options`. It adds `inputResponses` (`answerAll`) if the latest result has
    // `inputRequests`, and that result's exact `requestState` if it has one.
    // Throw if a method outside ROUND_TRIP_METHODS asks for input, or if MAX_ROUNDS retries are not
    // enough.
    let result = await link.request(method, params, options);
    for (let round = 0; isInputRequired(result); round++) {
      if (!ROUND_TRIP_METHODS.has(method)) throw new Error(`${method} may not ask for input`);
      if (round === MAX_ROUNDS) throw new Error("The server keeps asking for input");

      const { inputRequests, requestState } = result;
      const retry: JsonObject = { ...params, requestState, inputResponses: undefined };
      if (inputRequests) {
        retry.inputResponses = await answerAll(inputRequests, answers, options?.signal);
      }
      result = await link.request(method, retry, options);
    }
    return result;
    // #endregion
  });
}

/** The answers to a server's questions, under the server's keys. */
export async function answerAll(
  requests: InputRequests,
  answers: Answers,
  signal?: AbortSignal,
): Promise<InputResponses> {
  // #region TODO 7: Return the answer to each question, from its method's handler in `answers`.
  // The user sees one question at a time, and none at all if any question has no handler: then
  // throw. A handler's exception fails the call, because an error cannot be sent as an answer. So
  // does the signal, at once and with its reason, even while a form is open. `askEach` and
  // `unlessAborted` are given.
  const handlerFor = (method: string) => {
    const handler = answers.get(method);
    if (!handler)
      throw new Error(`The server asks for ${method}, which this client does not offer`);
    return handler;
  };
  for (const { method } of Object.values(requests)) handlerFor(method);
  return askEach(requests, (method, params) =>
    unlessAborted(signal, () => handlerFor(method)(params)),
  );
  // #endregion
}
