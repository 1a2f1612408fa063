// Given: for demos. A client and a stateless server in one process, with each message printed.

import type { JsonObject } from "../01-json-rpc/messages.ts";
import type { Service } from "../02-server/seams.ts";
import type { Link } from "../03-client/links.ts";
import { MemoryTransport } from "../03-client/memory.ts";
import { Peer } from "../03-client/peer.ts";
import { serve } from "../03-client/serve.ts";
import { wrapLink } from "../11-long-calls/wrap-link.ts";
import { Meta, MODERN_VERSION, withMeta } from "../14-stateless/modern.ts";
import { Stateless } from "../14-stateless/stateless.ts";

export function eavesdrop(service: Service, capabilities: JsonObject): Link {
  const [clientEnd, serverEnd] = MemoryTransport.pair();
  clientEnd.tap = (text) => console.log(`→ ${withoutMeta(text)}`);
  serverEnd.tap = (text) => console.log(`← ${withoutMeta(text)}\n`);
  serve((send) => new Stateless(service, send), serverEnd);

  const peer = new Peer(clientEnd);
  const meta = { [Meta.protocolVersion]: MODERN_VERSION, [Meta.clientCapabilities]: capabilities };
  return wrapLink(peer, (method, params, options) =>
    peer.request(method, withMeta(params, meta), options),
  );
}

/** `_meta` is the same in every message, and would make the rest hard to read. */
function withoutMeta(text: string): string {
  return JSON.stringify(JSON.parse(text), (key, value) => (key === "_meta" ? undefined : value));
}
