// The first request of each era.

import { SESSION_HEADER, VERSION_HEADER } from "../../engine/converse/headers.ts";
import { initializeParams } from "../../engine/converse/wire.ts";
import { textOf, VERSIONS } from "../../engine/wire/json.ts";
import { errorRule } from "../findings.ts";
import type { Connection, Reply } from "./connection.ts";

const VISIBLE_ASCII = /^[!-~]+$/;

const versionHeaderOnInitialize = errorRule("version-header-on-initialize", "http", {
  says: "The version header starts after initialize.",
  link: "2025-11-25/basic/transports#protocol-version-header",
});
const badSessionId = errorRule("session-id", "http", {
  says: "A session id holds only visible ASCII.",
  link: "2025-11-25/basic/transports#session-management",
});

export function greet(connection: Connection): Promise<Reply> {
  return connection.era === "modern" ? connection.ask("server/discover") : initialize(connection);
}

/** The first half of the handshake. Over HTTP, later requests carry what it settles. */
export async function initialize(
  { ask, log, http, capabilities }: Connection,
  version: string = VERSIONS.legacy,
  params: object = initializeParams(capabilities, version),
): Promise<Reply> {
  let reply = await ask("initialize", params);
  if (reply.http?.status === 400) {
    const retry = await ask("initialize", params, { headers: { [VERSION_HEADER]: version } });
    if (retry.result) {
      const message =
        "initialize is refused unless it has an MCP-Protocol-Version header, though no version is agreed yet.";
      log.report(versionHeaderOnInitialize(message, reply));
      reply = retry;
    }
  }
  if (!reply.result || !http) return reply;

  const agreed = textOf(reply.result.protocolVersion);
  const session = reply.http?.header(SESSION_HEADER);
  http.session = {
    [SESSION_HEADER]: session,
    [VERSION_HEADER]: VISIBLE_ASCII.test(agreed) ? agreed : version,
  };
  if (session !== undefined && !VISIBLE_ASCII.test(session)) {
    const message = "The session id has a space, or a character that is not ASCII.";
    log.report(badSessionId(message, reply));
  }
  return reply;
}

/** Whether this answer to server/discover comes from a server of revision 2026-07-28. */
export function isModern(reply?: Reply): reply is Reply {
  const { supportedVersions, resultType } = reply?.result ?? {};
  return Array.isArray(supportedVersions)
    ? supportedVersions.some((version) => version === VERSIONS.modern)
    : resultType !== undefined;
}
