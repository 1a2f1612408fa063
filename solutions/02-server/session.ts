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
    // #region TODO A1: Answer requests, and only requests. Write `respond`, below, first.
    // `ping` gives `{}` at any time. `this.initialize` and `this.serve` give the other results. The
    // handshake is complete (`this.ready`) when `notifications/initialized` arrives after a
    // successful `initialize`. `isRequest` and `isNotification` are given.
    if (isRequest(message)) {
      return respond(message.id, () => {
        if (message.method === "ping") return {};
        if (message.method === "initialize") return this.initialize(message.params ?? {});
        return this.serve(message, extras);
      });
    }
    if (isNotification(message) && message.method === "notifications/initialized") {
      this.ready = this.client !== undefined;
    }
    return undefined;
    // #endregion
  }

  private initialize(params: JsonObject): JsonObject {
    // #region TODO A2: Agree on a version, remember the client, and introduce the server.
    // The brief shows the params and the result. Incomplete params are InvalidParams. This library
    // supports HANDSHAKE_VERSIONS. A client that asks for any other version is offered
    // LATEST_VERSION. Handlers learn from `this.client` who the client is, and which version the
    // session uses.
    const { protocolVersion: wanted, capabilities, clientInfo } = params;
    if (typeof wanted !== "string" || !isObject(capabilities) || !isObject(clientInfo)) {
      throw new RpcError(
        ErrorCode.InvalidParams,
        "initialize needs protocolVersion, capabilities and clientInfo",
      );
    }
    const protocolVersion = HANDSHAKE_VERSIONS.includes(wanted) ? wanted : LATEST_VERSION;
    this.client = { protocolVersion, capabilities, info: clientInfo as Implementation };
    return {
      protocolVersion,
      capabilities: this.service.capabilities,
      serverInfo: this.service.info,
      instructions: this.service.instructions,
    };
    // #endregion
  }

  private serve(request: Request, extras?: Extras): Promise<JsonObject> {
    // #region TODO A3: Let `this.service` answer the request, once `initialize` has succeeded.
    // An earlier request is an InvalidRequest (this lab's rule). A request need not wait for
    // `notifications/initialized`. The service always gets a params object, and a context that
    // includes the `extras`. `createContext` is given.
    if (!this.client) throw new RpcError(ErrorCode.InvalidRequest, "Send initialize first");
    const context = createContext(request, this.client, this.send, extras);
    return this.service.dispatch(request.method, request.params ?? {}, context);
    // #endregion
  }

  private forward(change: Notification): void {
    // #region TODO A8: Pass the service's notification on to this client, if its handshake is complete.
    // Earlier ones are never sent: a new client has no list yet that could be out of date.
    if (this.ready) this.send(change);
    // #endregion
  }
}

/** Runs the work for one request, and turns whatever happens into its response. */
export async function respond(id: RequestId, work: () => Awaitable<JsonObject>): Promise<Response> {
  // #region TODO A1: Make the response to request `id` from what `work` returns or throws.
  // The client waits for a response, so no failure may escape. An RpcError is a deliberate refusal,
  // and keeps its code, message and data. Any other failure is an InternalError. Lab 01 has the
  // builders.
  try {
    return okResponse(id, await work());
  } catch (error) {
    if (error instanceof RpcError) return errorResponse(id, error.code, error.message, error.data);
    // The text of an unexpected error may hold paths or queries, so the client does not get it.
    return errorResponse(id, ErrorCode.InternalError, "Internal error");
  }
  // #endregion
}
