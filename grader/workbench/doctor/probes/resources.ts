import { show } from "../../../engine/wire/json.ts";
import { outcome } from "../../connect/connection.ts";
import { errorRule, warningRule } from "../../findings.ts";
import { declaredNotServed, expectError, expectResponse, isFailure } from "../expect.ts";
import { type Fetched, fetchItem, firstFew, listedNotServed } from "../fetch-items.ts";
import { MADE_UP_URI, probe } from "../probe.ts";
import { resources } from "./lists.ts";

const unknownResource = warningRule("unknown-resource", "server", {
  says: "A missing resource gets -32002.",
  link: "2025-11-25/server/resources#error-handling",
});
const missingResource = errorRule("missing-resource", "stateless", {
  says: "A missing resource gets -32602.",
  link: "2026-07-28/server/resources#error-handling",
});

export const resourceReads = probe({
  sends: "resources/read",
  stage: "use",
  needs: { resources },
  async *run({ connection, resources = [] }) {
    const replies: Fetched[] = [];
    for (const [index, { uri }] of (yield* firstFew(resources, "resources")).entries()) {
      // A client may be meant to fetch these from the web by itself.
      if (typeof uri !== "string" || uri.startsWith("https://")) continue;
      const reply = await fetchItem(connection, "resources/read", { uri }, index);
      if (!(yield* expectResponse(reply, `Reading ${show(uri)}`))) break;
      replies.push(reply);
      if (!isFailure(reply)) continue;
      yield listedNotServed(`${show(uri)} is listed, but reading it got ${outcome(reply)}.`, reply);
    }
    return replies;
  },
});

export const RESOURCE_PROBES = [
  resourceReads,
  probe({
    sends: "a request for a resource that does not exist",
    capability: "resources",
    stage: "use",
    needs: { resources },
    async *run({ ask, era, resources }) {
      if (!resources) return;
      const what = "A resource that does not exist";
      const reply = await ask("resources/read", { uri: MADE_UP_URI });
      if (era === "legacy") yield* expectError(unknownResource, -32002, what, reply);
      // The wire rules speak of this code already.
      else if (reply.error?.code !== -32002)
        yield* expectError(missingResource, -32602, what, reply);
    },
  }),
  probe({
    sends: "resources/subscribe",
    era: "legacy",
    capability: "resources.subscribe",
    stage: "use",
    needs: { resources },
    async *run({ ask, resources }) {
      const uri = resources?.[0]?.uri;
      if (!uri) return;
      for (const method of ["resources/subscribe", "resources/unsubscribe"]) {
        const reply = await ask(method, { uri });
        if (!(yield* expectResponse(reply)) || reply.error?.code !== -32601) continue;
        const message = `"resources.subscribe" is declared, but ${method} is unknown.`;
        yield declaredNotServed(message, reply);
      }
    },
  }),
];
