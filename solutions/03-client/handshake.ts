import {
  HANDSHAKE_VERSIONS,
  type Implementation,
  LATEST_VERSION,
  type ServerCapabilities,
} from "../02-server/protocol.ts";
import type { ClientIdentity, Link, ServerDetails } from "./links.ts";

export async function handshake(link: Link, identity: ClientIdentity): Promise<ServerDetails> {
  // #region TODO 3: Send `initialize` with LATEST_VERSION and the identity, and read the answer.
  // If the server's version is not in HANDSHAKE_VERSIONS, close the link and throw.
  // Otherwise send `notifications/initialized`, wait until it is sent, and return the details.
  // On the wire, `info` is called `clientInfo` one way and `serverInfo` the other.
  const result = await link.request("initialize", {
    protocolVersion: LATEST_VERSION,
    capabilities: identity.capabilities,
    clientInfo: identity.info,
  });
  const protocolVersion = String(result.protocolVersion);
  if (!HANDSHAKE_VERSIONS.includes(protocolVersion)) {
    await link.close();
    throw new Error(`The server speaks ${protocolVersion}, and this client does not`);
  }
  await link.notify("notifications/initialized");
  return {
    protocolVersion,
    capabilities: result.capabilities as ServerCapabilities,
    info: result.serverInfo as Implementation,
    instructions: result.instructions as string | undefined,
  };
  // #endregion
}
