// Given: this lab's client parts, put together.
//
//   DualEraClient -> your `wrap` -> pages -> cache -> EraLink -> time-outs -> progress -> Peer

import { type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import type { Tool, ToolResult } from "../02-server/protocol.ts";
import { Client } from "../03-client/client.ts";
import type { ClientIdentity, Link, RequestOptions, Transport } from "../03-client/links.ts";
import { type Answers, Peer } from "../03-client/peer.ts";
import type { Clock } from "../04-stdio/clock.ts";
import { withCancelNotices } from "../11-long-calls/cancellation.ts";
import { withAllPages } from "../11-long-calls/pages.ts";
import { withProgress } from "../11-long-calls/progress.ts";
import { withTimeouts } from "../11-long-calls/timeouts.ts";
import { wrapLink } from "../11-long-calls/wrap-link.ts";
import { EraLink } from "./era-link.ts";
import { withIdReports } from "./follow.ts";
import { MODERN_VERSION, ModernErrorCode } from "./modern.ts";
import { withCache } from "./result-cache.ts";
import type { ResultStore } from "./result-store.ts";

export interface DualEraOptions {
  /** For the requests that a server of the handshake era may send. */
  answers?: Answers;
  clock?: Clock;
  /** Public results of this server, shared with the clients of other users. */
  shared?: ResultStore;
  /** Adds the link wrappers that turn interim results into final ones (labs 15 and 16). */
  wrap?: (link: Link) => Link;
}

/** A client for servers of either era. `initialize` finds out which. */
export class DualEraClient extends Client {
  constructor(transport: Transport, identity: ClientIdentity, options: DualEraOptions = {}) {
    const { answers, clock, shared, wrap = (link) => link } = options;
    const peer = new Peer(withIdReports(withCancelNotices(transport)), answers);
    const era = new EraLink(
      withTimeouts(withProgress(peer), clock),
      clock,
      !transport.alwaysReplies,
    );
    const cached = withCache(era, clock, shared, () => transport.authContext?.());
    const link = wrap(withAllPages(cached));
    super(completeOnly(link), identity, () => era.greet(identity));
  }

  get isModern(): boolean {
    return this.server?.protocolVersion === MODERN_VERSION;
  }

  override listTools(): Promise<Tool[]> {
    // Lab 03 keeps the list until told of a change. A modern server tells only subscribers.
    if (this.isModern) this.forgetTools();
    return super.listTools();
  }

  override async callTool(
    name: string,
    args?: JsonObject,
    options?: RequestOptions,
  ): Promise<ToolResult> {
    try {
      return await super.callTool(name, args, options);
    } catch (error) {
      const mismatch = error instanceof RpcError && error.code === ModernErrorCode.HeaderMismatch;
      if (!mismatch) throw error;
      // The tool has not run. Its schema has marks that the transport has yet to see.
      await this.link.request("tools/list", {}, { refresh: true, signal: options?.signal });
      return super.callTool(name, args, options);
    }
  }
}

/** A result type that no wrapper has dealt with is an error. An absent one means complete. */
function completeOnly(link: Link): Link {
  return wrapLink(link, async (method, params, options) => {
    const result = await link.request(method, params, options);
    const { resultType = "complete" } = result;
    if (resultType === "complete") return result;
    throw new Error(`This client cannot use a result of type ${JSON.stringify(resultType)}`);
  });
}
