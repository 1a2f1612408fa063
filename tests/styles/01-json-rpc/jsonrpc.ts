import { flawOf, legalId } from "./flaws.ts";
import {
  ErrorCode,
  type ErrorResponse,
  isObject,
  type JsonObject,
  type Message,
  type Notification,
  type OkResponse,
  type Parsed,
  type Request,
  type RequestId,
} from "./messages.ts";

export function request(id: RequestId, method: string, params?: JsonObject): Request {
  return { method, params: params ?? {}, id, jsonrpc: "2.0" };
}

export function notification(method: string, params?: JsonObject): Notification {
  return { method, params: { ...params }, jsonrpc: "2.0" };
}

export function okResponse(id: RequestId, result: JsonObject): OkResponse {
  return { result, id, jsonrpc: "2.0" };
}

export function errorResponse(
  id: RequestId | undefined,
  code: number,
  message: string,
  data?: unknown,
): ErrorResponse {
  return { error: { message, code, data }, id: id ?? null, jsonrpc: "2.0" };
}

/** Reads one message from the wire. Never throws: bad input yields the reply that refuses it. */
export function parse(text: string): Parsed {
  try {
    return validate(JSON.parse(text));
  } catch (cause) {
    return {
      reply: errorResponse(undefined, ErrorCode.ParseError, "unreadable", String(cause)),
      ok: false,
    };
  }
}

/** Decides whether a JSON value is a request, a notification, a response, or none of them. */
export function validate(value: unknown): Parsed {
  const flaw = flawOf(value);
  if (flaw === null) return { message: value as Message, ok: true };
  const id = isObject(value) && "method" in value && legalId(value.id) ? value.id : undefined;
  return { reply: errorResponse(id, ErrorCode.InvalidRequest, "no good", { flaw }), ok: false };
}
