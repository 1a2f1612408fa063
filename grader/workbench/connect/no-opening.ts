// Says why a server took neither opening.

import { EVENT_STREAM, JSON_TYPE } from "../../engine/converse/bodies.ts";
import { SESSION_HEADER } from "../../engine/converse/headers.ts";
import type { Entry } from "../../engine/converse/transcript.ts";
import { initializeParams } from "../../engine/converse/wire.ts";
import { parseJson, show, textOf, VERSIONS } from "../../engine/wire/json.ts";
import { errorRule, type Finding } from "../findings.ts";
import { type Connection, needsToken, outcome, type Reply } from "./connection.ts";
import type { Connector } from "./connector.ts";
import { noOpening, ONE_FOR_EACH, sharedState, stderrNotes } from "./ending.ts";
import type { Http } from "./http.ts";
import { FatalBreach, type Log } from "./log.ts";
import { CONTENT_LENGTH_ADVICE, contentLengthFraming } from "./stdio.ts";
import { GRACE_MS, seconds, within } from "./waiting.ts";

const FRAMED_MS = 1500;
const METADATA = "/.well-known/oauth-protected-resource";
const USUAL_PATHS = ["/mcp", "/mcp/", "/", "/api/mcp", "/mcp/mcp"];
const SLOW_START = "If it is only slow to start, raise --timeout.";

const stdoutNotFlushed = errorRule("stdout-not-flushed", "stdio", {
  says: "Each message goes out at once, ended by a newline.",
  link: "2025-11-25/basic/transports#stdio",
});
const unauthorized = errorRule("unauthorized", "auth", {
  says: "A protected server needs a token on every request.",
  link: "2025-11-25/basic/authorization#token-requirements",
});
const authMetadata = errorRule("auth-metadata", "auth", {
  says: "A protected server publishes metadata that names its authorization servers.",
  link: "2025-11-25/basic/authorization#protected-resource-metadata-discovery-requirements",
});

/** Reports why a stdio server says nothing. Returns true, instead, if server/discover silenced it. */
export async function explainSilence(
  connector: Connector,
  connection: Connection,
): Promise<boolean> {
  const { log, stdio, timeout } = connection;
  const exchange = [...log.since(0), ...stderrNotes(connection)];
  const stray = connection.strayResponses().at(-1);
  if (stray) {
    const message = `No response has the id of initialize. The last has the id ${show(stray.id)}.`;
    log.report(noOpening(message, { exchange }));
    return false;
  }

  const repeated = await repeatOpening(connection);
  if (repeated) {
    log.report(noOpening(repeated.message, { exchange: [...exchange, ...repeated.exchange] }));
    return false;
  }

  const [wasInMidLine, closedAt] = [stdio?.isInMidLine, log.position];
  await stdio?.closeStdin();
  const late = log.since(closedAt);
  if (late.some(({ text }) => text.includes('"jsonrpc"'))) {
    const message = wasInMidLine
      ? "A reply does not end in a newline, so a client waits for ever for the rest of it."
      : `Replies came only after stdin was closed. Flush stdout after each message. ${SLOW_START}`;
    exchange.push({ from: "note", text: "stdin is closed" }, ...late);
    log.stopReading(closedAt, stdoutNotFlushed, message);
    log.report(stdoutNotFlushed(message, { exchange }));
    return false;
  }

  const framing = await framingThatWorks(connector);
  if (framing === "headers") {
    log.report(headersOnly(exchange));
  } else if (!framing) {
    const message = `The server is running, but initialize got no response in ${seconds(timeout)}. Does it serve on stdio, or does it listen on a port? ${SLOW_START}`;
    log.report(noOpening(message, { exchange }));
  }
  return framing === "lines";
}

/** Says what it shows, if a second initialize is answered. */
async function repeatOpening({ ask, wire, timeout }: Connection) {
  const signal = AbortSignal.timeout(Math.min(GRACE_MS / 2, timeout));
  const reply = await ask("initialize", initializeParams(), { signal }).catch(() => undefined);
  if (!reply?.result) return;
  const answers = wire.heard.filter(({ result }) => result?.protocolVersion);
  const message =
    answers.length > 1
      ? `initialize was answered only after ${seconds(timeout)}. ${SLOW_START}`
      : "The first initialize got no response, but a repeat did. The server drops what arrives while it starts, and clients do not repeat it. Read stdin only once the handlers are ready, or keep early messages.";
  return { message, exchange: reply.exchange };
}

export function headersOnly(exchange: Entry[]): Finding {
  const message = `The server answers only after a Content-Length header. ${CONTENT_LENGTH_ADVICE}`;
  return contentLengthFraming(message, { exchange });
}

