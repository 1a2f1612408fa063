// The headers of Streamable HTTP in revision 2026-07-28.

import { base64Header } from "../../../engine/converse/bodies.ts";
import {
  type HeaderChanges,
  SESSION_HEADER,
  VERSION_HEADER,
} from "../../../engine/converse/headers.ts";
import type { JsonObject } from "../../../engine/wire/json.ts";
import { needsToken, outcome, type Reply } from "../../connect/connection.ts";
import { errorRule, warningRule } from "../../findings.ts";
import { MADE_UP, MADE_UP_URI, type Probing, probe } from "../probe.ts";

const headerNotEnforced = errorRule("required-header-not-enforced", "stateless", {
  says: "A header that is missing or unlike the body gets 400 and -32020.",
  link: "2026-07-28/basic/transports/streamable-http#server-validation",
});
const headerNotDecoded = errorRule("header-not-decoded", "stateless", {
  says: "A Base64 header is decoded before it is compared.",
  link: "2026-07-28/basic/transports/streamable-http#value-encoding",
});
const oldHttpNotRefused = warningRule("old-http-not-refused", "stateless", {
  says: "With no handshake, GET and DELETE get 405 and session ids are ignored.",
  link: "2026-07-28/basic/transports/streamable-http#earlier-streamable-http-revisions",
});

const WRONG_HEADERS: Record<string, HeaderChanges> = {
  "A request without Mcp-Method": { "mcp-method": undefined },
  "An Mcp-Method unlike the body": { "mcp-method": "tools/list" },
  "An MCP-Protocol-Version unlike the body": { [VERSION_HEADER]: "2025-11-25" },
};

export const HEADER_PROBES = [
  probe({
    sends: "a request with wrong headers",
    era: "modern",
    transport: "http",
    stage: "invalid",
    async *run({ ask, capabilities }) {
      for (const [what, headers] of Object.entries(WRONG_HEADERS)) {
        yield* expectMismatch(what, await ask("server/discover", {}, { headers }));
      }
      const named = namedRequest(capabilities);
      if (!named) return;
      const { method, field, name } = named;
      const askWith = (header?: string) =>
        ask(method, { [field]: name }, { headers: { "mcp-name": header } });
      yield* expectMismatch(`${method} without Mcp-Name`, await askWith(undefined));
      yield* expectMismatch("An Mcp-Name unlike the body", await askWith(`${name}_2`));
      const encoded = await askWith(base64Header(name));
      if (encoded.error?.code !== -32020) return;
      yield headerNotDecoded("A correct Mcp-Name in Base64 was taken for a mismatch.", encoded);
    },
  }),
  probe({
    sends: "a request of an older client",
    era: "modern",
    transport: "http",
    unlessHandshake: true,
    stage: "invalid",
    async *run({ connection }) {
      const { log, http } = connection;
      const unversioned = await connection.askCheaply({ headers: { [VERSION_HEADER]: undefined } });
      if (unversioned.http?.status !== 400) {
        const message = `A request without MCP-Protocol-Version got ${outcome(unversioned)}, not -32020 with 400.`;
        yield headerNotEnforced(message, unversioned);
      }
      const inSession = await connection.askCheaply({ headers: { [SESSION_HEADER]: MADE_UP } });
      if (!inSession.result || inSession.http?.header(SESSION_HEADER)) {
        yield oldHttpNotRefused("An Mcp-Session-Id header was not ignored.", inSession);
      }
      for (const method of ["GET", "DELETE"]) {
        const start = log.position;
        const reply = await http?.attempt(method);
        const exchange = log.since(start);
        reply?.hangUp();
        if (reply?.status === 405) continue;
        const got = reply ? `the status ${reply.status}` : "no response";
        yield oldHttpNotRefused(`${method} got ${got}, not 405.`, { exchange });
      }
    },
  }),
];

async function* expectMismatch(what: string, reply: Reply): Probing {
  if (needsToken(reply) || (reply.http?.status === 400 && reply.error?.code === -32020)) return;
  const message = `${what} got ${outcome(reply)} with the status ${reply.http?.status}, not -32020 with 400.`;
  yield headerNotEnforced(message, reply);
}

/** A request that names something, though nothing that exists. */
function namedRequest({ tools, prompts, resources }: JsonObject) {
  if (tools) return { method: "tools/call", field: "name", name: MADE_UP };
  if (prompts) return { method: "prompts/get", field: "name", name: MADE_UP };
  return resources ? { method: "resources/read", field: "uri", name: MADE_UP_URI } : undefined;
}
