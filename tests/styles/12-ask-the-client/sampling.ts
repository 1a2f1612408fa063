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
  if ("tools" in request || "toolChoice" in request) {
    throw new RpcError(ErrorCode.InvalidParams, "No tools here");
  }
  const limit = sampler.tokenLimit ?? DEFAULT_TOKEN_LIMIT;
  const capped = request.maxTokens > limit ? { ...request, maxTokens: limit } : request;
  if (await sampler.approve(capped)) return sampler.model(capped);
  throw new RpcError(USER_REJECTED, "Not today");
}
