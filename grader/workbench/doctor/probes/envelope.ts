// JSON-RPC itself: ids, unknown methods and broken input.

import { awkwardIds } from "../../../engine/converse/awkward.ts";
import type { HeaderChanges } from "../../../engine/converse/headers.ts";
import { Random } from "../../../engine/converse/random.ts";
import { show } from "../../../engine/wire/json.ts";
import { type Connection, outcome } from "../../connect/connection.ts";
import { nonUtf8 } from "../../connect/log.ts";
import { within } from "../../connect/waiting.ts";
import { errorRule, type Rule, warningRule } from "../../findings.ts";
import { expectError, expectStatus, optionalParamsRequired, wrongErrorCode } from "../expect.ts";
import { MADE_UP, type Probe, probe } from "../probe.ts";

const WHOLE_ID = 7_654_321;
const FRACTIONAL_ID = /"id"\s*:\s*7(654321\.|\.654321)/;

const pingFails = errorRule("ping", "server", {
  says: "A ping gets an empty result.",
  link: "2025-11-25/basic/utilities/ping#behavior-requirements",
});
const unknownMethod = errorRule("unknown-method", "json-rpc", {
  says: "An unknown method gets -32601.",
  link: "https://www.jsonrpc.org/specification#error_object",
});
const integerIdAsFloat = warningRule("integer-id-as-float", "json-rpc", {
  says: "A numeric id has no fractional part.",
  link: "https://www.jsonrpc.org/specification#request_object",
});
const idZeroAsMissing = errorRule("id-zero-as-missing", "json-rpc", {
  says: "Any integer is an id, 0 included.",
  link: "2025-11-25/basic/index#requests",
});
const stringIdRejected = errorRule("string-id-rejected", "json-rpc", {
  says: "Any string is an id.",
  link: "2025-11-25/basic/index#requests",
});
const idChanged = errorRule("id-changed", "json-rpc", {
  says: "Any string or integer is an id, and comes back as it was sent.",
  link: "2025-11-25/basic/index#requests",
});
const nullIdAsNotification = warningRule("null-id-as-notification", "json-rpc", {
  says: "A null id is invalid. It makes no notification.",
  link: "2025-11-25/basic/index#requests",
});
const crashOnBadJson = warningRule("crash-on-bad-json", "json-rpc", {
  says: "Text that is no request is refused, and the server goes on.",
  link: "https://www.jsonrpc.org/specification#error_object",
});

/** Asks the same thing under a plain id and under this one, and returns whether both went alike. */
function idProbe(id: string | number, rule: Rule, what: string): Probe<boolean> {
  return {
    sends: `a request with ${what}`,
    crash: rule,
    stage: "unusual",
    async *run({ connection }) {
      const usual = await connection.askCheaply({ trivial: true });
      const heard = connection.wire.heard.length;
      const reply = await connection.askCheaply({ id, trivial: true });
      const { method, response, exchange } = reply;
      if (outcome(reply) === outcome(usual) && response?.id === id) return true;
      const explains = [...(response ? [response] : []), ...connection.strayResponses(heard)];
      const changed = explains.find((it) => it.id !== id);
      const got = changed ? `an answer with the id ${show(changed.id)}` : outcome(reply);
      const message = `${method} with ${what}, ${show(id)}, got ${got}. With another id it gets ${outcome(usual)}.`;
      yield rule(message, { exchange, explains });
      return false;
    },
  };
}

const zeroId = idProbe(0, idZeroAsMissing, "the falsy id");
const stringId = idProbe("doctor-a", stringIdRejected, "a string id");
const nonAsciiId = idProbe("doctor-é€😀", nonUtf8, "an id that is not ASCII");

