// What revision 2026-07-28 asks of a server, on any transport.

import { fieldsOf, isMetaKey, META, show } from "../../../engine/wire/json.ts";
import { isComplete } from "../../../engine/wire/shapes/methods.ts";
import { outcome } from "../../connect/connection.ts";
import { errorRule, warningRule, wireRule } from "../../findings.ts";
import { expectError, expectStatus, optionalParamsRequired } from "../expect.ts";
import { type Probing, probe, type Server } from "../probe.ts";

const extensionName = errorRule("extension-name", "tasks", {
  says: "An extension's name is a _meta key with a prefix.",
  link: "2026-07-28/basic/versioning#extension-negotiation",
});
const noServerInfo = warningRule("server-info", "stateless", {
  says: "A result names the server in its _meta.",
  link: "2026-07-28/basic/index#meta",
});
const unknownResultType = errorRule("unknown-result-type", "stateless", {
  says: "A resultType comes from the core protocol or a declared extension.",
  link: "2026-07-28/basic/index#resulttype",
});
const oldErrorRange = warningRule("old-error-range", "stateless", {
  says: "New servers use no code from -32000 to -32019.",
  link: "2026-07-28/basic/index#error-codes",
});
const missingMeta = errorRule("missing-meta-wrong-code", "stateless", {
  says: "A request that lacks a required _meta field gets -32602.",
  link: "2026-07-28/basic/index#meta",
});

export const STATELESS_PROBES = [
  probe({
    era: "legacy",
    stage: "review-valid",
    *run({ connection: { log, wire } }) {
      for (const response of wire.heard) {
        const result = fieldsOf(response.result);
        if (isComplete(result)) continue;
        const message = `A client of the handshake era cannot read the resultType ${show(result.resultType)}.`;
        yield wireRule("result-shape")(message, { exchange: log.entryOf(response) });
      }
    },
  }),
  probe({
    era: "modern",
    stage: "review-valid",
    *run({ connection: { log, wire }, capabilities, greeting }) {
      for (const name of Object.keys(fieldsOf(capabilities.extensions))) {
        if (name.includes("/") && isMetaKey(name)) continue;
        const message = `The extension ${show(name)} needs a name like "com.example/name".`;
        yield extensionName(message, greeting);
      }
      for (const response of wire.heard) {
        const { result, error } = response;
        const [type, code] = [result?.resultType, error?.code];
        const evidence = { exchange: log.entryOf(response) };
        if (result && !result._meta?.[META.serverInfo]) {
          yield noServerInfo(`A result lacks ${META.serverInfo} in its _meta.`, evidence);
        }
        // Doctor declares no extension, so no extension's type may be used on it.
        if (typeof type === "string" && !["complete", "input_required"].includes(type)) {
          const message = `Clients must treat the resultType ${show(type)} as invalid.`;
          yield unknownResultType(message, evidence);
        }
        if (typeof code === "number" && code <= -32000 && code >= -32019 && code !== -32002) {
          const message = `The code ${code} is from the range kept for older implementations.`;
          yield oldErrorRange(message, evidence);
        }
      }
    },
  }),
  probe({
    sends: "a request whose _meta is incomplete",
    era: "modern",
    stage: "invalid",
    async *run({ ask }) {
      const what = "A request without clientCapabilities";
      const _meta = { [META.clientCapabilities]: undefined };
      const reply = await ask("server/discover", { _meta }, { trivial: true });
      if (yield* expectError(missingMeta, -32602, what, reply))
        yield* expectStatus(400, what, reply);
    },
  }),
  probe({
    sends: "a request with no _meta",
    era: "modern",
    transport: "http",
    stage: "invalid",
    // It also has a header that the body does not repeat.
    run: (server) => askWithoutMeta(server, [-32602, -32020]),
  }),
  probe({
    sends: "a request with no _meta",
    era: "modern",
    transport: "stdio",
    // With no header to say otherwise, a server of both eras may take it for an older request.
    unlessHandshake: true,
    stage: "invalid",
    run: (server) => askWithoutMeta(server, [-32602]),
  }),
  probe({
    sends: "a request without clientInfo",
    era: "modern",
    stage: "unusual",
    async *run({ ask }) {
      const _meta = { [META.clientInfo]: undefined };
      const reply = await ask("server/discover", { _meta }, { trivial: true });
      if (reply.result) return;
      const message = `clientInfo is optional, but a request without it got ${outcome(reply)}.`;
      yield optionalParamsRequired(message, reply);
    },
  }),
];

async function* askWithoutMeta({ ask, capabilities }: Server, rightCodes: unknown[]): Probing {
  const what = "A request with no _meta";
  const method = capabilities.tools ? "tools/list" : "server/discover";
  const reply = await ask(method, {}, { withoutMeta: true, trivial: true });
  if (rightCodes.includes(reply.error?.code)) yield* expectStatus(400, what, reply);
  else yield missingMeta(`${what} got ${outcome(reply)}, not the error -32602.`, reply);
}
