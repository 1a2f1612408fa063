import { errorResponse } from "../01-json-rpc/jsonrpc.ts";
import { ErrorCode, isRequest, type Request, type Response } from "../01-json-rpc/messages.ts";
import type { Accept } from "../02-server/seams.ts";
import { type Endpoint, type Exchange, Refusal } from "../13-http/exchange.ts";
import { Reply } from "../13-http/http-reply.ts";
import { agrees, type FindTool, mirrored } from "./mirror.ts";
import { hasRequiredMeta, isModernError, ModernErrorCode, metaOf } from "./modern.ts";

/** Streamable HTTP as of 2026-07-28. `findTool` gives the tools whose arguments may be marked. */
export function statelessEndpoint(accept: Accept, findTool: FindTool = () => undefined): Endpoint {
  return postEndpoint(accept, (request, exchange) => checkHeaders(request, exchange, findTool));
}

/** A POST is a whole conversation, and leaves nothing behind. `screen` may throw a Refusal. */
export function postEndpoint(
  accept: Accept,
  screen?: (request: Request, exchange: Exchange) => void,
): Endpoint {
  return async (exchange) => {
    if (exchange.request.method !== "POST") throw new Refusal(405, "Use POST", { Allow: "POST" });
    const message = await exchange.message();
    if (!("method" in message)) throw new Refusal(400, "This server has asked nothing");
    // This revision defines no notification that travels over HTTP, so none needs handling.
    if (!isRequest(message)) return void exchange.response.writeHead(202).end();
    screen?.(message, exchange);
    await converse(accept, message, exchange);
  };
}

async function converse(accept: Accept, request: Request, exchange: Exchange): Promise<void> {
  const reply = new Reply(exchange.response);
  const hangUp = new AbortController();
  const onClose = () => hangUp.abort("gone");
  exchange.response.once("close", onClose);
  const connection = accept((message) => reply.send(message));
  try {
    const answer = await connection.handle(request, { ...exchange.extras, signal: hangUp.signal });
    exchange.response.off("close", onClose);
    reply.finish(answer, statusOf(request, answer));
  } finally {
    connection.close();
  }
}

function statusOf(request: Request, answer?: Response): number {
  if (!hasRequiredMeta(metaOf(request.params))) return 400;
  if (!answer || "result" in answer) return 200;
  if (isModernError(answer.error)) return 400;
  return answer.error.code === ErrorCode.MethodNotFound ? 404 : 200;
}

function checkHeaders(request: Request, { header }: Exchange, findTool: FindTool): void {
  if (!hasRequiredMeta(metaOf(request.params))) return;
  const wrong = [...mirrored(request, findTool)].filter(
    ([key, value]) => !agrees(header(key), value),
  );
  if (wrong.length === 0) return;
  const headers = wrong.map(([key]) => key);
  const error = errorResponse(request.id, ModernErrorCode.HeaderMismatch, "two stories", {
    headers,
  });
  throw new Refusal(400, error);
}
