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
  // #region TODO 1: Return what the client brought: `inputResponses` (or `{}`), and the state.
  // Throw InvalidParams unless `inputResponses`, if present, is an object of objects, and
  // `requestState`, if present, a string. The state is what `sealer.open` makes of that string.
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
  // #region TODO 2: Make a handler's `input_required` result fit for the wire.
  // `requireSupport` refuses a question that this request's client has not declared: ask it about
  // each. If there is a `requestState` (0 and false count), replace it with `sealer.seal` of it.
  // With no question and no state, a retry could change nothing. That is a bug: throw an Error.
  const questions = Object.values(result.inputRequests ?? {});
  for (const question of questions) requireSupport(context, question);

  if (result.requestState !== undefined) {
    return { ...result, requestState: sealer.seal(result.requestState, request) };
  }
  if (questions.length === 0) throw new Error("input_required needs a question or a state");
  return result;
  // #endregion
}

/** For handlers: the client's answers to all of these questions, or undefined if one is lacking. */
export function answersTo<Key extends string>(
  context: Context,
  questions: Record<Key, InputRequest>,
): Record<Key, JsonObject> | undefined {
  // #region TODO 3: Pick the answer to each question out of `context.round.responses`, by its key.
  // An answer that does not pass `fits` counts as missing. Leave out keys that were not asked for.
  const answers = {} as Record<Key, JsonObject>;
  for (const key of Object.keys(questions) as Key[]) {
    const response = context.round?.responses[key];
    if (!fits(questions[key], response)) return undefined;
    answers[key] = response;
  }
  return answers;
  // #endregion
}

/** What stays the same from one round of a call to the next. A state is good for this alone. */
function identify(method: string, params: JsonObject, context: Context): unknown {
  // #region TODO 1: Return JSON that differs when the caller (`callerOf`), the method, the `name`
  // or `uri`, or the `arguments` (`{}` if absent) do. The id and `_meta` may change on a retry.
  // A client may send both `name` and `uri`, so neither may hide a change in the other.
  const { name, uri, arguments: args = {} } = params;
  return { caller: callerOf(context), method, name, uri, args };
  // #endregion
}

async function askInPlace(attempt: Attempt, context: Context): Promise<JsonObject> {
  // #region TODO 5: A 2025-11-25 client cannot retry, but it can be asked. Do its part for it.
  // Run `attempt` with no responses. While that gives `input_required`, check the questions with
  // `requireSupport`, put them through `context.ask` (`askEach`), and run it again with the
  // responses and the state, which needs no seal here. Return any other result. If MAX_ROUNDS
  // further attempts were not enough, throw an Error.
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
