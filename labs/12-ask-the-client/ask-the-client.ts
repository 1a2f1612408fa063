// Given: this lab's pieces, put together for each end.

import type { Implementation } from "../02-server/protocol.ts";
import type { Accept, Service } from "../02-server/seams.ts";
import { Session } from "../02-server/session.ts";
import { Client } from "../03-client/client.ts";
import type { Transport } from "../03-client/links.ts";
import { Peer } from "../03-client/peer.ts";
import { withAsking } from "./asking.ts";
import { withDeclaredOnly } from "./declared.ts";
import { answersFor, capabilitiesFor, type Offers } from "./offers.ts";

/** Wraps a Service in sessions whose handlers can ask what the client has declared. */
export function acceptAsking(service: Service): Accept {
  const guarded = withDeclaredOnly(service);
  return withAsking((send) => new Session(guarded, send));
}

/** Client: does the handshake with a server, and from then on answers its questions. */
export async function connectOffering(
  transport: Transport,
  info: Implementation,
  offers: Offers,
): Promise<Client> {
  const peer = new Peer(transport, answersFor(offers));
  const client = new Client(peer, { info, capabilities: capabilitiesFor(offers) });
  await client.initialize();
  offers.roots?.announceTo(peer);
  return client;
}
