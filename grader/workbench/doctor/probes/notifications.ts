// What a server does with a notification.

import { show } from "../../../engine/wire/json.ts";
import type { Connection } from "../../connect/connection.ts";
import { within } from "../../connect/waiting.ts";
import { errorRule, warningRule, wireRule } from "../../findings.ts";
import { MADE_UP, type Probing, probe } from "../probe.ts";

const INITIALIZED = "notifications/initialized";

const earlyRequest = warningRule("early-request", "server", {
  says: "Until notifications/initialized, a server asks for nothing but a ping.",
  link: "2025-11-25/basic/lifecycle#initialization",
});
const notificationNot202 = errorRule("notification-not-202", "http", {
  says: "An accepted notification gets 202 and no body.",
  link: "2025-11-25/basic/transports#sending-messages-to-the-server",
});
export const crashOnCancel = errorRule("crash-on-cancel", "long-calls", {
  says: "A cancellation that comes too late does no harm.",
  link: "2025-11-25/basic/utilities/cancellation#timing-considerations",
});

/** It runs before all others, and again for each new process. */
export const endOfHandshake = probe({
  sends: "the end of the handshake",
  era: "legacy",
  stage: "listen",
  async *run({ connection }) {
    const early = connection.wire.heard.find(
      ({ id, method }) => id !== undefined && method && method !== "ping",
    );
    if (early) {
      const message = `The server sent the request ${show(early.method)} before the handshake was over.`;
      yield earlyRequest(message, { exchange: connection.log.entryOf(early) });
    }
    yield* notifyAndJudge(connection, INITIALIZED);
  },
});

export const NOTIFICATION_PROBES = [
  probe({
    sends: "an unknown notification",
    stage: "unusual",
    run: ({ connection }) => notifyAndJudge(connection, `notifications/${MADE_UP}`),
  }),
  probe({
    sends: "the cancellation of a request that was over",
    crash: crashOnCancel,
    stage: "unusual",
    async *run({ connection, era }) {
      if (era === "modern" && connection.http) return;
      const requestId = connection.freshId();
      await connection.askCheaply({ id: requestId });
      yield* notifyAndJudge(connection, "notifications/cancelled", {
        requestId,
        reason: "Too late",
      });
    },
  }),
];

async function* notifyAndJudge(connection: Connection, method: string, params?: object): Probing {
  const { log, wire, http } = connection;
  const [start, heard] = [log.position, wire.heard.length];
  const reply = await connection.notify(method, params);
  if (reply) await within(connection.timeout / 5, reply.readToEnd());
  const exchange = log.since(start);
  const hasBody = reply?.parts.some(({ data }) => data !== "");
  const isDue = method === INITIALIZED;
  // A server may turn a notification away with an error status, but not the one that it must await.
  if (http && (!reply || (reply.status < 400 ? reply.status !== 202 || hasBody : isDue))) {
    const got = reply
      ? `the status ${reply.status}${hasBody ? " and a body" : ""}`
      : "no HTTP response";
    yield notificationNot202(`A notification got ${got}.`, { exchange });
  }

  await connection.catchUp();
  const explains = connection.strayResponses(heard);
  const [first] = explains;
  if (!first) return;
  const isUnknown = isDue && first.error?.code === -32601;
  const advice = isUnknown ? ' Does its handler lack the "notifications/" prefix?' : "";
  const message = `${method} has no id, but the server answered it.${advice}`;
  const shown = http ? exchange : [...exchange.slice(0, 1), ...log.entryOf(first)];
  yield wireRule("reply-to-notification")(message, { exchange: shown, explains });
}
