import { errorResponse } from "../01-json-rpc/jsonrpc.ts";
import { ErrorCode, isRequest, type Request, type Response } from "../01-json-rpc/messages.ts";
import type { Accept } from "../02-server/seams.ts";
import { type Endpoint, type Exchange, Refusal } from "../13-http/exchange.ts";
import { Reply } from "../13-http/http-reply.ts";
import { agrees, type FindTool, mirrored } from "./mirror.ts";
import { hasRequiredMeta, isModernError, ModernErrorCode, metaOf } from "./modern.ts";

/**
 * Wraps an Accept in Streamable HTTP as of 2026-07-28. `findTool` gives the tools whose arguments
 * may be marked.
 */
export function statelessEndpoint(accept: Accept, findTool: FindTool = () => undefined): Endpoint {
  return postEndpoint(accept, (request, exchange) => checkHeaders(request, exchange, findTool));
}

/**
 * Wraps an Accept: a POST is a whole conversation, and leaves nothing behind.
 * `screen` may throw a Refusal.
 */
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
  // #region TODO A6: Serve this request on a connection of its own, which is closed afterwards.
  // All that the connection sends, and its answer, go out in one Reply (lab 13), with the status
  // from `statusOf`. The connection needs the exchange's `extras`, and a `signal` among them. A
  // client cancels by disconnecting, so the signal fires if the response closes before it is
  // finished, and never otherwise.
  const { response, extras } = exchange;
  const reply = new Reply(response);
  const hangUp = new AbortController();
  response.on("close", () => response.writableEnded || hangUp.abort());

  const connection = accept((message) => reply.send(message));
  const answer = await connection.handle(request, { ...extras, signal: hangUp.signal });
  reply.finish(answer, statusOf(request, answer));
  connection.close();
  // #endregion
}

function statusOf(request: Request, answer?: Response): number {
  // #region TODO A6: Return the HTTP status for this answer.
  // MethodNotFound is 404. The three new codes (`isModernError`) are 400, and so is the error for a
  // request without the required `_meta` (`hasRequiredMeta`). Everything else is 200.
  if (!answer || "result" in answer) return 200;
  if (answer.error.code === ErrorCode.MethodNotFound) return 404;
  return isModernError(answer.error) || !hasRequiredMeta(metaOf(request.params)) ? 400 : 200;
  // #endregion
}

function checkHeaders(request: Request, { header }: Exchange, findTool: FindTool): void {
  // #region TODO A7: Refuse a request whose headers do not agree with its body.
  // The given `mirrored` says which headers repeat which values, and `agrees` compares one pair.
  // The Refusal has the status 400, and a HeaderMismatch error with the request's id. A request
  // without the required `_meta` is not refused here: the connection gives it another code.
  if (!hasRequiredMeta(metaOf(request.params))) return;
  for (const [name, value] of mirrored(request, findTool)) {
    if (agrees(header(name), value)) continue;
    const why = `The ${name} header does not match the body`;
    throw new Refusal(400, errorResponse(request.id, ModernErrorCode.HeaderMismatch, why));
  }
  // #endregion
}
