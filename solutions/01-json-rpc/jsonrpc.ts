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
  // #region TODO 1: Build a request. Its response will carry the same id.
  // The `Request` type is in messages.ts. A request without params has no `params`, or `{}`.
  return { jsonrpc: "2.0", id, method, ...(params && { params }) };
  // #endregion
}

export function notification(method: string, params?: JsonObject): Notification {
  // #region TODO 2: Build a notification: a message that the receiver must not answer.
  return { jsonrpc: "2.0", method, ...(params && { params }) };
  // #endregion
}

export function okResponse(id: RequestId, result: JsonObject): OkResponse {
  // #region TODO 3: Build the response to a request that succeeded.
  return { jsonrpc: "2.0", id, result };
  // #endregion
}

export function errorResponse(
  id: RequestId | undefined,
  code: number,
  message: string,
  data?: unknown,
): ErrorResponse {
  // #region TODO 4: Build the response to a request that failed.
  // `id` is undefined if the request's id could not be read. The response then has no id (or null).
  // `data` is optional, and may be any JSON value.
  return {
    jsonrpc: "2.0",
    ...(id !== undefined && { id }),
    error: { code, message, ...(data !== undefined && { data }) },
  };
  // #endregion
}

/** Reads one message from the wire. Never throws: for bad input, it gives the reply that refuses it. */
export function parse(text: string): Parsed {
  // #region TODO 5: Read the text as JSON, and let `validate` (TODO 6) judge the value.
  // Text that is not JSON is refused with a ParseError. The brief says which id a refusal has.
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return { ok: false, reply: errorResponse(undefined, ErrorCode.ParseError, "Not valid JSON") };
  }
  return validate(value);
  // #endregion
}

/** Decides whether a JSON value is a request, a notification, a response, or none of them. */
export function validate(value: unknown): Parsed {
  // #region TODO 6: Accept a well-formed message as it is, and refuse the rest with InvalidRequest.
  // The two tables in the brief say what is well-formed, and which id a refusal has. The value
  // comes from another program, so it may be anything. `isObject` is given.
  if (!isObject(value)) return refuse(undefined, "A message is one JSON object, never a batch");

  const isCall = "method" in value;
  const id = isCall && isId(value.id) ? value.id : undefined;
  if (value.jsonrpc !== "2.0") return refuse(id, 'jsonrpc must be "2.0"');

  const flaw = isCall ? flawInCall(value) : flawInResponse(value);
  return flaw ? refuse(id, flaw) : { ok: true, message: value as unknown as Message };

  function flawInCall(call: JsonObject): string | undefined {
    if (typeof call.method !== "string") return "method must be a string";
    // Test for the key, not the value: `id: null` is an error, no id is a notification.
    if ("id" in call && !isId(call.id)) return "id must be a string or an integer";
    if ("params" in call && !isObject(call.params)) return "params must be an object";
  }

  function flawInResponse({ id, result, error }: JsonObject): string | undefined {
    if (error === undefined) {
      return isId(id) && isObject(result) ? undefined : "A response needs an id and a result";
    }
    if (result !== undefined) return "A response has a result or an error, not both";
    if (id !== undefined && id !== null && !isId(id)) return "id must be a string or an integer";
    if (!isObject(error) || !Number.isInteger(error.code) || typeof error.message !== "string") {
      return "An error needs an integer code and a message";
    }
  }

  function isId(id: unknown): id is RequestId {
    return typeof id === "string" || Number.isInteger(id);
  }

  function refuse(id: RequestId | undefined, why: string): Parsed {
    return { ok: false, reply: errorResponse(id, ErrorCode.InvalidRequest, why) };
  }
  // #endregion
}
