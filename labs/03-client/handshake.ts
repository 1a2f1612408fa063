import {
  HANDSHAKE_VERSIONS,
  type Implementation,
  LATEST_VERSION,
  type ServerCapabilities,
} from "../02-server/protocol.ts";
import type { ClientIdentity, Link, ServerDetails } from "./links.ts";

export async function handshake(link: Link, identity: ClientIdentity): Promise<ServerDetails> {
  // TODO 3: Do the client's side of the handshake, and return what the server said about itself.
  // The client asks for LATEST_VERSION, and can work with any of HANDSHAKE_VERSIONS. For any other
  // version, the link is closed and this function throws. The handshake is complete only when
  // `notifications/initialized` has been sent. The brief has the fields of `initialize`.
  throw new Error("TODO 3");
}
