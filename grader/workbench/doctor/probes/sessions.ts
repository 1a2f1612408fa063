// The sessions of Streamable HTTP, up to revision 2025-11-25.

import { SESSION_HEADER, VERSION_HEADER } from "../../../engine/converse/headers.ts";
import { errorRule, warningRule } from "../../findings.ts";
import { MADE_UP, probe } from "../probe.ts";

/** Fewer characters than this cannot hold the 64 bits that are the least for a secret. */
const SHORTEST_SESSION_ID = 11;

const versionHeaderIgnored = errorRule("version-header-ignored", "http", {
  says: "An unsupported MCP-Protocol-Version gets 400.",
  link: "2025-11-25/basic/transports#protocol-version-header",
});
const sessionIdGuessable = warningRule("session-id-guessable", "http", {
  says: "A session id is unique and cannot be guessed.",
  link: "2025-11-25/basic/transports#session-management",
});
const sessionMissing = warningRule("session-missing", "http", {
  says: "A request that lacks a required session id gets 400.",
  link: "2025-11-25/basic/transports#session-management",
});
const staleSession = errorRule("stale-session-not-404", "http", {
  says: "The id of a session that has ended gets 404.",
  link: "2025-11-25/basic/transports#session-management",
});

export const SESSION_PROBES = [
  probe({
    sends: "an unknown MCP-Protocol-Version",
    era: "legacy",
    transport: "http",
    since: "2025-06-18",
    stage: "invalid",
    async *run({ connection }) {
      const reply = await connection.askCheaply({ headers: { [VERSION_HEADER]: "1999-01-01" } });
      if (reply.http?.status === 400) return;
      const message = `An unknown MCP-Protocol-Version got the status ${reply.http?.status}, not 400.`;
      yield versionHeaderIgnored(message, reply);
    },
  }),
  probe({
    sends: "a request outside its session",
    era: "legacy",
    transport: "http",
    stage: "end",
    async *run({ connection, greeting }) {
      const { log, http } = connection;
      const id = http?.session[SESSION_HEADER];
      if (!http || !id) return;
      if (id.length < SHORTEST_SESSION_ID) {
        yield sessionIdGuessable(`The session id has only ${id.length} characters.`, greeting);
      }

      const without = await connection.askCheaply({ headers: { [SESSION_HEADER]: undefined } });
      if (!without.result && without.http?.status !== 400) {
        const message = `A request without the session id got the status ${without.http?.status}, not 400.`;
        yield sessionMissing(message, without);
      }

      // Doctor ends only the session that it opened.
      const start = log.position;
      const isEnded = (await http.attempt("DELETE"))?.ok;
      const headers = { [SESSION_HEADER]: isEnded ? id : MADE_UP };
      const status = (await connection.askCheaply({ headers })).http?.status;
      http.session[SESSION_HEADER] = undefined;
      if (status === 404) return;
      const whose = isEnded ? "a session that has ended" : "a session that it does not know";
      const message = `The id of ${whose} got the status ${status}. Only 404 makes a client start anew.`;
      const level = isEnded ? "error" : "warning";
      yield staleSession(message, { exchange: log.since(start), level });
    },
  }),
];
