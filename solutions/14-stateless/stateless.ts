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

/** The 2026-07-28 twin of Session. It has no field to remember a client in, and needs none. */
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
    // #region TODO A1: Make a context from this request alone, and await `this.route`.
    // `readClient` says who is asking, and `createContext` (lab 02) wants the `extras` too.
    // Return the result with `resultType: "complete"`, unless it has a type already, and with the
    // service's `info` added to its `_meta` as Meta.serverInfo (`withMeta`).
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
    // #region TODO A2: Give `supportedVersions`, and the service's capabilities and instructions.
    const { capabilities, instructions } = this.service;
    return { supportedVersions: MODERN_VERSIONS, capabilities, instructions };
    // #endregion
  }

  private addHints(method: string, result: JsonObject): JsonObject {
    // #region TODO A2: Return the result with `ttlMs` and `cacheScope`.
    // The handler's own values win over `this.hints[method]`, and those over 0 and "private".
    // Choose each of the two by itself. One that is `undefined` counts as absent.
    // A result whose `resultType` is there and is not "complete" is not final, and gets no hints.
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
    // #region TODO A3: This request has Meta.logLevel in `context.meta`. Let lab 11's `log` know.
    // If the service declares the `logging` capability, set `context.logLevel` to a function that
    // gives the level. Call `parseLogLevel` outside it: a bad level is refused before a handler runs.
    if (!this.service.capabilities.logging) return;
    const level = parseLogLevel(context.meta[Meta.logLevel]);
    context.logLevel = () => level;
    // #endregion
  }

  /** `initialize` and `ping` lived in Session, so here they are unknown, as they should be. */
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
  // #region TODO A1: Read the version, the capabilities and the optional info (see Meta).
  // If `hasRequiredMeta` says no, throw InvalidParams. A version outside MODERN_VERSIONS gets no
  // counter-offer: throw UnsupportedVersion, with `{ supported, requested }` as its data.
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
  // #region TODO A3: Throw the error on. But RESOURCE_NOT_FOUND is retired, and must not be sent.
  // In its place, throw an RpcError with InvalidParams, and the same message and data.
  if (!(error instanceof RpcError) || error.code !== RESOURCE_NOT_FOUND) throw error;
  throw new RpcError(ErrorCode.InvalidParams, error.message, error.data);
  // #endregion
}
