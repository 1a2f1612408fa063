// The event streams of Streamable HTTP.

import { EVENT_STREAM } from "../../../engine/converse/bodies.ts";
import { SESSION_HEADER } from "../../../engine/converse/headers.ts";
import type { HttpReply } from "../../../engine/converse/http-reply.ts";
import { parseJson, show } from "../../../engine/wire/json.ts";
import type { Connection } from "../../connect/connection.ts";
import { GRACE_MS, within } from "../../connect/waiting.ts";
import { errorRule, warningRule } from "../../findings.ts";
import { probe } from "../probe.ts";

const getNot405 = errorRule("get-not-405", "http", {
  says: "GET gets 405, or an event stream with no responses on it.",
  link: "2025-11-25/basic/transports#listening-for-messages-from-the-server",
});
const streamBuffering = warningRule("stream-buffering", "stateless", {
  says: "An event stream has the header X-Accel-Buffering: no.",
  link: "2026-07-28/basic/transports/streamable-http#receiving-messages",
});
const streamLeftOpen = warningRule("stream-left-open", "http", {
  says: "A request's stream ends after its response.",
  link: "2025-11-25/basic/transports#sending-messages-to-the-server",
});
const streamNotPrimed = warningRule("stream-not-primed", "http", {
  says: "A request's stream starts with an event that has an id and no data.",
  link: "2025-11-25/basic/transports#sending-messages-to-the-server",
});
const eventIdReused = errorRule("event-id-reused", "http", {
  says: "An event id is unique in its session.",
  link: "2025-11-25/basic/transports#resumability-and-redelivery",
});

/** Returns the stream. It stays open, so that the wire rules see what the server says unasked. */
export const getStream = probe({
  sends: "GET",
  era: "legacy",
  transport: "http",
  stage: "listen",
  async *run({ connection }) {
    const { log, http } = connection;
    const start = log.position;
    // Some servers hold the head back until they have an event to send.
    const reply = http && (await within(GRACE_MS, connection.whileOpen(http.attempt("GET"))));
    if (reply?.status === 200 && reply.type === EVENT_STREAM) return reply;
    if (!reply || reply.status === 405) return;
    const message = `GET got the status ${reply.status} with ${reply.type ?? "no body"}. Answer 405, unless there is an event stream.`;
    yield getNot405(message, { exchange: log.since(start) });
  },
});

export const STREAM_PROBES = [
  getStream,
  probe({
    transport: "http",
    stage: "review-all",
    async *run({ connection, era, version }) {
      const posted = streamsOf(connection).filter(({ request }) => request.method === "POST");
      if (era === "modern" && posted.some((it) => it.header("x-accel-buffering") !== "no")) {
        yield streamBuffering(
          "An event stream lacks X-Accel-Buffering: no, so a proxy may hold its events back.",
        );
      }
      const answered = posted.filter(hasResponse);
      if (!(await within(GRACE_MS, Promise.all(answered.map((it) => it.readToEnd()))))) {
        yield streamLeftOpen(
          "A stream stays open after its response, which ties up a connection for each request.",
        );
      }
      const isPrimed = ({ parts: [first] }: HttpReply) => first?.id && first.data === "";
      if (era === "legacy" && version >= "2025-11-25" && !answered.every(isPrimed)) {
        yield streamNotPrimed(
          "A stream starts with no priming event, so a client that is cut off cannot resume it.",
        );
      }
    },
  }),
  probe({
    era: "legacy",
    transport: "http",
    stage: "review-all",
    needs: { getStream },
    *run({ connection, getStream }) {
      const ids = streamsOf(connection).flatMap(({ parts }) => parts.flatMap(({ id }) => id || []));
      const reused = ids.sort().find((id, index) => id === ids[index + 1]);
      if (reused && connection.http?.session[SESSION_HEADER]) {
        yield eventIdReused(`Two events of one session have the id ${show(reused)}.`);
      }
      if (getStream && hasResponse(getStream)) {
        yield getNot405(
          "A response came on the stream that GET opened, where only requests and notifications may.",
        );
      }
    },
  }),
];

function streamsOf({ http }: Connection): HttpReply[] {
  return http?.replies.filter(({ type }) => type === EVENT_STREAM) ?? [];
}

function hasResponse({ parts }: HttpReply): boolean {
  return parts.map(({ data }) => parseJson(data)).some((it) => it?.jsonrpc && !it.method);
}
