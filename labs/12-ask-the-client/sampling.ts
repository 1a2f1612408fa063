import { ErrorCode, RpcError } from "../01-json-rpc/messages.ts";
import type { Awaitable } from "../02-server/seams.ts";
import { type SamplingRequest, type SamplingResult, USER_REJECTED } from "./questions.ts";

export const DEFAULT_TOKEN_LIMIT = 4096;

/** The host's model, and the conditions for a server to use it. */
export interface Sampler {
  /** Shows the person the request. True approves it. */
  approve(request: SamplingRequest): Awaitable<boolean>;
  model(request: SamplingRequest): Awaitable<SamplingResult>;
  /** The most tokens that one request may spend on its answer. Absent: DEFAULT_TOKEN_LIMIT. */
  tokenLimit?: number;
}

/** Client: runs a server's prompt. The server wrote the text, and the host pays for it. */
export async function answerSampling(
  request: SamplingRequest,
  sampler: Sampler,
): Promise<SamplingResult> {
  // TODO 7: Return the model's result, if the person approves this request.
  // A refusal is the error USER_REJECTED. The person approves exactly what the model gets: the
  // server's request, with `maxTokens` no higher than the host's limit. This client does not
  // declare tools, so a request with `tools` or `toolChoice` is InvalidParams, and the person never
  // sees it.
  throw new Error("TODO 7");
}
