// How the server's parts work together, in ways that no official client happens to try.

import {
  anyText,
  brief,
  type Check,
  fieldsOf,
  type HeaderChanges,
  type JsonObject,
  legacy,
  modern,
  modernMeta,
  type Tester,
} from "../../../grader/author.ts";
import { httpServer, newSeeds, said, stdioServer } from "./peers.ts";
import type { Seeds } from "./sample-app.ts";

const TASKS = { extensions: { "io.modelcontextprotocol/tasks": {} } };
const NEEDS_TASKS = { error: { code: -32021 } };

export const serverOnStdio: Check[] = [
  {
    id: "shared-features",
    title: "Pages, cache hints, resource updates and tasks are all in place",
    category: "primitives",
    points: 3,
    about: "1 assemble",
    rule: brief(
      "The service has pages, completion, updates, round trips and tasks, set up from the Application.",
    ),
    hints: {
      nudge: "The Application has a `pageSize` and `hints`. Do they reach the wrappers?",
      outline:
        "Use `withPages`, `withTasks` and `withUpdates`, and put `guardTaskNews` round the modern Accept.",
    },
    async run(t) {
      const [seeds, text] = [newSeeds(t), t.random.text()];
      const wire = await stdioServer(t, seeds);
      const about = await wire.open("modern", TASKS);
      t.match(about, { capabilities: TASKS }, "What the server says of itself");
      const page = { tools: [{}, {}, {}], nextCursor: anyText };
      t.match(await wire.result("tools/list"), page, "With a pageSize of 3, the first page");
      const uri = `notes://${t.random.name()}`;
      await wire.gives("resources/read", { uri }, { ttlMs: seeds.ttlMs });

      wire.send("subscriptions/listen", { notifications: { resourceSubscriptions: [uri] } });
      await wire.expect("notifications/subscriptions/acknowledged");
      await wire.result("tools/call", { name: "touch", arguments: { uri } });
      await wire.expect("notifications/resources/updated", { uri });

      const { taskId } = await wire.result("tools/call", { name: "job", arguments: { text } });
      let task: JsonObject;
      do task = await wire.result("tasks/get", { taskId });
      while (task.status === "working");
      t.match(task, { status: "completed", result: said(seeds, text) }, "The task");

      wire.meta = modernMeta();
      const id = wire.send("subscriptions/listen", { notifications: { taskIds: [taskId] } });
      const answer = await wire.next({}, "an answer to subscriptions/listen");
      t.match(answer, { id, ...NEEDS_TASKS }, "For a client without the extension, the answer");
    },
  },
  {
    id: "cancel-on-stdio",
    title: "On stdio, a call of either era can be cancelled",
    category: "lifecycle",
    points: 2,
    about: "1 acceptEveryone",
    rule: modern(
      "basic/transports/stdio#cancellation",
      "A cancelled request stops, and gets no answer.",
    ),
    hints: {
      nudge: "To which era does `bothEras` send a notification?",
      outline: "Put `withCancellation` outside `bothEras`.",
    },
    async run(t) {
      const seeds = newSeeds(t);
      const wire = await stdioServer(t, seeds);
      for (const [earlier, era] of (["legacy", "modern"] as const).entries()) {
        await wire.open(era);
        const progressToken = t.random.name();
        const requestId = wire.send("tools/call", { name: "hold", _meta: { progressToken } });
        await wire.next({ params: { progressToken } }, "the call's progress report");
        wire.notify("notifications/cancelled", { requestId });
        wire.never({ id: requestId }, "This request was cancelled, and should get no answer.");
        await wire.result("tools/list");
        const report = await wire.result("tools/call", { name: "report" });
        const count = said(seeds, `${earlier + 1} stopped`);
        t.match(report, count, `After a ${era} call was cancelled, the count`);
      }
    },
  },
  {
    id: "session-questions",
    title: "A session logs, asks only what was declared, and withdraws a stale question",
    category: "permission-gating",
    points: 3,
    about: "1 acceptLegacy",
    rule: legacy(
      "basic/lifecycle#operation",
      "Each side uses only the capabilities that the other declared.",
    ),
    hints: {
      nudge: "`acceptLegacy` has three layers, and `withAsking` has a second parameter.",
      outline:
        "`withDeclaredOnly` round the service, `acceptSessions` on that, `withAsking` with `longCallLink`.",
    },
    async run(t) {
      const seeds = newSeeds(t);
      const wire = await stdioServer(t, seeds);
      await wire.open("legacy", { elicitation: {} });
      await wire.result("tools/call", { name: "report" });
      await wire.expect("notifications/message", { data: seeds.word });
      const requestId = wire.send("tools/call", { name: "greet" });
      const question = await wire.expect("elicitation/create");
      wire.notify("notifications/cancelled", { requestId });
      await wire.result("ping");
      await wire.result("tools/list");
      const [withdrawal] = wire.all({ method: "notifications/cancelled" });
      t.assert(withdrawal, "The call was cancelled, but its question was not withdrawn.", question);
      t.match(withdrawal, { params: { requestId: question.id } }, "The withdrawal");

      wire.on("roots/list", (asked) => t.fail("This client has not declared roots.", asked));
      await wire.request("tools/call", { name: "peek" });
    },
  },
];

