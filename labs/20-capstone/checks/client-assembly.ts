// What the client has to do, and no official server asks of it.

import {
  ALL_FEATURES,
  brief,
  type Check,
  deferred,
  discoverResult,
  META,
  prepareControlledServer,
  type Question,
  requestsOf,
  responsesTo,
  someInfo,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { returned } from "./peers.ts";

const NEVER_SPOKE = "The client never spoke to the server.";

/** Has the client start a server, whose part the grader plays. */
async function launch(t: Tester, name = "") {
  const host = t.random.name();
  const { command, started } = await prepareControlledServer(t);
  const connecting = t
    .harness<typeof Harness>()
    .connect(command, host, () => ({ action: "accept", content: { name } }));
  const server = await Promise.race([started(), connecting.then(() => t.fail(NEVER_SPOKE))]);
  return { connecting, host, server, wire: server.wire };
}

/** Answers a call with the questions, and its retry with a task that asks them again. */
export function askTwice(t: Tester, wire: Wire, questions: Question[], result: object): void {
  const [inputRequests, inputResponses] = [requestsOf(...questions), responsesTo(...questions)];
  const now = "2026-01-01T00:00:00Z";
  const task = {
    taskId: t.random.name(),
    createdAt: now,
    lastUpdatedAt: now,
    ttlMs: null,
    pollIntervalMs: 1,
  };
  let state: object = { status: "input_required", inputRequests };
  wire.on("tools/call", ({ params }) => {
    if (!params?.inputResponses) return { resultType: "input_required", inputRequests };
    t.match(params, { inputResponses }, "The retry");
    return { resultType: "task", status: "working", ...task };
  });
  wire.on("tasks/get", () => ({ resultType: "complete", ...task, ...state }));
  wire.on("tasks/update", ({ params }) => {
    t.match(params, { inputResponses }, "The update");
    state = { status: "completed", result };
    return { resultType: "complete" };
  });
}

export const clientOnStdio: Check[] = [
  {
    id: "round-trip-then-task",
    title: "One callTool completes a round trip and then a task",
    category: "primitives",
    points: 3,
    about: "3",
    rule: brief(
      "The client declares tasks, and follows one that answers the last round of a call, questions included.",
    ),
    nudge:
      "There are two wrappers, and a server may ask questions through either. Which one must see the result of the other?",
    outline:
      "`followingTasks(retryingWithInput(link, answers), answers)`, and `declareTasks` on the capabilities.",
    async run(t) {
      const [name, text] = [t.random.name(), t.random.text()];
      const { connecting, host, wire } = await launch(t, name);
      wire.on("server/discover", () => discoverResult(ALL_FEATURES));
      const call = (await connecting).callTool("job");

      const result = { resultType: "complete", content: [{ type: "text", text }] };
      const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
      const request = {
        method: "elicitation/create",
        params: { message: "Who?", requestedSchema },
      };
      askTwice(t, wire, [{ key: "who", request, answer: { content: { name } } }], result);
      const got = await returned(t, call, "callTool");
      const _meta = wire.all({ method: "tools/call" })[0]?.params?._meta;
      const declared = { elicitation: {}, extensions: { "io.modelcontextprotocol/tasks": {} } };
      t.match(_meta?.[META.clientCapabilities], declared, "What the client declares");
      t.match(_meta?.[META.clientInfo], { name: host }, "Who the client says that it is");
      t.match(got, result, "What the caller got");
    },
  },
  {
    id: "failed-connect-cleans-up",
    title: "When initialization fails, the server's process is not left running",
    category: "lifecycle",
    points: 2,
    about: "3",
    rule: brief("If initialize fails, connect closes the client and throws."),
    nudge: "The caller never gets a client. Who else could close it?",
    outline: "Catch what `initialize` throws, `await client.close()`, and throw it again.",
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

      t.note("the next server refuses initialize, and takes its time to stop");
      const [closing, stopped] = [deferred(), deferred()];
      const refusing = t.wire("client").on("server/discover", () => ({}));
      const { deliver, connect } = await t
        .harness<typeof Harness>()
        .connectInMemory(refusing.receive, { info: someInfo(t) }, () => {
          closing.put();
          return stopped.value;
        });
      refusing
        .connect(deliver)
        .on("initialize", (request) => refusing.refuse(request, -32602, "No."));
      const failing = connect();
      const ended = failing.catch(() => {}).then(() => "ended");
      await t.until(Promise.race([closing.value, ended]), "connect to close its client");
      const state = await Promise.race([ended, t.settle()]);
      t.assert(
        state !== "ended",
        "connect ended before its client was closed, so the process may outlive the host. Is an `await` missing?",
      );
      stopped.put();
      await t.rejection(failing, "When initialize is refused, connect");
    },
  },
];
