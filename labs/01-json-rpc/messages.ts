// Given: the three kinds of message that MCP sends, and the errors that JSON-RPC names.

export type JsonObject = Record<string, unknown>;

/** A string or an integer. Never null, and `0` and `""` are valid too. */
export type RequestId = string | number;

export interface Request {
  jsonrpc: "2.0";
  id: RequestId;
  method: string;
  params?: JsonObject;
}

export interface Notification {
  jsonrpc: "2.0";
  method: string;
  params?: JsonObject;
}

export interface OkResponse {
  jsonrpc: "2.0";
  id: RequestId;
  result: JsonObject;
}

export interface ErrorResponse {
  jsonrpc: "2.0";
  /** Absent or null when the request's id could not be read. */
  id?: RequestId | null;
  error: { code: number; message: string; data?: unknown };
}

export type Response = OkResponse | ErrorResponse;
export type Message = Request | Notification | Response;

/** What `parse` gives for a text: a message, or the reply that refuses it. */
export type Parsed = { ok: true; message: Message } | { ok: false; reply: ErrorResponse };

export const ErrorCode = {
  ParseError: -32700,
  InvalidRequest: -32600,
  MethodNotFound: -32601,
  InvalidParams: -32602,
  InternalError: -32603,
} as const;

/** An error response in the form of an exception: thrown by handlers, caught by callers. */
export class RpcError extends Error {
  override readonly name = "RpcError";
  readonly code: number;
  readonly data?: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

/** True for `{...}`, false for null and arrays, which `typeof` also calls objects. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isRequest(message: Message): message is Request {
  return "method" in message && "id" in message;
}

export function isNotification(message: Message): message is Notification {
  return "method" in message && !("id" in message);
}

export function isResponse(message: Message): message is Response {
  return !("method" in message);
}
