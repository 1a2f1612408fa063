// What real hosts send beyond the minimum. A server may ignore it, but not refuse it.

import { initializeParams } from "../../../engine/converse/wire.ts";
import { type Era, META } from "../../../engine/wire/json.ts";
import { errorRule } from "../../findings.ts";
import { LISTS } from "../../lists.ts";
import { expectAlike } from "../expect.ts";
import { probe } from "../probe.ts";
import { promptGets } from "./prompts.ts";
import { resourceReads } from "./resources.ts";

export const optionalRefused = errorRule("optional-field-refused", "server", {
  says: "A server takes the optional fields, and the capabilities, that it does not use.",
  link: "2025-11-25/schema",
});

const HOST_META = {
  progressToken: 0,
  traceparent: "00-0af7651916cd43dd8448eb211c80319c-00f067aa0ba902b7-01",
  "com.example/conversationId": "a",
};

/** How a host with many features introduces itself. With roots, a server would ask for them. */
function fullClient(era: Era) {
  return {
    capabilities: {
      sampling: { tools: {} },
      elicitation: { form: {}, url: {} },
      experimental: { "com.example/feature": {} },
      extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } },
      ...(era === "legacy" && { tasks: { list: {}, requests: { elicitation: { create: {} } } } }),
    },
    clientInfo: {
      name: "mcplab doctor",
      title: "Doctor",
      version: "1.0.0-rc.1",
      description: "Examines a server",
      websiteUrl: "https://example.com",
      icons: [{ src: "data:image/png;base64,AAAA", sizes: ["48x48"] }],
    },
  };
}

export function fullInitializeParams(version: string): object {
  return { ...initializeParams({}, version), ...fullClient("legacy") };
}

export const OPTIONAL_PROBES = [
  probe({
    sends: "a request with a progress token and a trace in its _meta",
    crash: optionalRefused,
    stage: "unusual",
    needs: { resourceReads, promptGets },
    async *run({ ask, capabilities, resourceReads = [], promptGets = [] }) {
      const lists = Object.values(LISTS).filter(({ feature }) => capabilities[feature]);
      const plainReplies = [...resourceReads.slice(0, 1), ...promptGets.slice(0, 1)];
      for (const { method } of lists.slice(0, 1))
        plainReplies.push({ ...(await ask(method, {})), params: {}, milliseconds: 0 });
      for (const plain of plainReplies.filter(({ result }) => result)) {
        const reply = await ask(plain.method, { ...plain.params, _meta: HOST_META });
        const what = `${plain.method} with the _meta that hosts add`;
        if (!(yield* expectAlike(optionalRefused, what, reply, plain))) return;
      }
    },
  }),
  probe({
    sends: "the capabilities of a host with many features",
    crash: optionalRefused,
    era: "modern",
    stage: "unusual",
    async *run({ ask, greeting }) {
      const { capabilities, clientInfo } = fullClient("modern");
      const _meta = { [META.clientCapabilities]: capabilities, [META.clientInfo]: clientInfo };
      const reply = await ask("server/discover", { _meta }, { trivial: true });
      yield* expectAlike(optionalRefused, "A host with many capabilities", reply, greeting);
    },
  }),
  probe({
    sends: "a Content-Type with a charset",
    transport: "http",
    stage: "unusual",
    async *run({ connection }) {
      const headers = {
        "content-type": "application/json; charset=utf-8",
        accept: "text/event-stream,application/json",
      };
      const plain = await connection.askCheaply();
      const reply = await connection.askCheaply({ headers });
      const what = "A request with a charset, and the types of Accept in the other order,";
      yield* expectAlike(optionalRefused, what, reply, plain);
    },
  }),
];
