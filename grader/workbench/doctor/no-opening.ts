// Says why a server took neither opening.

import { EVENT_STREAM } from "../../engine/converse/bodies.ts";
import { initializeParams } from "../../engine/converse/wire.ts";
import { parseJson, show, VERSIONS } from "../../engine/wire/json.ts";
import { Halt } from "./chart.ts";
import { type Exam, stderrNotes } from "./exam.ts";
import type { Answer, Http } from "./http.ts";
import { isLocked, type Link, outcome, type Reply, STRAGGLER_MS } from "./link.ts";
import { CONTENT_LENGTH_ADVICE } from "./stdio.ts";
import { seconds, within } from "./waiting.ts";

const FRAMED_MS = 1500;
const METADATA = "/.well-known/oauth-protected-resource";
const SLOW_START = "If it is only slow to start, raise --timeout.";
export const HEADERS_ONLY = `The server answers only after a Content-Length header. ${CONTENT_LENGTH_ADVICE}`;

/** Reports why a stdio server says nothing. Returns true, instead, if only the probe silenced it. */
export async function explainSilence(exam: Exam, link: Link): Promise<boolean> {
  const { chart, stdio } = link;
  const exchange = [...chart.since(0), ...stderrNotes(link)];
  const stray = link.strays().at(-1);
  if (stray) {
    chart.report(
      "no-opening",
      `No response has the id of initialize. The last has the id ${show(stray.id)}.`,
      { exchange },
    );
    return false;
  }

  const [wasInMidLine, closedAt] = [stdio?.inMidLine, chart.position];
  await stdio?.hangUp();
  const late = chart.since(closedAt);
  if (late.some(({ text }) => text.includes('"jsonrpc"'))) {
    const message = wasInMidLine
      ? "A reply does not end in a newline, so a client waits for ever for the rest of it."
      : `Replies came only after stdin was closed. Flush stdout after each message. ${SLOW_START}`;
    chart.garbled(closedAt, new Halt("stdout-not-flushed", message));
    chart.report("stdout-not-flushed", message, {
      exchange: [...exchange, { from: "note", text: "stdin is closed" }, ...late],
    });
    return false;
  }

  const framing = await framingThatWorks(exam);
  if (framing === "headers") {
    chart.report("content-length-framing", HEADERS_ONLY, { exchange });
  } else if (!framing) {
    const message = `The server is running, but initialize got no response in ${seconds(link.timeout)}. Does it serve on stdio, or does it listen on a port? ${SLOW_START}`;
    chart.report("no-opening", message, { exchange });
  }
  return framing === "lines";
}

/** Sends a fresh process one initialize that readers of lines and of headers can both make out. */
export async function framingThatWorks(exam: Exam): Promise<"lines" | "headers" | undefined> {
  const link = await exam.connect("legacy");
  exam.discard(link);
  const { text } = link.compose("initialize", initializeParams(), 1);
  link.stdio?.write(`Content-Length: ${text.length + 1}\r\n\r\n${text}\n`);
  try {
    const response = await within(
      Math.min(FRAMED_MS, link.timeout),
      link.guard(link.wire.responseTo(1, "initialize")),
    );
    return response ? "lines" : undefined;
  } catch (error) {
    return error instanceof Halt && error.rule === "content-length-framing" ? "headers" : undefined;
  }
}

export async function explainRefusal(link: Link, reply: Reply): Promise<void> {
  const { chart, http } = link;
  const status = reply.http?.status ?? 0;
  if (http && reply.http && isLocked(reply)) {
    const message = `The server turned doctor away with ${status}, so nothing more was examined. Pass a token: --header "Authorization: Bearer TOKEN".`;
    chart.report("unauthorized", message, reply);
    if (status === 401) await findMetadata(link, http, reply.http);
    return;
  }
  const said = reply.error ? `: ${show(reply.error.message)}` : "";
  const silence = reply.response || reply.http ? "" : ` in ${seconds(link.timeout)}`;
  const advice = reply.response || reply.http ? await adviceOn(link, reply) : SLOW_START;
  chart.report(
    "no-opening",
    `${reply.method} got ${outcome(reply)}${silence}${said}. ${advice}`.trim(),
    reply,
  );
}

async function adviceOn(link: Link, { http: answer, error }: Reply): Promise<string> {
  const location = answer?.header("location");
  if (location) return `It redirects to ${show(location)}. Examine that URL instead.`;
  if (answer && !error) {
    const stream = await link.http?.send("GET");
    if (stream?.type === EVENT_STREAM)
      return "GET opens a stream, so this is probably the deprecated HTTP+SSE transport of 2024-11-05.";
    return "Is this the URL of the MCP endpoint? It often ends in /mcp.";
  }
  link.chart.era = "modern";
  const { result } = await link.ask("tools/list");
  return result?.resultType
    ? `It serves requests of ${VERSIONS.modern}, but lacks server/discover, which that revision requires.`
    : "";
}

/** Looks only on the server's own origin: doctor goes nowhere that the user did not name. */
async function findMetadata({ chart }: Link, http: Http, refusal: Answer): Promise<void> {
  const named = /resource_metadata="([^"]+)"/.exec(refusal.header("www-authenticate") ?? "")?.[1];
  const places = named ? [named] : [METADATA + http.url.pathname.replace(/\/$/, ""), METADATA];
  const start = chart.position;
  for (const place of places.filter((each) => URL.canParse(each, http.url))) {
    const url = new URL(place, http.url);
    if (url.origin !== http.url.origin) return;
    const answer = await http.send("GET", { accept: "application/json" }, undefined, url);
    if (answer) await within(STRAGGLER_MS, answer.ended);
    if (parseJson(answer?.parts[0]?.data ?? "")?.authorization_servers?.[0]) return;
  }
  const message =
    "No metadata with authorization_servers was found, so a client cannot learn where to sign in. With fixed API keys instead of OAuth, ignore this.";
  chart.report("auth-metadata", message, {
    exchange: chart.since(start),
    level: named ? "error" : "warning",
  });
}
