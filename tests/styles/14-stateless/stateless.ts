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
    const who = readClient(metaOf(request.params));
    const context = createContext(request, who, this.send, extras);
    const outcome = await this.route(request.method, request.params ?? {}, context);
    const signed = withMeta(outcome, { [Meta.serverInfo]: this.service.info });
    signed.resultType ??= "complete";
    return signed;
  }

  private discover(): JsonObject {
    const { instructions, capabilities } = this.service;
    const found: JsonObject = { capabilities, supportedVersions: [...MODERN_VERSIONS] };
    if (instructions) found.instructions = instructions;
    return found;
  }

  private addHints(method: string, result: JsonObject): JsonObject {
    if (result.resultType !== undefined && result.resultType !== "complete") return result;
    const chosen = this.hints[method];
    return {
      ...result,
      cacheScope: result.cacheScope ?? chosen?.cacheScope ?? "private",
      ttlMs: result.ttlMs ?? chosen?.ttlMs ?? 0,
    };
  }

  private applyLogLevel(context: Context): void {
    if (!this.service.capabilities.logging) return;
    const least = parseLogLevel(context.meta[Meta.logLevel]);
    context.logLevel = () => least;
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
  if (!hasRequiredMeta(meta)) {
    throw new RpcError(ErrorCode.InvalidParams, "who are you?", { got: Object.keys(meta) });
  }
  const requested = meta[Meta.protocolVersion] as string;
  if (!MODERN_VERSIONS.includes(requested)) {
    const data = { requested, supported: MODERN_VERSIONS };
    throw new RpcError(ModernErrorCode.UnsupportedVersion, "not that one", data);
  }
  return {
    info: meta[Meta.clientInfo] as Implementation | undefined,
    capabilities: meta[Meta.clientCapabilities] as JsonObject,
    protocolVersion: requested,
  };
}

/** The service serves both eras, and throws the codes of the older one. */
function rethrowModern(error: unknown): never {
  const retired = error instanceof RpcError && error.code === RESOURCE_NOT_FOUND;
  throw retired ? new RpcError(ErrorCode.InvalidParams, error.message, error.data) : error;
}
