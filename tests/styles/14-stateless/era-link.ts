import { type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import type { Implementation, ServerCapabilities } from "../02-server/protocol.ts";
import type { Listener } from "../02-server/seams.ts";
import { handshake } from "../03-client/handshake.ts";
import type { ClientIdentity, Link, RequestOptions, ServerDetails } from "../03-client/links.ts";
import { type Clock, systemClock, within } from "../04-stdio/clock.ts";
import { HttpFailure } from "../13-http/fetching.ts";
import {
  isModernError,
  Meta,
  MODERN_VERSION,
  ModernErrorCode,
  metaOf,
  withMeta,
} from "./modern.ts";

/** How long a server on a pipe may ignore `server/discover` before it counts as a legacy one. */
export const PROBE_MS = 10_000;

declare module "../03-client/links.ts" {
  interface Transport {
    /**
     * True for HTTP, where even a legacy server owes each request a status. A delay there says
     * nothing about the era: the user may be signing in.
     */
    readonly alwaysReplies?: boolean;
  }
}

/** A link that finds out which era its server belongs to, and then speaks that. */
export class EraLink implements Link {
  private readonly inner: Link;
  private readonly clock: Clock;
  private readonly silenceIsLegacy: boolean;
  /** What every request adds to its `_meta`. Absent while the server is not known to be modern. */
  private stamp?: JsonObject;

  constructor(inner: Link, clock: Clock = systemClock, silenceIsLegacy = true) {
    this.inner = inner;
    this.clock = clock;
    this.silenceIsLegacy = silenceIsLegacy;
  }

  async greet(identity: ClientIdentity): Promise<ServerDetails> {
    const stamp = {
      [Meta.clientInfo]: identity.info,
      [Meta.clientCapabilities]: identity.capabilities,
      [Meta.protocolVersion]: MODERN_VERSION,
    };
    const found = await this.probe(stamp);
    if (!found) return handshake(this.inner, identity);
    if (!(found.supportedVersions as unknown[]).includes(MODERN_VERSION)) {
      throw new Error("nothing in common");
    }
    this.stamp = stamp;
    return {
      instructions: found.instructions as string | undefined,
      info: metaOf(found)[Meta.serverInfo] as Implementation | undefined,
      capabilities: found.capabilities as ServerCapabilities,
      protocolVersion: MODERN_VERSION,
    };
  }

  request(method: string, params?: JsonObject, options?: RequestOptions): Promise<JsonObject> {
    if (!this.stamp) return this.inner.request(method, params, options);
    return this.inner.request(method, withMeta(params, this.stamp), options);
  }

  private async probe(stamp: JsonObject): Promise<JsonObject | undefined> {
    const asking = this.discover(stamp);
    try {
      const waited = this.silenceIsLegacy ? within(this.clock, PROBE_MS, asking) : asking;
      if (!(await waited)) return undefined;
    } catch (error) {
      if (meansLegacy(error)) return undefined;
      throw error;
    }
    const found = await asking;
    return Array.isArray(found.supportedVersions) ? found : undefined;
  }

  /** A server that refuses a version lists its own. If ours is there, it gets one more try. */
  private discover(stamp: JsonObject): Promise<JsonObject> {
    const ask = () => this.inner.request("server/discover", { _meta: stamp });
    return ask().catch((error) => {
      const refused =
        error instanceof RpcError && error.code === ModernErrorCode.UnsupportedVersion;
      const supported = refused && (error.data as JsonObject | undefined)?.supported;
      if (Array.isArray(supported) && supported.includes(MODERN_VERSION)) return ask();
      throw error;
    });
  }

  notify(method: string, params?: JsonObject): Promise<void> {
    return this.inner.notify(method, params);
  }

  watch(listener: Listener): () => void {
    return this.inner.watch(listener);
  }

  close(): Promise<void> {
    return this.inner.close();
  }
}

function meansLegacy(error: unknown): boolean {
  if (error instanceof HttpFailure) return error.status !== 401 && error.status !== 403;
  return error instanceof RpcError && !isModernError(error);
}
