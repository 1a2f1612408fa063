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
    // TODO 6: Return the call's final result, retrying for as long as the server needs input.
    // Any result that is not `isInputRequired` is final. A retry is the original request with the
    // same `options`. It adds `inputResponses` (`answerAll`) if the latest result has
    // `inputRequests`, and that result's exact `requestState` if it has one.
    // Throw if a method outside ROUND_TRIP_METHODS asks for input, or if MAX_ROUNDS retries are not
    // enough.
    throw new Error("TODO 6");
  });
}

/** The answers to a server's questions, under the server's keys. */
export async function answerAll(
  requests: InputRequests,
  answers: Answers,
  signal?: AbortSignal,
): Promise<InputResponses> {
  // TODO 7: Return the answer to each question, from its method's handler in `answers`.
  // The user sees one question at a time, and none at all if any question has no handler: then
  // throw. A handler's exception fails the call, because an error cannot be sent as an answer. So
  // does the signal, at once and with its reason, even while a form is open. `askEach` and
  // `unlessAborted` are given.
  throw new Error("TODO 7");
}
