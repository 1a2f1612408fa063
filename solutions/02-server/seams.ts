// Given: the interfaces of the library. Later labs add features by wrapping these, so you never
// need to change this lab's files again. Look a type up here when you meet it.
//
//   transport -> Connection (one client, one era) -> Service (no era) -> your handlers

import type {
  JsonObject,
  Message,
  Notification,
  RequestId,
  Response,
} from "../01-json-rpc/messages.ts";
import type { Caller, LogLevel, Round, TaskSummary } from "./later-types.ts";
import type { ClientDetails, Implementation, ServerCapabilities, ToolResult } from "./protocol.ts";

export type Awaitable<T> = T | Promise<T>;

/** What a handler knows about the one request that it is serving. */
export interface Context {
  id: RequestId;
  /** The request's `params._meta`, or `{}`. */
  meta: JsonObject;
  client: ClientDetails;
  /** Fires when nobody waits for the answer any more. */
  signal: AbortSignal;
  /** Sends a notification that belongs to this request, such as progress. */
  notify(method: string, params?: JsonObject): void;
  /** Sends a request to the client. Rejects until lab 12 supplies it. */
  ask(method: string, params?: JsonObject): Promise<JsonObject>;

  // Later labs fill in the rest. Skip each field until you reach its lab.

  /** Lab 11: the least severe level that the client wants now. Absent: it gets no logs. */
  logLevel?: () => LogLevel;
  /** Lab 15: what the round before left for this one. Supplied by `withRoundTrips`. */
  round?: Round;
  /** Lab 16: runs the work as a task. Supplied by `withTasks`, to `tools/call` alone. */
  startTask?(work: (context: Context) => Awaitable<ToolResult>): TaskSummary;
  /** Lab 17: who is asking. Present behind `protect`. */
  caller?: Caller;
}

/** Returns a result, or throws an RpcError. */
export type Handler = (params: JsonObject, context: Context) => Awaitable<JsonObject>;

/** Method name to handler. */
export type MethodTable = Map<string, Handler>;

export type Listener = (notification: Notification) => void;

/** What a server offers. It knows no handshake and no transport, and serves many clients. */
export interface Service {
  readonly info: Implementation;
  readonly capabilities: ServerCapabilities;
  readonly instructions?: string;
  /** Resolves with the result, or rejects, with an RpcError if the refusal is deliberate. */
  dispatch(method: string, params: JsonObject, context: Context): Promise<JsonObject>;
  /** Listens for notifications that belong to no request. Returns the function that stops listening. */
  watch(listener: Listener): () => void;
}

export type Send = (message: Message) => void;

/** What a transport or a wrapper adds to, or replaces in, one request's context. */
export interface Extras extends Partial<Context> {
  /** Where this request's own messages go, instead of the connection's own `send`. */
  send?: Send;
}

/** The server's end of a conversation with one client. */
export interface Connection {
  /** Resolves with the response to a request, and with undefined for anything else. */
  handle(message: Message, extras?: Extras): Promise<Response | undefined>;
  close(): void;
}

/** Opens a connection for a new client. `send` carries whatever is not a response. */
export type Accept = (send: Send) => Connection;
