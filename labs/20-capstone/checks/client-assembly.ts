// What the client has to do, and no official server asks of it.

import {
  ALL_FEATURES,
  answerHttp,
  brief,
  type Check,
  discoverResult,
  type HttpRequest,
  legacy,
  META,
  preparePuppet,
  someInitializeResult,
  type Tester,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

const NEVER_SPOKE = "The client never spoke to the server.";

/** Has the client start a server, whose part the grader plays. */
async function launch(t: Tester, name = "") {
  const host = t.random.name();
  const { command, started } = await preparePuppet(t);
  const connecting = t
    .harness<typeof Harness>()
    .connect(command, host, () => ({ action: "accept", content: { name } }));
  const server = await Promise.race([started(), connecting.then(() => t.fail(NEVER_SPOKE))]);
  return { connecting, host, server, wire: server.wire };
}

export const clientOnStdio: Check[] = [
  {
    id: "round-trip-then-task",
    title: "One callTool sees a round trip and a task through",
    category: "primitives",
    points: 3,
    about: "3",
    rule: brief(
      "The client declares tasks, and follows one that answers the last round of a call, questions included.",
    ),
    hints: {
      nudge: "There are two wrappers, and a server may put questions through either.",
      outline:
        "`followingTasks(retryingWithInput(link, answers), answers)`, and `declareTasks` on the capabilities.",
    },
    async run(t) {
      const [name, text, taskId] = [t.random.name(), t.random.text(), t.random.name()];
      const { connecting, host, wire } = await launch(t, name);
      wire.on("server/discover", () => discoverResult(ALL_FEATURES));
      const call = (await connecting).callTool("job");

      const first = await wire.expect("tools/call");
      const _meta = first.params?._meta;
      const declared = { elicitation: {}, extensions: { "io.modelcontextprotocol/tasks": {} } };
      t.match(_meta?.[META.clientCapabilities], declared, "What the client declares");
      t.match(_meta?.[META.clientInfo], { name: host }, "Who the client says that it is");
      const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
      const who = { method: "elicitation/create", params: { message: "Who?", requestedSchema } };
      wire.reply(first, { resultType: "input_required", inputRequests: { who } });

      const now = "2026-01-01T00:00:00Z";
      const task = { taskId, createdAt: now, lastUpdatedAt: now, ttlMs: null, pollIntervalMs: 1 };
      const result = { resultType: "complete", content: [{ type: "text", text }] };
      wire.on("tools/call", (retry) => {
        t.match(retry.params, { inputResponses: { who: { content: { name } } } }, "The retry");
        return { resultType: "task", status: "working", ...task };
      });
      let state: object = { status: "input_required", inputRequests: { again: who } };
      wire.on("tasks/get", () => ({ resultType: "complete", ...task, ...state }));
      wire.on("tasks/update", ({ params }) => {
        t.match(params, { inputResponses: { again: { content: { name } } } }, "The update");
        state = { status: "completed", result };
        return { resultType: "complete" };
      });
      t.match(await t.until(call, "callTool to return"), result, "What the caller got");
    },
  },
  {
    id: "roots-by-era",
    title: "Only a legacy server is told that the roots have changed",
    category: "list-changed",
    points: 2,
    about: "3",
    rule: brief(
      "A change of roots is announced to a legacy server. The 2026-07-28 revision has no such notification.",
    ),
    hints: {
      nudge: "After `initialize`, the client knows whom it is talking to.",
      outline: "Unless `client.isModern`, call `offers.roots?.announceTo(client.link)`.",
    },
    async run(t) {
      const changed = "notifications/roots/list_changed";
      for (const isModern of [false, true]) {
        const { connecting, wire } = await launch(t);
        wire.on("server/discover", () => (isModern ? discoverResult(ALL_FEATURES) : {}));
        wire.on("initialize", () => someInitializeResult(t, ALL_FEATURES));
        wire.on("tools/call", () => ({ resultType: "complete", content: [] }));
        const client = await connecting;
        await client.changeRoots([{ uri: `file:///${t.random.name()}` }]);
        await t.until(client.callTool("any"), "callTool to return");
        const told = wire.all({ method: changed });
        t.assert(
          told.length === (isModern ? 0 : 1),
          `This ${isModern ? "modern" : "legacy"} server got ${told.length} of ${changed}.`,
          told[0],
        );
      }

      t.note("the next host offers nothing");
      const { command, started } = await preparePuppet(t);
      const connecting = t.harness<typeof Harness>().connectWithoutOffers(command);
      const { wire } = await Promise.race([started(), connecting.then(() => t.fail(NEVER_SPOKE))]);
      wire.on("server/discover", () => ({}));
      wire.on("initialize", () => someInitializeResult(t, ALL_FEATURES));
      await t.until(connecting, "connect to return");
    },
  },
  {
    id: "failed-connect-cleans-up",
    title: "When the greeting fails, the server's process is not left running",
    category: "lifecycle",
    points: 2,
    about: "3",
    rule: brief("If initialize fails, connect closes the client and throws."),
    hints: {
      nudge: "The caller never gets a client. Who else could close it?",
      outline: "Catch what `initialize` throws, `await client.close()`, and throw it again.",
    },
    async run(t) {
      const { connecting, server, wire } = await launch(t);
      const result = discoverResult(ALL_FEATURES, { supportedVersions: ["2099-01-01"] });
      wire.reply(await wire.expect("server/discover"), result);
      // Only a client that is still open can answer, so a leak shows without any waiting.
      const leak = connecting
        .catch(() => {})
        .then(async () => {
          if (server.events.includes("end of input")) return;
          await wire.request("ping");
          t.fail("connect has ended, but its client still answers the server.");
        });
      await Promise.race([server.event("end of input"), leak]);
      server.exit(0);
      await t.rejection(connecting, "With no version in common, connect");
    },
  },
];

export const renewedSession: Check = {
  id: "renewed-session",
  title: "A new session does not live on the old one's list of tools",
  category: "list-changed",
  points: 2,
  about: "4",
  rule: legacy(
    "basic/transports#session-management",
    "After a 404, a client starts a new session. This lab's client also forgets its tools.",
  ),
  hints: {
    nudge: "The server has restarted, and nobody sent list_changed.",
    outline: "Give the transport a `renewed` option that calls the client's `forgetTools`.",
  },
  async run(t) {
    let session = t.random.name();
    function answer(request: HttpRequest) {
      const [id, method] = [request.message?.id, request.message?.method];
      if (request.method !== "POST") return request.respond(405);
      const isKnown = method === "initialize" || request.headers["mcp-session-id"] === session;
      if (!isKnown || id === undefined) return request.respond(isKnown ? 202 : 404);
      const results = new Map<unknown, object>([
        ["initialize", someInitializeResult(t, ALL_FEATURES)],
        ["tools/list", { tools: [{ name: session, inputSchema: { type: "object" } }] }],
        ["tools/call", { content: [] }],
      ]);
      const result = results.get(method) ?? {};
      request.json({ jsonrpc: "2.0", id, result }, { "Mcp-Session-Id": session });
    }
    // Ids count per session, and this one wire carries two.
    const url = await answerHttp(t, answer, t.wire("client", { waive: ["id-reuse"] }));
    const { connect } = t.harness<typeof Harness>();
    const client = await connect({ url, marker: "any" }, t.random.name(), () => ({
      action: "cancel",
    }));
    t.cleanUp(client.close);
    const listTools = () => t.until(client.listTools(), "listTools to return");
    t.match(await listTools(), [{ name: session }], "The list");

    t.note("the server restarts, with other tools");
    session = t.random.name();
    await t.until(client.callTool("any"), "callTool to return");
    t.match(await listTools(), [{ name: session }], "In the new session, the list");
  },
};
