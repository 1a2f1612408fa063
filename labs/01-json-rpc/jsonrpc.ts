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
  // TODO 1: Build a request. Its response will carry the same id.
  // The `Request` type is in messages.ts. A request without params has no `params`, or `{}`.
  throw new Error("TODO 1");
}

export function notification(method: string, params?: JsonObject): Notification {
  // TODO 2: Build a notification: a message that the receiver must not answer.
  throw new Error("TODO 2");
}

export function okResponse(id: RequestId, result: JsonObject): OkResponse {
  // TODO 3: Build the response to a request that succeeded.
  throw new Error("TODO 3");
}

export function errorResponse(
  id: RequestId | undefined,
  code: number,
  message: string,
  data?: unknown,
): ErrorResponse {
  // TODO 4: Build the response to a request that failed.
  // `id` is undefined if the request's id could not be read. The response then has no id (or null).
  // `data` is optional, and may be any JSON value.
  throw new Error("TODO 4");
}

/** Reads one message from the wire. Never throws: for bad input, it gives the reply that refuses it. */
export function parse(text: string): Parsed {
  // TODO 5: Read the text as JSON, and let `validate` (TODO 6) judge the value.
  // Text that is not JSON is refused with a ParseError. The brief says which id a refusal has.
  throw new Error("TODO 5");
}

/** Decides whether a JSON value is a request, a notification, a response, or none of them. */
export function validate(value: unknown): Parsed {
  // TODO 6: Accept a well-formed message as it is, and refuse the rest with InvalidRequest.
  // The two tables in the brief say what is well-formed, and which id a refusal has. The value
  // comes from another program, so it may be anything. `isObject` is given.
  throw new Error("TODO 6");
}
