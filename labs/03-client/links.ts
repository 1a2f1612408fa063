// Given: the client's joints, which mirror the server's in 02-server/seams.ts.
//
//   your code -> Client (tools, resources, prompts) -> Link (requests) -> Transport (messages)

import type { JsonObject, Message } from "../01-json-rpc/messages.ts";
import type { Implementation, ServerCapabilities } from "../02-server/protocol.ts";
import type { Listener } from "../02-server/seams.ts";

/** Travels with one request, from the caller down to the transport. Later labs add fields. */
export interface RequestOptions {
  /** Fires when the caller stops waiting. */
  signal?: AbortSignal;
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
}

/** Requests and their answers, with no handshake and no era. */
export interface Link {
  /** Resolves with the result. An error response rejects with an RpcError. */
  request(method: string, params?: JsonObject, options?: RequestOptions): Promise<JsonObject>;
  notify(method: string, params?: JsonObject): Promise<void>;
  /** Hears the other end's notifications. Returns the function that stops listening. */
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
