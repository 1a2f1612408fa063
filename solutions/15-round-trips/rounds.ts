// Given: the types of a multi round-trip request, and the helpers that both ends use.

import type { JsonObject } from "../01-json-rpc/messages.ts";
import type { InterimResult } from "../02-server/protocol.ts";
import type { Awaitable, Context } from "../02-server/seams.ts";

/** The only requests that a server may answer with `input_required`. */
export const ROUND_TRIP_METHODS: ReadonlySet<string> = new Set([
  "tools/call",
  "prompts/get",
  "resources/read",
]);

/** How many retries one call may have. If the last of them asks again, the call fails. */
export const MAX_ROUNDS = 10;

/** What lab 12 sent as a request of its own. It has no id: its key pairs it with its answer. */
export interface InputRequest {
  method: string;
  params?: JsonObject;
}

export type InputRequests = Record<string, InputRequest>;
export type InputResponses = Record<string, JsonObject>;

export interface InputRequired extends InterimResult {
  resultType: "input_required";
  inputRequests?: InputRequests;
  /** A string on the wire. A handler may put any JSON here, and `withRoundTrips` seals it. */
  requestState?: unknown;
}

// The type of `context.round`: what a handler learns from the round before.
export type { Round } from "../02-server/later-types.ts";

export function isInputRequired(result: JsonObject): result is InputRequired {
  return result.resultType === "input_required";
}

/** What a handler returns to ask for input, to keep a state for the retry, or both. */
export function inputRequired(inputRequests?: InputRequests, state?: unknown): InputRequired {
  return { resultType: "input_required", inputRequests, requestState: state };
}

/** Asks the questions one at a time, since a person can fill in only one form at once. */
export async function askEach(
  requests: InputRequests,
  ask: (method: string, params: JsonObject) => Awaitable<JsonObject>,
): Promise<InputResponses> {
  const responses: [string, JsonObject][] = [];
  for (const [key, { method, params = {} }] of Object.entries(requests)) {
    responses.push([key, await ask(method, params)]);
  }
  return Object.fromEntries(responses);
}

/** Who is asking, once a guard in front of the server has found out. Lab 17 builds that guard. */
export function callerOf(context: Context): string | undefined {
  return (context as { caller?: { subject: string } }).caller?.subject;
}