/** Starts one more instance, and returns the function that posts a modern request to it. */
async function instance(t: Tester, seeds: Seeds) {
  const client = await httpServer(t, seeds);
  client.wire.meta = modernMeta({ elicitation: {} });
  return async (method: string, params: object, headers?: HeaderChanges) => {
    const reply = await client.post(client.compose(method, params), headers);
    return { status: reply.status, ...fieldsOf(await reply.next(`an answer to ${method}`)) };
  };
}

export const serverOverHttp: Check[] = [
  {
    id: "same-over-http",
    title: "Cache hints and the guard on task news are in place over HTTP too",
    category: "primitives",
    points: 2,
    about: "2",
    rule: brief("The stateless endpoint serves the same connections as stdio does."),
    hints: {
      nudge: "You have written the modern Accept already. What does it take?",
      outline: "Give `statelessEndpoint` the Accept `acceptModern(service, hints)`.",
    },
    async run(t) {
      const seeds = newSeeds(t);
      const post = await instance(t, seeds);
      const read = await post("resources/read", { uri: `notes://${t.random.name()}` });
      t.match(read, { result: { ttlMs: seeds.ttlMs } }, "The answer to resources/read");
      const notifications = { taskIds: [t.random.name()] };
      const refusal = await post("subscriptions/listen", { notifications });
      t.match(refusal, NEEDS_TASKS, "For a client without the extension, the answer");
    },
  },
  {
    id: "two-instances",
    title: "A round trip that starts on one instance ends on another",
    category: "security",
    points: 3,
    about: "1 assemble",
    rule: brief("Instances with the same secret accept each other's request state. Others do not."),
    hints: {
      nudge: "Left to itself, each `withRoundTrips` makes up a secret of its own.",
      outline: "Pass `{ secret }` from the Application to `withRoundTrips`.",
    },
    async run(t) {
      const [seeds, name] = [{ ...newSeeds(t), secret: t.random.text() }, t.random.name()];
      const [first, second] = [await instance(t, seeds), await instance(t, seeds)];
      const interim = { result: { resultType: "input_required", requestState: anyText } };
      const asked = t.match(
        await first("tools/call", { name: "greet" }),
        interim,
        "The first answer",
      );
      const inputResponses = { who: { action: "accept", content: { name } } };
      const retry = { name: "greet", inputResponses, requestState: asked.result.requestState };
      const result = said(seeds, `Hello ${name}`);
      t.match(await second("tools/call", retry), { result }, "The other instance's answer");
      const foreign = await instance(t, { ...seeds, secret: t.random.text() });
      const refusal = await foreign("tools/call", retry);
      t.match(refusal, { error: { code: -32602 } }, "With another secret, the answer");
    },
  },
  {
    id: "marked-headers",
    title: "Mcp-Param headers are checked, without giving a hidden tool away",
    category: "security",
    points: 2,
    about: "2",
    rule: brief(
      "The endpoint checks the marked arguments of listed tools. A hidden tool looks like an unknown one.",
    ),
    hints: {
      nudge: "`server.tools.get` knows tools that `server.tools.list` does not show.",
      outline:
        "Give `statelessEndpoint` a function that finds the name in `server.tools.list().tools`.",
    },
    async run(t) {
      const [seeds, region] = [newSeeds(t), t.random.name()];
      const post = await instance(t, seeds);
      const call = (name: string, headers?: HeaderChanges) =>
        post("tools/call", { name, arguments: { region } }, headers);
      const routed = await call("route", { "mcp-param-region": region });
      t.match(routed, { result: said(seeds, region) }, "The answer");
      const bare = await call("route");
      t.match(bare, { status: 400, error: { code: -32020 } }, "Without the header, the answer");
      const hidden = await call("hidden");
      t.match(hidden, { status: 200, error: { code: -32602 } }, "For a hidden tool, the answer");
    },
  },
  {
    id: "cancel-in-session",
    title: "A call in an HTTP session can be cancelled",
    category: "lifecycle",
    points: 2,
    about: "2",
    rule: legacy("basic/utilities/cancellation", "A receiver stops a request that was cancelled."),
    hints: {
      nudge: "On stdio, one wrapper did this for both eras. Here the sessions need their own.",
      outline: "Give `sessionEndpoint` the legacy Accept inside `withCancellation`.",
    },
    async run(t) {
      const seeds = newSeeds(t);
      const client = await httpServer(t, seeds);
      await client.open();
      t.assert(
        client.session["mcp-session-id"],
        "The reply to initialize has no Mcp-Session-Id header.",
      );
      const held = client.compose("tools/call", { name: "hold", _meta: { progressToken: 1 } });
      await (await client.post(held)).next("the call's progress report");
      await client.notify("notifications/cancelled", { requestId: held.id });
      const reply = await client.post(client.compose("tools/call", { name: "report" }));
      const last = (await reply.messages("tools/call")).at(-1);
      t.match(last, { result: said(seeds, "1 stopped") }, "After the cancellation, the count");
    },
  },
];
