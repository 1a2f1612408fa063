import { ErrorCode, RpcError } from "../01-json-rpc/messages.ts";
import type { Awaitable } from "../02-server/seams.ts";
import { type SamplingRequest, type SamplingResult, USER_REJECTED } from "./questions.ts";

export const DEFAULT_TOKEN_LIMIT = 4096;

/** The host's model, and the terms on which a server may borrow it. */
export interface Sampler {
  /** Shows the person the request. True lets it through. */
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
  // TODO 7: Return the model's result, but only after the person has approved.
  // First refuse `tools` and `toolChoice` with InvalidParams: this client does not declare them.
  // Lower `maxTokens` to the limit and keep the rest, so that the person approves the very
  // request that the model gets. A no is the error USER_REJECTED. Ask every time.
  throw new Error("TODO 7");
}
