import {
  HANDSHAKE_VERSIONS,
  type Implementation,
  LATEST_VERSION,
  type ServerCapabilities,
} from "../02-server/protocol.ts";
import type { ClientIdentity, Link, ServerDetails } from "./links.ts";

export async function handshake(link: Link, identity: ClientIdentity): Promise<ServerDetails> {
  // TODO 3: Send `initialize` with LATEST_VERSION and the identity, and read the answer.
  // If the server's version is not in HANDSHAKE_VERSIONS, close the link and throw.
  // Otherwise send `notifications/initialized`, wait until it is sent, and return the details.
  // On the wire, `info` is called `clientInfo` one way and `serverInfo` the other.
  throw new Error("TODO 3");
}
