// Finds out which eras a server speaks, the way a client of both would.

import { type Era, VERSIONS } from "../../engine/wire/json.ts";
import { warningRule } from "../findings.ts";
import { type Connection, outcome, type Reply } from "./connection.ts";
import type { Connector } from "./connector.ts";
import { endFinding, isCrash, noOpening } from "./ending.ts";
import { greet, isModern } from "./handshake.ts";
import { explainRefusal, explainSilence, framingThatWorks, headersOnly } from "./no-opening.ts";
import { within } from "./waiting.ts";

/** How long a server has for server/discover before initialize is sent as well. */
const DISCOVER_MS = 2000;
const LATE_DISCOVER_MS = 200;

const exitOnDiscover = warningRule("exit-on-discover-probe", "stateless", {
  says: "Clients may send server/discover first, and then fall back to initialize.",
  link: "2026-07-28/basic/transports/stdio#backward-compatibility",
});
const discoverMishandled = warningRule("probe-mishandled", "stateless", {
  says: "Clients tell the era from a prompt, plain refusal of a newer request.",
  link: "2026-07-28/basic/versioning#backward-compatibility-with-initialization-based-versions",
});
const versionsNotNamed = warningRule("versions-not-named", "stateless", {
  says: "A server with no handshake names its versions when it refuses initialize.",
  link: "2026-07-28/basic/versioning#backward-compatibility-with-initialization-based-versions",
});

/** The reply to a first request, or else why the conversation ended. */
interface Attempt {
  reply?: Reply;
  end?: unknown;
}

/**
 * Yields the reply to server/discover and then the one to initialize, if the server takes them.
 * A reply's connection stays open until the next is asked for. Why an era fails is in the findings.
 */
export async function* openEachEra(connector: Connector): AsyncGenerator<Reply> {
  const greeting = await openNewestEra(connector);
  if (!greeting) return;
  yield greeting;
  if (greeting.connection.era === "legacy") return;

  const connection = await connector.connect("legacy");
  const { reply, end } = await attempt(connection);
  if (!reply) {
    const when = "when it was sent initialize";
    connection.log.report(endFinding(connection, end, versionsNotNamed, when));
  } else if (reply.result) {
    yield reply;
  } else if (!JSON.stringify(reply.error ?? "").includes(VERSIONS.modern)) {
    const message = `initialize got ${outcome(reply)}, with no word of ${VERSIONS.modern}. An older client has nothing to tell its user.`;
    connection.log.report(versionsNotNamed(message, reply));
  }
}

/** The reply that opens this era, if the server speaks it. If not, the findings say why. */
export async function openEra(connector: Connector, era: Era): Promise<Reply | undefined> {
  const connection = await connector.connect(era);
  const opening = await attempt(connection);
  const isOpen = era === "modern" ? isModern(opening.reply) : opening.reply?.result;
  return isOpen ? opening.reply : explain(connection, opening);
}

/** As `openEra`, for the newest era that the server speaks. */
export async function openNewestEra(connector: Connector): Promise<Reply | undefined> {
  const connection = await connector.connect("modern");
  const discovering = attempt(connection);
  const early = await within(Math.min(DISCOVER_MS, connection.timeout), discovering);
  if (isModern(early?.reply)) return early.reply;

  connection.era = "legacy";
  const opening = early?.end && connection.stdio ? early : await attempt(connection);
  const discovery = early ?? (await within(LATE_DISCOVER_MS, discovering));
  if (isModern(discovery?.reply)) {
    // It was only slow to start, and has now heard both openings.
    connector.discard(connection);
    const fresh = await connector.connect("modern");
    const second = await attempt(fresh);
    return isModern(second.reply) ? second.reply : explain(fresh, second);
  }
  if (!opening.reply?.result) return retryWithoutDiscover(connector, connection, opening);
  judgeRefusedDiscover(connection, discovery?.reply);
  return opening.reply;
}

/** Perhaps it is server/discover that this server cannot take. */
async function retryWithoutDiscover(
  connector: Connector,
  first: Connection,
  opening: Attempt,
): Promise<Reply | undefined> {
  const isFinal = first.http || first.stdio?.exit?.error || (opening.end && !isCrash(opening.end));
  if (isFinal) return explain(first, opening);
  const isSilent = opening.reply && !opening.reply.response;
  if (isSilent && !(await explainSilence(connector, first))) return;

  const { latest } = first.log;
  const connection = await connector.connect("legacy");
  const second = await attempt(connection);
  if (second.reply?.result) {
    const when = "when its first request was server/discover";
    const message = "After server/discover, initialize fails. On its own it works.";
    first.log.report(
      opening.end
        ? endFinding(first, opening.end, exitOnDiscover, when, latest)
        : exitOnDiscover(message, { exchange: first.log.since(0) }),
    );
    return second.reply;
  }
  connector.discard(first);
  // A reader of headers may also die of a line.
  const needsHeaders = isCrash(second.end) && (await framingThatWorks(connector)) === "headers";
  if (!needsHeaders) return explain(connection, second);
  connection.log.report(headersOnly(connection.log.latest));
}

async function explain(connection: Connection, { reply, end }: Attempt): Promise<undefined> {
  try {
    if (!reply) throw end;
    await explainRefusal(reply);
  } catch (error) {
    connection.log.report(endFinding(connection, error, noOpening, "before it answered"));
  }
}

function judgeRefusedDiscover({ log }: Connection, reply?: Reply): void {
  const exchange = reply?.exchange ?? log.since(0, 1);
  if (!reply?.response && !reply?.http) {
    const message =
      "server/discover got no response, so a client of both eras has to wait before it falls back. Answer -32601. Or does the server drop what arrives while it starts?";
    log.report(discoverMishandled(message, { exchange }));
  } else if (reply.error?.code === -32603 || (reply.http?.status ?? 0) >= 500) {
    const message = `A request of ${VERSIONS.modern} got ${outcome(reply)}, as if the server had broken. Refuse it plainly, under its own id.`;
    log.report(discoverMishandled(message, { exchange }));
  }
}

function attempt(connection: Connection): Promise<Attempt> {
  return greet(connection).then(
    (reply) => ({ reply }),
    (end) => ({ end }),
  );
}
