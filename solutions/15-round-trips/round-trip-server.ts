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

/**
 * Wraps a Service: lets the handlers of tools, prompts and resources return `inputRequired(...)`,
 * in both eras.
 */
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
  // #region TODO 1: Return the answers and the state that came with this request.
  // Both params are optional. `inputResponses` must be an object of objects, and is `{}` if absent.
  // `requestState` must be a string, and `sealer.open` gives the state in it. Anything else gets
  // InvalidParams.
  const { inputResponses = {}, requestState } = params;
  if (!isObject(inputResponses) || !Object.values(inputResponses).every(isObject)) {
    throw new RpcError(ErrorCode.InvalidParams, "inputResponses maps each key to a result");
  }
  const responses = inputResponses as InputResponses;
  if (requestState === undefined) return { responses };
  if (typeof requestState !== "string") {
    throw new RpcError(ErrorCode.InvalidParams, "requestState is a string");
  }
  return { responses, state: sealer.open(requestState, request) };
  // #endregion
}

function sendBack(
  result: InputRequired,
  request: unknown,
  sealer: StateSealer,
  context: Context,
): InputRequired {
  // #region TODO 2: Return a handler's `input_required` result in the form that the client gets.
  // This request's client must have declared the capability for every question (`requireSupport`).
  // A `requestState` may be any JSON value, and is always sent sealed (`sealer.seal`). A result
  // with no question and no state is a bug in the handler, since a retry could change nothing:
  // throw an Error.
  const questions = Object.values(result.inputRequests ?? {});
  for (const question of questions) requireSupport(context, question);

  if (result.requestState !== undefined) {
    return { ...result, requestState: sealer.seal(result.requestState, request) };
  }
  if (questions.length === 0) throw new Error("input_required needs a question or a state");
  return result;
  // #endregion
}

/** For handlers: the client's answers to all of these questions, or undefined if one is missing. */
export function answersTo<Key extends string>(
  context: Context,
  questions: Record<Key, InputRequest>,
): Record<Key, JsonObject> | undefined {
  // #region TODO 3: Return the answer to each question under its key, and nothing else.
  // The client's answers are in `context.round.responses`. They cannot be trusted: one that does
  // not pass `fits` counts as missing.
  const answers = {} as Record<Key, JsonObject>;
  for (const key of Object.keys(questions) as Key[]) {
    const response = context.round?.responses[key];
    if (!fits(questions[key], response)) return undefined;
    answers[key] = response;
  }
  return answers;
  // #endregion
}

/** What stays the same from one round of a call to the next. A state is valid only for this. */
function identify(method: string, params: JsonObject, context: Context): unknown {
  // #region TODO 1: Return a JSON value that says who is asking for what.
  // A state is tied to this value. It must differ whenever the caller (`callerOf`), the method, the
  // `name`, the `uri` or the `arguments` differ. Absent arguments are the same as `{}`. The id and
  // `_meta` may change in an honest retry.
  const { name, uri, arguments: args = {} } = params;
  return { caller: callerOf(context), method, name, uri, args };
  // #endregion
}

async function askInPlace(attempt: Attempt, context: Context): Promise<JsonObject> {
  // #region TODO 5: Return the handler's final result, asking a 2025-11-25 client directly.
  // Such a client cannot retry, so the server runs the rounds. The first `attempt` has no
  // responses. After an `input_required` result, the next one has that round's answers and its
  // state, which is not sealed here. No question of a round is asked unless all of them pass
  // `requireSupport`. If MAX_ROUNDS further attempts are not enough, throw an Error. `askEach` and
  // `context.ask` are given.
  let result = await attempt({ responses: {} });
  for (let round = 0; isInputRequired(result); round++) {
    if (round === MAX_ROUNDS) throw new Error("The handler keeps asking for input");
    const { inputRequests = {}, requestState: state } = result;
    for (const question of Object.values(inputRequests)) requireSupport(context, question);
    result = await attempt({ responses: await askEach(inputRequests, context.ask), state });
  }
  return result;
  // #endregion
}

/** No tool is running that could report a failed question, so the call's error has to say why. */
function explained(ask: Context["ask"]): Context["ask"] {
  return (method, params) =>
    ask(method, params).catch((error: Error) => {
      throw new RpcError(ErrorCode.InternalError, `No answer to ${method}: ${error.message}`);
    });
}
