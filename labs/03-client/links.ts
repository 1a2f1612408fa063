// Given: the client's interfaces. The server's are in 02-server/seams.ts.
//
//   your code -> Client (tools, resources, prompts) -> Link (requests) -> Transport (messages)

import type { JsonObject, Message, RequestId } from "../01-json-rpc/messages.ts";
import type { Progress } from "../02-server/later-types.ts";
import type { Implementation, ServerCapabilities } from "../02-server/protocol.ts";
import type { Listener, Send } from "../02-server/seams.ts";

/** Travels with one request, from the caller down to the transport. */
export interface RequestOptions {
  /** Fires when the caller stops waiting. */
  signal?: AbortSignal;

  // Later labs act on the rest. Until then, only pass the options on.

  /** Lab 11: asks the server for progress reports, and receives them. */
  onProgress?: (report: Progress) => void;
  /** Lab 11: how long to wait for the answer or the next progress report. Infinity: for ever. */
  timeoutMs?: number;
  /** Lab 11: how long to wait in all, whatever the progress. */
  maxTotalMs?: number;
  /** Lab 12: sends a server's request to the client, instead of the connection's own `send`. */
  via?: Send;
  /** Lab 14: asks the server even if the cache has a fresh result. */
  refresh?: boolean;
  /** Lab 14: learns the request's id, just before it is sent. */
  onId?: (id: RequestId) => void;
}

export interface Receiver {
  message(message: Message): void;
  /** Nothing more will arrive. Called once. */
  closed(reason?: Error): void;
}

/** Carries messages between two ends, and understands none of them. */
export interface Transport {
  /** Called once, before the first `send`. */
  start(receiver: Receiver): void;
  /** Rejects if the message cannot be delivered. */
  send(message: Message, options?: RequestOptions): Promise<void>;
  close(): Promise<void>;

  // Only a transport over HTTP has the rest.

  /**
   * Lab 14: true if even a legacy server gives each request a status. A delay then says nothing
   * about the era: the user may be signing in.
   */
  readonly alwaysReplies?: boolean;
  /** Lab 14: identifies the credentials that a request would carry now. Compare it with `===`. */
  authContext?(): unknown;
}

/** Requests and their answers, with no handshake and no era. */
export interface Link {
  /** Resolves with the result. An error response rejects with an RpcError. */
  request(method: string, params?: JsonObject, options?: RequestOptions): Promise<JsonObject>;
  notify(method: string, params?: JsonObject): Promise<void>;
  /** Listens for the other end's notifications. Returns the function that stops listening. */
  watch(listener: Listener): () => void;
  close(): Promise<void>;
}

export interface ClientIdentity {
  info: Implementation;
  capabilities: JsonObject;
}

/** What a server has said about itself. */
export interface ServerDetails {
  protocolVersion: string;
  capabilities: ServerCapabilities;
  info?: Implementation;
  instructions?: string;
}

/** How a client finds out whom it is talking to. In this revision, that is the handshake. */
export type Greeting = (link: Link, identity: ClientIdentity) => Promise<ServerDetails>;
