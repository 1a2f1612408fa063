import {
  ErrorCode,
  isRequest,
  type JsonObject,
  type Message,
  type Request,
  type Response,
  RpcError,
} from "../01-json-rpc/messages.ts";
import { createContext } from "../02-server/context.ts";
import {
  type ClientDetails,
  type Implementation,
  RESOURCE_NOT_FOUND,
} from "../02-server/protocol.ts";
import type { Connection, Context, Extras, Send, Service } from "../02-server/seams.ts";
import { respond } from "../02-server/session.ts";
import { parseLogLevel } from "../11-long-calls/logging.ts";
import { listen } from "./listen.ts";
import {
  CACHEABLE_METHODS,
  type CacheHints,
  hasRequiredMeta,
  Meta,
  MODERN_VERSIONS,
  ModernErrorCode,
  metaOf,
  withMeta,
} from "./modern.ts";

/** The hints that the application has chosen, by method. */
export type HintTable = Readonly<Record<string, Partial<CacheHints>>>;

/**
 * The 2026-07-28 counterpart of Session. It has no field to remember a client in, and needs none.
 */
export class Stateless implements Connection {
  private readonly service: Service;
  private readonly send: Send;
  private readonly hints: HintTable;

  constructor(service: Service, send: Send, hints: HintTable = {}) {
    this.service = service;
    this.send = send;
    this.hints = hints;
  }

  async handle(message: Message, extras?: Extras): Promise<Response | undefined> {
    if (isRequest(message)) return respond(message.id, () => this.serve(message, extras));
  }

  private async serve(request: Request, extras?: Extras): Promise<JsonObject> {
    // #region TODO A1: Serve one request, using nothing but what it says about itself.
    // `this.route` gives the result. It needs a context (lab 02's `createContext`) with this
    // request's client (`readClient`) and the `extras`. Every result has a `resultType`, which is
    // "complete" unless the handler chose one. Its `_meta` also has the service's `info`, as
    // Meta.serverInfo.
    const client = readClient(metaOf(request.params));
    const context = createContext(request, client, this.send, extras);
    const result = await this.route(request.method, request.params ?? {}, context);
    return withMeta(
      { ...result, resultType: result.resultType ?? "complete" },
      { [Meta.serverInfo]: this.service.info },
    );
    // #endregion
  }

  private discover(): JsonObject {
    // #region TODO A2: Return the result of `server/discover`.
    // It has the `supportedVersions` (MODERN_VERSIONS), and the service's `capabilities` and
    // `instructions`.
    const { capabilities, instructions } = this.service;
    return { supportedVersions: MODERN_VERSIONS, capabilities, instructions };
    // #endregion
  }

  private addHints(method: string, result: JsonObject): JsonObject {
    // #region TODO A2: Return the result with `ttlMs` and `cacheScope`, so that clients can cache it.
    // Each of the two comes from the first source that has a value for it: the handler's result,
    // `this.hints` for this method, or the safe defaults 0 and "private". `undefined` is not a
    // value. A result with a `resultType` other than "complete" is not final, and gets no hints.
    if ((result.resultType ?? "complete") !== "complete") return result;
    const chosen = this.hints[method];
    return {
      ...result,
      ttlMs: result.ttlMs ?? chosen?.ttlMs ?? 0,
      cacheScope: result.cacheScope ?? chosen?.cacheScope ?? "private",
    };
    // #endregion
  }

  private applyLogLevel(context: Context): void {
    // #region TODO A3: Make lab 11's `log` use the level that this request has as Meta.logLevel.
    // `log` reads it from `context.logLevel`. A level that `parseLogLevel` rejects is refused
    // before any handler runs. A service without the `logging` capability ignores the level, and
    // sends no logs.
    if (!this.service.capabilities.logging) return;
    const level = parseLogLevel(context.meta[Meta.logLevel]);
    context.logLevel = () => level;
    // #endregion
  }

  /** Only Session handles `initialize` and `ping`, so here they are unknown, as they should be. */
  private async route(method: string, params: JsonObject, context: Context): Promise<JsonObject> {
    if (method === "subscriptions/listen") return listen(this.service, params, context);
    if (method === "server/discover") return this.addHints(method, this.discover());

    if (Meta.logLevel in context.meta) this.applyLogLevel(context);
    const result = await this.service.dispatch(method, params, context).catch(rethrowModern);
    return CACHEABLE_METHODS.has(method) ? this.addHints(method, result) : result;
  }

  /** There is nothing to forget. A request that is still open ends when its own signal fires. */
  close(): void {}
}

/** What the handshake said once, every request now says about itself. */
function readClient(meta: JsonObject): ClientDetails {
  // #region TODO A1: Return the client's version, capabilities and optional info, from `meta`.
  // Meta has the keys. A request without the required fields (`hasRequiredMeta`) gets
  // InvalidParams. A version that is not in MODERN_VERSIONS gets UnsupportedVersion. The data of
  // that error lets the client choose another version: see ModernErrorCode.
  if (!hasRequiredMeta(meta)) {
    // A client of the handshake era ends up here, and this text is all that its user will see.
    const needs = `${Meta.protocolVersion} and ${Meta.clientCapabilities}`;
    throw new RpcError(ErrorCode.InvalidParams, `MCP ${MODERN_VERSIONS} needs ${needs} in _meta`);
  }
  const requested = meta[Meta.protocolVersion] as string;
  if (!MODERN_VERSIONS.includes(requested)) {
    throw new RpcError(ModernErrorCode.UnsupportedVersion, "Unsupported protocol version", {
      supported: MODERN_VERSIONS,
      requested,
    });
  }
  return {
    protocolVersion: requested,
    capabilities: meta[Meta.clientCapabilities] as JsonObject,
    info: meta[Meta.clientInfo] as Implementation | undefined,
  };
  // #endregion
}

/** The service serves both eras, and throws the codes of the older one. */
function rethrowModern(error: unknown): never {
  // #region TODO A3: Throw the error in the form that 2026-07-28 allows.
  // RESOURCE_NOT_FOUND must not be sent any more. It becomes InvalidParams, with the same message
  // and data. Every other error stays as it is.
  if (!(error instanceof RpcError) || error.code !== RESOURCE_NOT_FOUND) throw error;
  throw new RpcError(ErrorCode.InvalidParams, error.message, error.data);
  // #endregion
}
