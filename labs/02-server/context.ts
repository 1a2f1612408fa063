// Given: builds the context that a handler receives.

import { notification } from "../01-json-rpc/jsonrpc.ts";
import { isObject, type Request } from "../01-json-rpc/messages.ts";
import type { ClientDetails } from "./protocol.ts";
import type { Context, Extras, Send } from "./seams.ts";

export function createContext(
  request: Request,
  client: ClientDetails,
  send: Send,
  extras: Extras = {},
): Context {
  const meta = request.params?._meta;
  return {
    id: request.id,
    meta: isObject(meta) ? meta : {},
    client,
    signal: extras.signal ?? new AbortController().signal,
    notify: (method, params) => (extras.send ?? send)(notification(method, params)),
    ask: (method) => Promise.reject(new Error(`This connection cannot send ${method}`)),
    ...extras,
  };
}
