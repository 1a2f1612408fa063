import { ErrorCode, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import { schemaProblem } from "../02-server/matching.ts";
import type { Awaitable, Context, Service } from "../02-server/seams.ts";
import { wrapService } from "../02-server/wrap-service.ts";

/** The most values that one answer may hold. */
const MAX_VALUES = 100;

/** The params of `completion/complete`: what a person is typing, and where. */
export interface Typing extends JsonObject {
  ref: { type: "ref/prompt"; name: string } | { type: "ref/resource"; uri: string };
  argument: { name: string; value: string };
  /** The arguments that are already filled in. */
  context?: { arguments?: Record<string, string> };
}

/** Gives every match, best first, or undefined if `ref` names no prompt or template. */
export type Suggest = (typing: Typing, context: Context) => Awaitable<string[] | undefined>;

const TEXT = { type: "string" };
const TYPING_SCHEMA = {
  required: ["ref", "argument"],
  properties: {
    ref: {
      type: "object",
      anyOf: [
        { required: ["type", "name"], properties: { type: { const: "ref/prompt" }, name: TEXT } },
        { required: ["type", "uri"], properties: { type: { const: "ref/resource" }, uri: TEXT } },
      ],
    },
    argument: {
      type: "object",
      required: ["name", "value"],
      properties: { name: TEXT, value: TEXT },
    },
    context: {
      type: "object",
      properties: { arguments: { type: "object", additionalProperties: TEXT } },
    },
  },
};

/** Wraps a Service: suggests values for the arguments of prompts and resource templates. */
export function withCompletion(service: Service, suggest: Suggest): Service {
  async function complete(params: JsonObject, context: Context): Promise<JsonObject> {
    // TODO 3: Answer `completion/complete` with the matches that `suggest` gives, in its order.
    // The result has at most MAX_VALUES `values`, the `total` of all matches, and `hasMore`.
    // Finding no match is not an error. Params that break TYPING_SCHEMA never reach `suggest`: they
    // are InvalidParams, and so is an unknown `ref`. An exception from `suggest` passes through.
    throw new Error("TODO 3");
  }

  return wrapService(service, {
    capabilities: { ...service.capabilities, completions: {} },
    dispatch: (method, params, context) =>
      method === "completion/complete"
        ? complete(params, context)
        : service.dispatch(method, params, context),
  });
}
