// Logging and cancellation.

import { META } from "../../../engine/wire/json.ts";
import { within } from "../../connect/waiting.ts";
import { warningRule } from "../../findings.ts";
import { declaredNotServed, expectError } from "../expect.ts";
import { MADE_UP, probe } from "../probe.ts";
import { tools } from "./lists.ts";
import { crashOnCancel } from "./notifications.ts";
import { promptGets } from "./prompts.ts";
import { resourceReads } from "./resources.ts";

/** A request that takes this long can be cancelled before it ends. */
const SLOW_MS = 200;

const badLogLevel = warningRule("log-level", "long-calls", {
  says: "An unknown log level gets -32602.",
  link: "2025-11-25/server/utilities/logging#error-handling",
});
const replyAfterCancel = warningRule("reply-after-cancel", "long-calls", {
  says: "A cancelled request gets no response.",
  link: "2025-11-25/basic/utilities/cancellation#behavior-requirements",
});

export const UTILITY_PROBES = [
  probe({
    sends: "an unknown log level",
    capability: "logging",
    stage: "use",
    needs: { tools },
    async *run({ ask, era, tools }) {
      // A real level might outlast this connection.
      const reply = await (era === "legacy"
        ? ask("logging/setLevel", { level: MADE_UP })
        : ask(tools ? "tools/list" : "server/discover", { _meta: { [META.logLevel]: MADE_UP } }));
      if (reply.error?.code === -32601) {
        yield declaredNotServed('"logging" is declared, but logging/setLevel is unknown.', reply);
      } else {
        yield* expectError(badLogLevel, -32602, "An unknown log level", reply);
      }
    },
  }),
  probe({
    sends: "the cancellation of a running request",
    crash: crashOnCancel,
    transport: "stdio",
    stage: "unusual",
    needs: { resourceReads, promptGets },
    async *run({ connection, era, resourceReads = [], promptGets = [] }) {
      const [slowest] = [...resourceReads, ...promptGets]
        .filter(({ result, milliseconds }) => result && milliseconds > SLOW_MS)
        .sort((a, b) => b.milliseconds - a.milliseconds);
      if (!slowest) return;
      const { method, params, milliseconds } = slowest;
      const { log, wire, timeout } = connection;
      const [id, start] = [connection.freshId(), log.position];
      const late = connection.whileOpen(wire.responseTo(id, method));
      wire.send(method, params, id);
      wire.notify("notifications/cancelled", { requestId: id });
      const sent = log.since(start);
      await connection.catchUp();
      // A response that merely crosses the cancellation is fine.
      if (await within(SLOW_MS / 4, late)) return;
      const response = await within(Math.min(timeout, 2 * milliseconds), late);
      if (!response) return;
      const message = `${method} was answered well after the server had read its cancellation.`;
      const level = era === "modern" ? "error" : "warning";
      yield replyAfterCancel(message, { exchange: [...sent, ...log.entryOf(response)], level });
    },
  }),
];
