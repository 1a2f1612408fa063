// What revision 2026-07-28 asks of a server, on any transport.

import { modernMeta } from "../../../engine/converse/wire.ts";
import { isMetaKey, isObject, META, show } from "../../../engine/wire/json.ts";
import { found } from "../diagnosis.ts";
import { outcome } from "../link.ts";
import type { Probe } from "./probe.ts";

export const STATELESS_PROBES: Probe[] = [
  // It looks back at all results, so it comes before any request that might pass for an older one.
  {
    sends: "nothing",
    only: ["modern"],
    async run(v) {
      const { chart, wire } = v.link;
      const extensions = Object.keys(
        isObject(v.capabilities.extensions) ? v.capabilities.extensions : {},
      );
      for (const name of extensions.filter((it) => !it.includes("/") || !isMetaKey(it))) {
        v.report(
          "extension-name",
          `The extension ${show(name)} needs a name like "com.example/name".`,
          v.greeting,
        );
      }
      for (const message of wire.heard) {
        const { result, error } = message;
        const evidence = { exchange: chart.entryOf(message) };
        if (result && !result._meta?.[META.serverInfo]) {
          v.report("server-info", `A result lacks ${META.serverInfo} in its _meta.`, evidence);
        }
        // Doctor declares no extension, so no extension's type may be used on it.
        if (
          typeof result?.resultType === "string" &&
          !["complete", "input_required"].includes(result.resultType)
        ) {
          v.report(
            "unknown-result-type",
            `Clients must treat the resultType ${show(result.resultType)} as invalid.`,
            evidence,
          );
        }
        if (error?.code <= -32000 && error.code >= -32019 && error.code !== -32002) {
          v.report(
            "old-error-range",
            `The code ${error.code} is from the range kept for older implementations.`,
            evidence,
          );
        }
      }
    },
  },
  {
    sends: "a request whose _meta is incomplete",
    only: ["modern"],
    async run(v) {
      const what = "A request without clientCapabilities";
      const meta = { ...modernMeta(), [META.clientCapabilities]: undefined };
      const reply = await v.link.ask("server/discover", {}, { meta, trivial: true });
      if (await v.expectError("missing-meta-wrong-code", -32602, what, reply))
        v.expectStatus(400, what, reply);
    },
  },
  {
    sends: "a request with no _meta",
    only: ["modern"],
    async run(v) {
      const method = v.capabilities.tools ? "tools/list" : "server/discover";
      const reply = await v.link.ask(method, {}, { meta: null, trivial: true });
      // Over HTTP it is also a header that the body does not repeat.
      const codes = reply.http ? [-32602, -32020] : [-32602];
      if (codes.includes(reply.error?.code))
        return v.expectStatus(400, "A request with no _meta", reply);
      const message = `A request with no _meta got ${outcome(reply)}, not the error -32602.`;
      // With no header to say otherwise, a server of both eras may take it for an older request.
      if (reply.http) v.report("missing-meta-wrong-code", message, reply);
      else
        v.exam.ifModernOnly.push(
          found("missing-meta-wrong-code", message, { exchange: reply.exchange }),
        );
    },
  },
  {
    sends: "a request without clientInfo",
    only: ["modern"],
    async run(v) {
      const meta = { ...modernMeta(), [META.clientInfo]: undefined };
      const reply = await v.link.ask("server/discover", {}, { meta, trivial: true });
      if (!reply.result)
        v.report(
          "optional-params-required",
          `clientInfo is optional, but a request without it got ${outcome(reply)}.`,
          reply,
        );
    },
  },
];