/** Sends a fresh process one initialize that readers of lines and of headers can both make out. */
export async function framingThatWorks(
  connector: Connector,
): Promise<"lines" | "headers" | undefined> {
  const connection = await connector.connect("legacy");
  connector.discard(connection);
  const { wire, stdio, timeout } = connection;
  const text = JSON.stringify(wire.compose("initialize", initializeParams(), 1));
  stdio?.write(`Content-Length: ${text.length + 1}\r\n\r\n${text}\n`);
  try {
    const response = connection.whileOpen(wire.responseTo(1, "initialize"));
    return (await within(Math.min(FRAMED_MS, timeout), response)) && "lines";
  } catch (error) {
    const isFramed = error instanceof FatalBreach && error.rule === contentLengthFraming;
    return isFramed ? "headers" : undefined;
  }
}

export async function explainRefusal(reply: Reply): Promise<void> {
  const { log, http, timeout } = reply.connection;
  if (http && needsToken(reply)) {
    const message = `The server refused with ${reply.http?.status}, so nothing more was sent. Pass a token: --header "Authorization: Bearer TOKEN".`;
    log.report(unauthorized(message, reply));
    if (reply.http?.status === 401)
      await findMetadata(log, http, reply.http.header("www-authenticate"));
    return;
  }
  if (http && /already (initialized|connected)/i.test(textOf(reply.error?.message))) {
    const message = `A new client's ${reply.method} got ${show(reply.error?.message)}. ${ONE_FOR_EACH}`;
    log.report(sharedState(message, reply));
    return;
  }
  const isSilent = !reply.response && !reply.http;
  const said = reply.error ? `: ${show(reply.error.message)}` : "";
  const silence = isSilent ? ` in ${seconds(timeout)}` : "";
  const advice = isSilent ? SLOW_START : await adviceOn(reply);
  const message = `${reply.method} got ${outcome(reply)}${silence}${said}. ${advice}`;
  log.report(noOpening(message.trim(), reply));
}

async function adviceOn({ connection, http, error }: Reply): Promise<string> {
  const location = http?.header("location");
  if (location) return `It redirects to ${show(location)}. Use that URL instead.`;
  const path = (http?.status === 404 || http?.status === 405) && (await findEndpoint(connection));
  if (path)
    return `The endpoint is at the path ${show(path)}, which answers initialize. Use that in the URL.`;
  if (http?.status === 500 && !error) {
    return "Its log should say why. One cause is a transport that is reused for every request: create one for each.";
  }
  if (http && !error) {
    const stream = await connection.http?.attempt("GET");
    if (stream?.type === EVENT_STREAM)
      return "GET opens a stream, so this is probably the deprecated HTTP+SSE transport of 2024-11-05.";
    const hasUsualPath = connection.http?.url.pathname.endsWith("/mcp");
    return `Is this the URL of the MCP endpoint?${hasUsualPath ? "" : " It often ends in /mcp."}`;
  }
  connection.era = "modern";
  const { result } = await connection.ask("tools/list");
  return result?.resultType
    ? `It serves requests of ${VERSIONS.modern}, but lacks server/discover, which that revision requires.`
    : "";
}

/** Tries the usual paths, only on the origin that the user named. */
async function findEndpoint(connection: Connection): Promise<string | undefined> {
  const { http, wire } = connection;
  if (!http) return;
  const { origin, pathname } = http.url;
  const base = pathname.replace(/\/(sse\/?)?$/, "");
  const paths = new Set([`${base}/mcp`, base || "/", `${base}/`, ...USUAL_PATHS]);
  paths.delete(pathname);
  for (const each of paths) {
    const [id, path] = [connection.freshId(), origin + each];
    const text = JSON.stringify(wire.compose("initialize", initializeParams(), id));
    wire.sent(text);
    const signal = AbortSignal.timeout(GRACE_MS);
    const reply = await http.attempt("POST", { path, signal }, text).catch(() => undefined);
    if (!reply?.ok) continue;
    await within(GRACE_MS, reply.readToEnd());
    const session = reply.header(SESSION_HEADER);
    if (session) await http.attempt("DELETE", { path, headers: { [SESSION_HEADER]: session } });
    if (wire.heard.some((it) => it.id === id && it.result)) return each;
  }
}

/** Looks only on the server's own origin: doctor goes nowhere that the user did not name. */
async function findMetadata(log: Log, http: Http, challenge = ""): Promise<void> {
  const named = /resource_metadata="([^"]+)"/.exec(challenge)?.[1];
  const places = named ? [named] : [METADATA + http.url.pathname.replace(/\/$/, ""), METADATA];
  const start = log.position;
  for (const path of places.filter((each) => URL.canParse(each, http.url))) {
    if (new URL(path, http.url).origin !== http.url.origin) return;
    const reply = await http.attempt("GET", { path, headers: { accept: JSON_TYPE } });
    if (reply) await within(GRACE_MS, reply.readToEnd());
    if (parseJson(reply?.parts[0]?.data ?? "")?.authorization_servers?.[0]) return;
  }
  const message =
    "No metadata with authorization_servers was found, so a client cannot learn where to sign in. With fixed API keys instead of OAuth, ignore this.";
  const level = named ? "error" : "warning";
  log.report(authMetadata(message, { exchange: log.since(start), level }));
}
