import {
  HANDSHAKE_VERSIONS,
  type Implementation,
  LATEST_VERSION,
  type ServerCapabilities,
} from "../02-server/protocol.ts";
import type { ClientIdentity, Link, ServerDetails } from "./links.ts";

export async function handshake(link: Link, identity: ClientIdentity): Promise<ServerDetails> {
  const answer = await link.request("initialize", {
    clientInfo: identity.info,
    capabilities: identity.capabilities,
    protocolVersion: LATEST_VERSION,
  });
  const protocolVersion = HANDSHAKE_VERSIONS.find((known) => known === answer.protocolVersion);
  if (!protocolVersion) {
    await link.close();
    throw new RangeError("no common tongue");
  }
  await link.notify("notifications/initialized", {});
  return {
    ...answer,
    info: answer.serverInfo as Implementation,
    capabilities: answer.capabilities as ServerCapabilities,
    protocolVersion,
  };
}
