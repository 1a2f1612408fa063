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
    // TODO 6: Send the request, and send it again while the result `isInputRequired`.
    // A retry has the first params and `options`. It adds `inputResponses` (from `answerAll`) if
    // the latest result has `inputRequests`, and that result's `requestState`, untouched, if it has
    // one. Nothing from an older round goes along. Return any other result as it is.
    // Throw if the method is not in ROUND_TRIP_METHODS, or if MAX_ROUNDS retries were not enough.
    throw new Error("TODO 6");
  });
}

/** The answers to a server's questions, under the server's keys. */
export async function answerAll(
  requests: InputRequests,
  answers: Answers,
  signal?: AbortSignal,
): Promise<InputResponses> {
  // TODO 7: Run each question's handler from `answers`, one at a time (`askEach`).
  // If there is a question with no handler, throw before you bother the user with any other.
  // There is no way to send an error back under a key, so let a handler's exception fly.
  // Run each handler through `unlessAborted`: the caller may give up while a form is open.
  throw new Error("TODO 7");
}
