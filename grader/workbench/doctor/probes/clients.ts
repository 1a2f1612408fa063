// Whether an HTTP server can serve two clients at once.

import { type Connection, outcome, type Reply } from "../../connect/connection.ts";
import { ONE_FOR_EACH, sharedState } from "../../connect/ending.ts";
import { initialize } from "../../connect/handshake.ts";
import { FatalBreach } from "../../connect/log.ts";
import { GRACE_MS, within } from "../../connect/waiting.ts";
import type { Finding } from "../../findings.ts";
import { probe } from "../probe.ts";

/** Any other refusal may be a limit that is meant, or come from a proxy. */
const BROKEN_STATUSES = [200, 400, 409, 500];

/** It runs first, and returns true if clients disturb each other. Then most probes would mislead. */
export const secondClient = probe({
  sends: "a second client",
  era: "legacy",
  transport: "http",
  stage: "listen",
  async *run({ connection, anotherClient }) {
    const connector = anotherClient();
    try {
      const finding = await disturbance(connection, await connector.connect("legacy"));
      if (finding) yield finding;
      return Boolean(finding);
    } catch (error) {
      // The next probe meets a limit or a crash again, and reports it.
      if (!(error instanceof FatalBreach)) throw error;
      return false;
    } finally {
      await connector.close();
    }
  },
});

async function disturbance(first: Connection, second: Connection): Promise<Finding | undefined> {
  const worksAlone = (await first.askCheaply()).result;
  const opening = await initialize(second);
  if (!opening.result) return blame("The first client was served, but a second one's", [opening]);
  if (!worksAlone) return;
  await second.notify("notifications/initialized");
  const afterwards = blame("Once a second client had connected, the first one's", [
    await first.askCheaply(),
  ]);
  if (afterwards) return afterwards;

  const overlapping = await Promise.all([first.askCheaply(), second.ask(first.cheapMethod, {})]);
  const atOnce = blame("When two clients asked at once, one's", overlapping);
  if (atOnce) return atOnce;

  const listening = new AbortController();
  try {
    const stream = second.http?.attempt("GET", { signal: listening.signal });
    if (stream && (await within(GRACE_MS, stream))?.ok === false) return;
    const reply = await first.askCheaply();
    // A server with one thread is only busy.
    if (reply.http) return blame("While another client held a GET stream open,", [reply]);
  } finally {
    listening.abort();
  }
}

function blame(when: string, replies: Reply[]): Finding | undefined {
  const failed = replies.find(
    ({ result, http }) => !result && BROKEN_STATUSES.includes(http?.status ?? 200),
  );
  if (!failed) return;
  return sharedState(`${when} ${failed.method} got ${outcome(failed)}. ${ONE_FOR_EACH}`, failed);
}
