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
    if (!isRequest(message)) {
      if (isNotification(message) && message.method === "notifications/initialized")
        this.ready = !!this.client;
      return;
    }
    return respond(message.id, () => {
      switch (message.method) {
        case "ping":
          return {};
        case "initialize":
          return this.initialize(message.params ?? {});
        default:
          return this.serve(message, extras);
      }
    });
  }

  private initialize(params: JsonObject): JsonObject {
    const { protocolVersion: wanted, capabilities, clientInfo } = params;
    if (typeof wanted !== "string" || !isObject(capabilities) || !isObject(clientInfo)) {
      throw new RpcError(ErrorCode.InvalidParams, "that is no greeting", {
        got: Object.keys(params),
      });
    }
    const protocolVersion = HANDSHAKE_VERSIONS.find((known) => known === wanted) ?? LATEST_VERSION;
    this.client = { info: clientInfo as Implementation, capabilities, protocolVersion };
    return {
      instructions: this.service.instructions,
      serverInfo: { ...this.service.info },
      capabilities: { ...this.service.capabilities },
      protocolVersion,
      _meta: { "example.com/mood": "fine" },
    };
  }

  private serve(request: Request, extras?: Extras): Promise<JsonObject> {
    if (!this.client)
      return Promise.reject(new RpcError(ErrorCode.InvalidRequest, "greet me first"));
    const context = createContext(request, this.client, this.send, extras);
    return this.service.dispatch(request.method, request.params ?? {}, context);
  }

  private forward(change: Notification): void {
    if (this.ready) this.send({ ...change });
  }
}

/** Runs the work for one request, and turns whatever happens into its response. */
export async function respond(id: RequestId, work: () => Awaitable<JsonObject>): Promise<Response> {
  return Promise.resolve()
    .then(work)
    .then(
      (result) => okResponse(id, result),
      (error) =>
        error instanceof RpcError
          ? errorResponse(id, error.code, error.message, error.data)
          : errorResponse(id, ErrorCode.InternalError, "our fault"),
    );
}
