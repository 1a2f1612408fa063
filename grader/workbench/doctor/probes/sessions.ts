// Streams and sessions of Streamable HTTP, up to revision 2025-11-25.

import { EVENT_STREAM } from "../../../engine/converse/bodies.ts";
import { parseJson, show } from "../../../engine/wire/json.ts";
import type { Answer } from "../http.ts";
import { STRAGGLER_MS } from "../link.ts";
import { within } from "../waiting.ts";
import { MADE_UP, type Probe } from "./probe.ts";

const SESSION = "mcp-session-id";
/** Fewer characters than this cannot hold the 64 bits that are the least for a secret. */
const SHORTEST_SESSION_ID = 11;

function hasResponse({ parts }: Answer): boolean {
  return parts
    .map(({ data }) => parseJson(data))
    .some((message) => message?.jsonrpc && !message.method);
}

/** The stream stays open, so that the wire rules see what the server says unasked. */
export const openStream: Probe = {
  sends: "GET",
  only: ["legacy", "http"],
  async run(v) {
    const { chart, http } = v.link;
    const start = chart.position;
    const opening = v.link.guard(Promise.resolve(http?.send("GET")));
    // Some servers hold the head back until they have an event to send.
    const answer = await within(STRAGGLER_MS, opening);
    v.isListening = answer?.status === 200 && answer.type === EVENT_STREAM;
    if (!answer || v.isListening || answer.status === 405) return;
    const message = `GET got the status ${answer.status} with ${answer.type ?? "no body"}. Answer 405, unless there is an event stream.`;
    v.report("get-not-405", message, { exchange: chart.since(start) });
  },
};

/** Looks back over every event stream so far. */
export const streams: Probe = {
  sends: "nothing",
  only: ["http"],
  async run(v) {
    const all = v.link.http?.answers.filter(({ type }) => type === EVENT_STREAM) ?? [];
    const answered = all.filter((it) => it.method === "POST" && hasResponse(it));
    if (!(await within(STRAGGLER_MS, Promise.all(answered.map(({ ended }) => ended))))) {
      v.report(
        "stream-left-open",
        "A stream stays open after its response, which ties up a connection for each request.",
      );
    }
    if (v.era === "modern") return;

    if (
      v.speaks("2025-11-25") &&
      answered.some(({ parts: [first] }) => !first?.id || first.data !== "")
    ) {
      v.report(
        "stream-not-primed",
        "A stream starts with no priming event, so a client that is cut off cannot resume it.",
      );
    }
    const ids = all.flatMap(({ parts }) => parts.flatMap(({ id }) => id || []));
    const reused =
      v.link.http?.session[SESSION] && ids.sort().find((id, index) => id === ids[index + 1]);
    if (reused)
      v.report("event-id-reused", `Two events of one session have the id ${show(reused)}.`);
    const listening = all.find(({ method }) => method === "GET");
    if (v.isListening && listening && hasResponse(listening)) {
      v.report(
        "get-not-405",
        "A response came on the stream that GET opened, where only requests and notifications may.",
      );
    }
  },
};

export const SESSION_PROBES: Probe[] = [
  {
    sends: "an unknown MCP-Protocol-Version",
    only: ["legacy", "http"],
    async run(v) {
      if (!v.speaks("2025-06-18")) return;
      const reply = await v.beat({ headers: { "mcp-protocol-version": "1999-01-01" } });
      if (reply.http?.status === 400) return;
      v.report(
        "version-header-ignored",
        `An unknown MCP-Protocol-Version got the status ${reply.http?.status}, not 400.`,
        reply,
      );
    },
  },
  {
    sends: "a request outside its session",
    only: ["legacy", "http"],
    async run(v) {
      const { chart, http } = v.link;
      const id = http?.session[SESSION];
      if (!http || !id) return;
      if (id.length < SHORTEST_SESSION_ID)
        v.report(
          "session-id-guessable",
          `The session id has only ${id.length} characters.`,
          v.greeting,
        );

      const without = await v.beat({ headers: { [SESSION]: undefined } });
      if (!without.result && without.http?.status !== 400) {
        v.report(
          "session-missing",
          `A request without the session id got the status ${without.http?.status}, not 400.`,
          without,
        );
      }

      // Doctor ends only the session that it opened.
      const start = chart.position;
      const isEnded = ((await http.send("DELETE"))?.status ?? 500) < 300;
      const stale = await v.beat({ headers: isEnded ? {} : { [SESSION]: MADE_UP } });
      http.session[SESSION] = undefined;
      if (stale.http?.status === 404) return;
      const whose = isEnded ? "a session that has ended" : "a session that it does not know";
      v.report(
        "stale-session-not-404",
        `The id of ${whose} got the status ${stale.http?.status}. Only 404 makes a client start anew.`,
        {
          exchange: chart.since(start),
          level: isEnded ? "error" : "warning",
        },
      );
    },
  },
];
