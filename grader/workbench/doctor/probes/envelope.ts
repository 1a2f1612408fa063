// JSON-RPC itself: ids, notifications, unknown methods and broken input.

import { type Json, show } from "../../../engine/wire/json.ts";
import { notifyChecked } from "../handshake.ts";
import { outcome } from "../link.ts";
import type { RuleId } from "../rules/all.ts";
import { within } from "../waiting.ts";
import { MADE_UP, type Probe, type Visit } from "./probe.ts";

const WHOLE_ID = 7_654_321;
const FRACTIONAL_ID = /"id"\s*:\s*7(654321\.|\.654321)/;

/** Asks the same thing under a plain id and under this one. */
function idProbe(id: string | number, rule: RuleId, what: string): Probe {
  return {
    sends: `a request with ${what}`,
    crash: rule,
    async run(v) {
      const { link } = v;
      // If plain string ids fail already, this one would say nothing about encodings.
      if (rule === "non-utf8-output" && link.chart.has("string-id-rejected")) return;
      const method = link.heartbeat;
      const usual = await link.ask(method, {}, { trivial: true });
      const heard = link.wire.heard.length;
      const reply = await link.ask(method, {}, { id, trivial: true });
      if (outcome(reply) === outcome(usual) && reply.response?.id === id) return;
      const explains = [reply.response, ...link.strays(heard)].filter(Boolean);
      const changed = explains.find((it) => it.id !== id);
      const got = changed ? `an answer with the id ${show(changed.id)}` : outcome(reply);
      v.report(
        rule,
        `${method} with ${what}, ${show(id)}, got ${got}. With another id it gets ${outcome(usual)}.`,
        { exchange: reply.exchange, explains },
      );
    },
  };
}

export const ENVELOPE_PROBES: Probe[] = [
  {
    sends: "ping",
    only: ["legacy"],
    async run(v) {
      const bare = await v.link.ask("ping", undefined, { trivial: true });
      if (bare.result) return;
      const { result } = await v.link.ask("ping", {}, { trivial: true });
      if (result) v.report("optional-params-required", "ping works only if it has params.", bare);
      else v.report("ping", `ping got ${outcome(bare)}.`, bare);
    },
  },
  {
    sends: "an unknown method",
    async run(v) {
      const what = "An unknown method";
      const reply = await v.link.ask(`${MADE_UP}/list`, {}, { trivial: true });
      if (await v.expectError("unknown-method", -32601, what, reply))
        v.expectStatus(404, what, reply);
    },
  },
  {
    sends: "an unknown notification",
    run: (v) => notifyChecked(v.link, `notifications/${MADE_UP}`),
  },
  {
    sends: "the cancellation of a request that was over",
    crash: "crash-on-cancel",
    async run({ link, era }) {
      if (era === "modern" && link.http) return;
      const requestId = link.freshId();
      await link.ask(link.heartbeat, {}, { id: requestId });
      await notifyChecked(link, "notifications/cancelled", { requestId, reason: "Too late" });
    },
  },
  {
    sends: "a request with a large id",
    async run(v) {
      const reply = await v.link.ask(v.link.heartbeat, {}, { id: WHOLE_ID, trivial: true });
      if (!reply.exchange.some(({ text }) => FRACTIONAL_ID.test(text))) return;
      v.report(
        "integer-id-as-float",
        "An integer id came back with a decimal point, which strictly typed clients refuse.",
        reply,
      );
    },
  },
  idProbe(0, "id-zero-as-missing", "the falsy id"),
  idProbe("doctor-a", "string-id-rejected", "a string id"),
  idProbe("doctor-é€😀", "non-utf8-output", "an id that is not ASCII"),
];

/** Sends text that need not be answered, and returns what came back before later answers did. */
async function toss(v: Visit, text: string, headers = {}) {
  const { link } = v;
  const [start, heard] = [link.chart.position, link.wire.heard.length];
  const http = await link.guard(link.post(text, headers));
  if (http) await within(link.timeout / 5, http.ended);
  const sent = link.chart.since(start);
  // Twice, since a correct server may answer a later request first.
  await link.catchUp();
  await link.catchUp();
  const response: Json = http?.refusal ?? link.strays(heard)[0];
  const exchange = http ? sent : [...sent.slice(0, 1), ...link.chart.entryOf(response)];
  return { response, exchange, status: http?.status };
}

export const MALFORMED_PROBES: Probe[] = [
  {
    sends: "a request whose id is null",
    crash: "null-id-as-notification",
    async run(v) {
      const { text, headers } = v.link.compose(v.link.heartbeat, {}, null);
      const { response, exchange, status = 0 } = await toss(v, text, headers);
      if (response?.error || status >= 400) return;
      const fate = response ? "served" : "dropped like a notification";
      v.report(
        "null-id-as-notification",
        `A request whose id is null was ${fate}. Refuse it with -32600.`,
        { exchange, explains: response && [response] },
      );
    },
  },
  {
    sends: "text that is not JSON",
    crash: "crash-on-bad-json",
    async run(v) {
      const { headers } = v.link.compose(v.link.heartbeat, {});
      const { response, exchange, status } = await toss(v, '{"jsonrpc": "2.0", not JSON}', headers);
      if (status !== undefined && (status >= 500 || (status < 400 && !response))) {
        v.report("error-code", `Bad JSON got the status ${status}, not 400.`, { exchange });
      } else if (response?.error && response.error.code !== -32700) {
        v.report("error-code", `Bad JSON got the error ${show(response.error.code)}, not -32700.`, {
          exchange,
        });
      }
    },
  },
];
