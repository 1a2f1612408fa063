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
  // TODO 1: Build a request. The id is how its answer finds the way back.
  // Every message carries `jsonrpc: "2.0"`. Without params, send none (or `{}`), never null.
  throw new Error("TODO 1");
}

export function notification(method: string, params?: JsonObject): Notification {
  // TODO 2: Build a notification. Nobody answers it, so it has no `id` key at all.
  throw new Error("TODO 2");
}

export function okResponse(id: RequestId, result: JsonObject): OkResponse {
  // TODO 3: Build the answer to a request that worked.
  throw new Error("TODO 3");
}

export function errorResponse(
  id: RequestId | undefined,
  code: number,
  message: string,
  data?: unknown,
): ErrorResponse {
  // TODO 4: Build the answer to a request that failed.
  // `id` is undefined when it could not be read: leave it out then (null passes too).
  // Include `data` whenever it is given. Mind that 0, "" and false are real values.
  throw new Error("TODO 4");
}

/** Reads one message from the wire. Never throws: bad input yields the reply that refuses it. */
export function parse(text: string): Parsed {
  // TODO 5: Turn the text into a value and hand that to `validate`.
  // Text that is not JSON is refused with a ParseError, whose reply has no id to repeat.
  throw new Error("TODO 5");
}

/** Decides whether a JSON value is a request, a notification, a response, or none of them. */
export function validate(value: unknown): Parsed {
  // TODO 6: Accept a well-formed message as it is, and refuse the rest with InvalidRequest.
  // The brief lists what is well-formed. The refusal repeats the id only if the value has a
  // `method` key and a legal id: that sender is waiting for an answer under that id.
  throw new Error("TODO 6");
}
