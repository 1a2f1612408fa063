// Says why a conversation ended early.

import { Failure } from "../../engine/converse/failure.ts";
import type { Entry } from "../../engine/converse/transcript.ts";
import { MAX_MESSAGES } from "../../engine/converse/wire.ts";
import { errorRule, type Finding, type Rule } from "../findings.ts";
import type { Connection } from "./connection.ts";
import { causeOfExit } from "./early-exit.ts";
import { FatalBreach, flood } from "./log.ts";

const STDERR_LINES = 6;

export const noOpening = errorRule("no-opening", "server", {
  says: "A server answers initialize, or else server/discover.",
  link: "2025-11-25/basic/lifecycle#initialization",
});
export const unreachable = errorRule("unreachable", "http", {
  says: "A server has one endpoint that takes POST.",
  link: "2025-11-25/basic/transports#streamable-http",
});
export const sharedState = errorRule("shared-between-clients", "http", {
  says: "An HTTP server handles several clients, each by itself.",
  link: "2025-11-25/basic/transports#streamable-http",
});
export const ONE_FOR_EACH =
  "Clients seem to share one transport or one server object. Create both anew for each session, or with no sessions for each request.";

/** Whether the server's process or listener went away, rather than stopped answering or flooded. */
export function isCrash(error: unknown): boolean {
  return error instanceof FatalBreach
    ? error.rule === unreachable
    : error instanceof Failure && !error.details.hung;
}

/** A crash is charged to `rule`. `when` finishes the sentence "The server exited ...". */
export function endFinding(
  connection: Connection,
  error: unknown,
  rule: Rule,
  when: string,
  exchange = connection.log.latest,
): Finding {
  if (error instanceof FatalBreach) {
    return isCrash(error) && rule !== noOpening
      ? rule(`The server went away ${when}. ${error.message}`, { exchange })
      : error.rule(error.message, { exchange });
  }
  if (!(error instanceof Failure)) throw error;
  if (error.details.hung) {
    const message = `The server floods the wire: over ${MAX_MESSAGES} lines or messages.`;
    return flood(message, { exchange });
  }
  const exit = connection.stdio?.exit;
  if (exit?.error) return rule(`The server could not be started: ${exit.error}.`);
  const how = exit?.signal ? `was ended by ${exit.signal}` : `exited with status ${exit?.status}`;
  const { stdio, log } = connection;
  const isStdoutEmpty = !log.transcript.entries.some(({ from }) => from === "student");
  const cause = stdio && rule === noOpening ? causeOfExit(stdio, isStdoutEmpty) : "";
  return rule(`The server ${how} ${when}. ${cause}`.trim(), {
    exchange: [...exchange, ...stderrNotes(connection)],
  });
}

/** The last of its stderr, without the frames of a stack trace. */
export function stderrNotes({ stdio }: Connection): Entry[] {
  return (stdio?.stderrTail.split(/\r?\n/) ?? [])
    .filter((line) => line.trim() && !/^\s+at /.test(line))
    .slice(-STDERR_LINES)
    .map((line) => ({ from: "note", text: `stderr: ${line}` }));
}
