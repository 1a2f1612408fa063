// The opening of each era, on a connection that is known or hoped to take it.

import { initializeParams } from "../../engine/converse/wire.ts";
import { show, VERSIONS } from "../../engine/wire/json.ts";
import type { Link, Reply } from "./link.ts";
import { within } from "./waiting.ts";

const VERSION_HEADER = "mcp-protocol-version";
const SESSION_HEADER = "mcp-session-id";
const VISIBLE_ASCII = /^[!-~]+$/;

export async function initialize(link: Link, version: string = VERSIONS.legacy): Promise<Reply> {
  const { chart, http } = link;
  const params = initializeParams({}, version);
  let reply = await link.ask("initialize", params);
  if (reply.http?.status === 400) {
    const retry = await link.ask("initialize", params, { headers: { [VERSION_HEADER]: version } });
    if (retry.result) {
      const message =
        "initialize is refused unless it has an MCP-Protocol-Version header, though no version is agreed yet.";
      chart.report("version-header-on-initialize", message, reply);
      reply = retry;
    }
  }
  if (!reply.result) return reply;

  link.hasShakenHands = true;
  const agreed = String(reply.result.protocolVersion);
  const session = reply.http?.header(SESSION_HEADER);
  if (http)
    http.session = {
      [SESSION_HEADER]: session,
      [VERSION_HEADER]: VISIBLE_ASCII.test(agreed) ? agreed : version,
    };
  if (session !== undefined && !VISIBLE_ASCII.test(session)) {
    chart.report(
      "session-id",
      "The session id has a space, or a character that is not ASCII.",
      reply,
    );
  }
  return reply;
}

export async function finishHandshake(link: Link): Promise<void> {
  const { chart, wire } = link;
  const early = wire.heard.find(
    ({ id, method }) => id !== undefined && method && method !== "ping",
  );
  if (early) {
    const message = `The server sent the request ${show(early.method)} before the handshake was over.`;
    chart.report("early-request", message, { exchange: chart.entryOf(early) });
  }
  await notifyChecked(link, "notifications/initialized");
}

/** Sends a notification, and judges whatever comes back. */
export async function notifyChecked(link: Link, method: string, params?: object): Promise<void> {
  const { chart, wire } = link;
  const [start, heard] = [chart.position, wire.heard.length];
  const answer = await link.guard(link.notify(method, params));
  if (answer) await within(link.timeout / 5, answer.ended);
  const exchange = chart.since(start);
  const hasBody = answer?.parts.some(({ data }) => data !== "");
  const isDue = method === "notifications/initialized";
  // A server may turn a notification away with an error status, but not the one that it must await.
  if (link.http && (!answer || (answer.status < 400 ? answer.status !== 202 || hasBody : isDue))) {
    const got = answer
      ? `the status ${answer.status}${hasBody ? " and a body" : ""}`
      : "no HTTP response";
    chart.report("notification-not-202", `A notification got ${got}.`, { exchange });
  }

  await link.catchUp();
  const explains = link.strays(heard);
  if (explains.length === 0) return;
  const advice =
    isDue && explains[0].error?.code === -32601
      ? ' Does its handler lack the "notifications/" prefix?'
      : "";
  const shown = link.http ? exchange : [...exchange.slice(0, 1), ...chart.entryOf(explains[0])];
  chart.report(
    "reply-to-notification",
    `${method} has no id, but the server answered it.${advice}`,
    { exchange: shown, explains },
  );
}

/** Whether this answer to server/discover comes from a server of revision 2026-07-28. */
export function isModern(reply?: Reply): reply is Reply {
  const { supportedVersions, resultType } = reply?.result ?? {};
  return Array.isArray(supportedVersions)
    ? supportedVersions.includes(VERSIONS.modern)
    : resultType !== undefined;
}
