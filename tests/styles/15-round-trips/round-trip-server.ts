import { ErrorCode, isObject, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import type { Context, Service } from "../02-server/seams.ts";
import { wrapService } from "../02-server/wrap-service.ts";
import { MODERN_VERSIONS } from "../14-stateless/modern.ts";
import { fits } from "./answer-shapes.ts";
import { type StateOptions, StateSealer } from "./request-state.ts";
import {
  askEach,
  callerOf,
  type InputRequest,
  type InputRequired,
  type InputResponses,
  isInputRequired,
  MAX_ROUNDS,
  ROUND_TRIP_METHODS,
  type Round,
} from "./rounds.ts";
import { requireSupport } from "./support.ts";

/** Runs the handler of one request, once. */
type Attempt = (round: Round) => Promise<JsonObject>;

/** Lets the handlers of tools, prompts and resources return `inputRequired(...)`, in both eras. */
export function withRoundTrips(service: Service, options?: StateOptions): Service {
  const sealer = new StateSealer(options);

  async function dispatch(method: string, params: JsonObject, context: Context) {
    if (!ROUND_TRIP_METHODS.has(method)) {
      const result = await service.dispatch(method, params, context);
      if (isInputRequired(result)) throw new Error(`${method} may not ask for input`);
      return result;
    }
    const attempt: Attempt = (round) => service.dispatch(method, params, { ...context, round });
    if (!MODERN_VERSIONS.includes(context.client.protocolVersion)) {
      return askInPlace(attempt, { ...context, ask: explained(context.ask) });
    }
    const request = identify(method, params, context);
    const result = await attempt(readRound(params, request, sealer));
    return isInputRequired(result) ? sendBack(result, request, sealer, context) : result;
  }
  return wrapService(service, { dispatch });
}

function readRound(params: JsonObject, request: unknown, sealer: StateSealer): Round {
  const { inputResponses = {}, requestState } = params;
  const bad = (what: string) => new RpcError(ErrorCode.InvalidParams, `bad ${what}`);
  if (!isObject(inputResponses) || !Object.values(inputResponses).every(isObject))
    throw bad("answers");
  const responses = inputResponses as InputResponses;
  if (requestState === undefined) return { responses };
  if (typeof requestState !== "string") throw bad("state");
  return { state: sealer.open(requestState, request), responses };
}

function sendBack(
  result: InputRequired,
  request: unknown,
  sealer: StateSealer,
  context: Context,
): InputRequired {
  const questions = Object.values(result.inputRequests ?? {});
  for (const question of questions) requireSupport(context, question);
  if (result.requestState !== undefined) {
    return { ...result, requestState: sealer.seal(result.requestState, request) };
  }
  if (questions.length === 0) throw new Error("nothing to come back for");
  return result;
}

/** For handlers: the client's answers to all of these questions, or undefined if one is lacking. */
export function answersTo<Key extends string>(
  context: Context,
  questions: Record<Key, InputRequest>,
): Record<Key, JsonObject> | undefined {
  const picked = {} as Record<Key, JsonObject>;
  for (const key in questions) {
    const given = context.round?.responses[key];
    if (!fits(questions[key], given)) return undefined;
    picked[key] = given;
  }
  return picked;
}

/** What stays the same from one round of a call to the next. A state is good for this alone. */
function identify(method: string, params: JsonObject, context: Context): unknown {
  return {
    what: method === "resources/read" ? params.uri : params.name,
    who: callerOf(context) ?? null,
    with: params.arguments ?? {},
    method,
  };
}

async function askInPlace(attempt: Attempt, context: Context): Promise<JsonObject> {
  let result = await attempt({ responses: {} });
  for (let done = 0; isInputRequired(result); done++) {
    if (done >= MAX_ROUNDS) throw new Error("round and round");
    const { inputRequests = {}, requestState: state } = result;
    for (const question of Object.values(inputRequests)) requireSupport(context, question);
    result = await attempt({ state, responses: await askEach(inputRequests, context.ask) });
  }
  return result;
}

/** No tool is running that could report a failed question, so the call's error has to say why. */
function explained(ask: Context["ask"]): Context["ask"] {
  return (method, params) =>
    ask(method, params).catch((error: Error) => {
      throw new RpcError(ErrorCode.InternalError, `No answer to ${method}: ${error.message}`);
    });
}
