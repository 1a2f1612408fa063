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

/** Wraps a Link: finds out which era its server belongs to, and then speaks that. */
export class EraLink implements Link {
  private readonly inner: Link;
  private readonly clock: Clock;
  private readonly silenceIsLegacy: boolean;
  /** What every request adds to its `_meta`. Absent while the server is not known to be modern. */
  private meta?: JsonObject;

  constructor(inner: Link, clock: Clock = systemClock, silenceIsLegacy = true) {
    this.inner = inner;
    this.clock = clock;
    this.silenceIsLegacy = silenceIsLegacy;
  }

  async greet(identity: ClientIdentity): Promise<ServerDetails> {
    // #region TODO B1: Find out the server's era, and return what the server says about itself.
    // `this.probe` needs the `_meta` fields of a modern request: MODERN_VERSION, and the identity's
    // capabilities and info. A legacy server gets lab 03's `handshake`. A modern server gets those
    // fields on every later request (`this.meta`), and its info is Meta.serverInfo in the result's
    // `_meta`. Throw if its `supportedVersions` lacks MODERN_VERSION.
    const meta = {
      [Meta.protocolVersion]: MODERN_VERSION,
      [Meta.clientCapabilities]: identity.capabilities,
      [Meta.clientInfo]: identity.info,
    };
    const found = await this.probe(meta);
    if (!found) return handshake(this.inner, identity);

    if (!(found.supportedVersions as string[]).includes(MODERN_VERSION)) {
      throw new Error(`The server speaks ${found.supportedVersions}, and this client does not`);
    }
    this.meta = meta;
    return {
      protocolVersion: MODERN_VERSION,
      capabilities: found.capabilities as ServerCapabilities,
      info: metaOf(found)[Meta.serverInfo] as Implementation | undefined,
      instructions: found.instructions as string | undefined,
    };
    // #endregion
  }

  request(method: string, params?: JsonObject, options?: RequestOptions): Promise<JsonObject> {
    // #region TODO B1: Send the request through `this.inner`, in the form of the server's era.
    // For a modern server, `_meta` also has the fields of `this.meta`. Nothing else changes.
    return this.inner.request(method, this.meta ? withMeta(params, this.meta) : params, options);
    // #endregion
  }

  private async probe(meta: JsonObject): Promise<JsonObject | undefined> {
    // #region TODO B1: Return the result of `this.discover`, or undefined for a legacy server.
    // A legacy server gives a result with no `supportedVersions` array, or an error that
    // `meansLegacy`. Other errors are thrown. Only if `this.silenceIsLegacy`, a server that has not
    // answered after PROBE_MS on `this.clock` is a legacy one too. `within` is given.
    const discovery = this.discover(meta);
    try {
      const silent = this.silenceIsLegacy && !(await within(this.clock, PROBE_MS, discovery));
      if (silent) return undefined;
      const result = await discovery;
      return Array.isArray(result.supportedVersions) ? result : undefined;
    } catch (error) {
      if (meansLegacy(error)) return undefined;
      throw error;
    }
    // #endregion
  }

  /** A server that refuses a version lists its own. If ours is there, it gets one more try. */
  private discover(meta: JsonObject): Promise<JsonObject> {
    const ask = () => this.inner.request("server/discover", { _meta: meta });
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
  // #region TODO B2: Return whether this failure of the probe shows that the server is a legacy one.
  // Legacy servers refuse with any RpcError or HttpFailure. But only a modern server knows the new
  // codes (`isModernError`). A demand to sign in (HTTP 401 or 403) says nothing about the era, and
  // neither does any other kind of failure, such as a lost connection.
  if (error instanceof RpcError) return !isModernError(error);
  return error instanceof HttpFailure && error.status !== 401 && error.status !== 403;
  // #endregion
}
