import { errorResponse, okResponse } from "../01-json-rpc/jsonrpc.ts";
import {
  ErrorCode,
  isNotification,
  isObject,
  isRequest,
  type JsonObject,
  type Message,
  type Notification,
  type Request,
  type RequestId,
  type Response,
  RpcError,
} from "../01-json-rpc/messages.ts";
import { createContext } from "./context.ts";
import {
  type ClientDetails,
  HANDSHAKE_VERSIONS,
  type Implementation,
  LATEST_VERSION,
} from "./protocol.ts";
import type { Awaitable, Connection, Extras, Send, Service } from "./seams.ts";

/** One client's conversation with a service: the 2025-11-25 handshake, then requests. */
export class Session implements Connection {
  private readonly service: Service;
  private readonly send: Send;
  /** Known once `initialize` has succeeded. */
  private client?: ClientDetails;
  /** True once `notifications/initialized` has followed it. */
  private ready = false;
  readonly close: () => void;

  constructor(service: Service, send: Send) {
    this.service = service;
    this.send = send;
    this.close = service.watch((change) => this.forward(change));
  }

  async handle(message: Message, extras?: Extras): Promise<Response | undefined> {
    // TODO A1: Answer requests, and only requests.
    // Wrap the work in `respond`: `ping` gives `{}` at any time, `initialize` goes to
    // `this.initialize`, and every other method to `this.serve`.
    // `notifications/initialized` sets `this.ready`, but only after a successful `initialize`.
    throw new Error("TODO A1");
  }

  private initialize(params: JsonObject): JsonObject {
    // TODO A2: Agree on a version, remember the client, and introduce the server.
    // Params need a string `protocolVersion` and the objects `capabilities` and `clientInfo`,
    // else InvalidParams. Keep the client's version if HANDSHAKE_VERSIONS has it. If not, that
    // is no error: offer LATEST_VERSION. `this.client` records the version that you answer with.
    // Answer with `protocolVersion`, and the service's `capabilities`, `instructions` and info,
    // which is called `serverInfo` on the wire.
    throw new Error("TODO A2");
  }

  private serve(request: Request, extras?: Extras): Promise<JsonObject> {
    // TODO A3: Pass the request to `this.service.dispatch`, once `initialize` has succeeded.
    // Before that, refuse with InvalidRequest (this lab's rule). Do not wait for `this.ready`.
    // Absent params count as `{}`. `createContext` makes the context; give it `extras` too.
    throw new Error("TODO A3");
  }

  private forward(change: Notification): void {
    // TODO A8: Send the service's news to this client, if its handshake is complete.
    // Drop earlier news: a client that has only just arrived has no list that could be stale.
    throw new Error("TODO A8");
  }
}

/** Runs the work for one request, and turns whatever happens into its response. */
export async function respond(id: RequestId, work: () => Awaitable<JsonObject>): Promise<Response> {
  // TODO A1: A result becomes an ok response. Nothing that `work` throws may escape.
  // An RpcError keeps its code, message and data. Anything else is an InternalError.
  throw new Error("TODO A1");
}