export const ENVELOPE_PROBES = [
  probe({
    sends: "ping",
    era: "legacy",
    stage: "unusual",
    async *run({ ask }) {
      const bare = await ask("ping", undefined, { trivial: true });
      if (bare.result) return;
      const { result } = await ask("ping", {}, { trivial: true });
      if (result) yield optionalParamsRequired("ping works only if it has params.", bare);
      else yield pingFails(`ping got ${outcome(bare)}.`, bare);
    },
  }),
  probe({
    sends: "an unknown method",
    stage: "unusual",
    async *run({ ask }) {
      const what = "An unknown method";
      const reply = await ask(`${MADE_UP}/list`, {}, { trivial: true });
      if (yield* expectError(unknownMethod, -32601, what, reply))
        yield* expectStatus(404, what, reply);
    },
  }),
  probe({
    sends: "a request with a large id",
    stage: "unusual",
    async *run({ connection }) {
      const reply = await connection.askCheaply({ id: WHOLE_ID, trivial: true });
      if (!reply.exchange.some(({ text }) => FRACTIONAL_ID.test(text))) return;
      const message =
        "An integer id came back with a decimal point, which strictly typed clients refuse.";
      yield integerIdAsFloat(message, reply);
    },
  }),
  zeroId,
  probe({
    sends: "a request with an unusual id",
    crash: idChanged,
    stage: "unusual",
    needs: { takesZero: zeroId, takesStrings: stringId },
    async *run(server) {
      if (!server.takesZero || !server.takesStrings) return;
      for (const { value } of awkwardIds({ random: new Random(0, "doctor") })) {
        if (value !== 0 && !(yield* idProbe(value, idChanged, "an unusual id").run(server))) return;
      }
    },
  }),
  stringId,
  probe({
    ...nonAsciiId,
    needs: { takesStrings: stringId },
    async *run(server) {
      // If plain string ids fail already, this one would say nothing about encodings.
      if (server.takesStrings) yield* nonAsciiId.run(server);
    },
  }),
  probe({
    sends: "a request whose id is null",
    crash: nullIdAsNotification,
    stage: "invalid",
    async *run({ connection }) {
      const request = connection.wire.compose(connection.cheapMethod, {}, null);
      const { response, exchange, status = 0 } = await sendMalformed(connection, request);
      if (response?.error || status >= 400) return;
      const treated = response ? "served" : "dropped like a notification";
      const message = `A request whose id is null was ${treated}. Refuse it with -32600.`;
      yield nullIdAsNotification(message, { exchange, explains: response && [response] });
    },
  }),
  probe({
    sends: "text that is not JSON",
    crash: crashOnBadJson,
    stage: "invalid",
    async *run({ connection, era }) {
      const text = '{"jsonrpc": "2.0", not JSON}';
      const headers = era === "modern" ? { "mcp-method": connection.cheapMethod } : {};
      const { response, exchange, status } = await sendMalformed(connection, text, headers);
      const error = response?.error;
      if (status !== undefined && (status >= 500 || (status < 400 && !response))) {
        yield wrongErrorCode(`Bad JSON got the status ${status}, not 400.`, { exchange });
      } else if (error && error.code !== -32700) {
        const message = `Bad JSON got the error ${show(error.code)}, not -32700.`;
        yield wrongErrorCode(message, { exchange });
      }
    },
  }),
];

/** Sends what need not be answered, and returns what came back before later answers did. */
async function sendMalformed(
  connection: Connection,
  message: object | string,
  headers?: HeaderChanges,
) {
  const { log, wire } = connection;
  const [start, heard] = [log.position, wire.heard.length];
  const http = await connection.post(message, headers);
  if (http) await within(connection.timeout / 5, http.readToEnd());
  const sent = log.since(start);
  // Twice, since a correct server may answer a later request first.
  await connection.catchUp();
  await connection.catchUp();
  const response = http?.refusal ?? connection.strayResponses(heard)[0];
  const exchange = http ? sent : [...sent.slice(0, 1), ...log.entryOf(response)];
  return { response, exchange, status: http?.status };
}
