// How the server's parts work together, in ways that no official client happens to try.

import {
  anyText,
  brief,
  type Check,
  type JsonObject,
  legacy,
  modern,
  modernMeta,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import { newSeeds, said, stdioServer } from "./peers.ts";

const TASKS = { extensions: { "io.modelcontextprotocol/tasks": {} } };
export const NEEDS_TASKS = { error: { code: -32021 } };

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
    nudge: "The Application has a `pageSize` and `hints`. Do they reach the wrappers?",
    outline:
      "Use `withPages` with `pageSize`, `withTasks`, and `withUpdates` as the outermost " +
      "wrapper. The modern Accept is `guardTaskNews(acceptStateless(service, hints))`.",
    async run(t) {
      const [seeds, text] = [newSeeds(t), t.random.text()];
      const wire = await stdioServer(t, seeds);
      const about = await wire.open("modern", TASKS);
      t.match(about, { capabilities: TASKS }, "What the server says of itself");
      const page = { tools: [{}, {}, {}], nextCursor: anyText };
      t.match(await wire.result("tools/list"), page, "With a pageSize of 3, the first page");
      const uri = `notes://${t.random.name()}`;
      t.about = "1 acceptEveryone";
      await wire.gives("resources/read", { uri }, { ttlMs: seeds.ttlMs });
      t.about = undefined;

      wire.send("subscriptions/listen", { notifications: { resourceSubscriptions: [uri] } });
      await wire.expect("notifications/subscriptions/acknowledged");
      await wire.result("tools/call", { name: "touch", arguments: { uri } });
      await wire.expect("notifications/resources/updated", { uri });

      const { taskId } = await wire.result("tools/call", { name: "job", arguments: { text } });
      let task: JsonObject;
      do task = await wire.result("tasks/get", { taskId });
      while (task.status === "working");
      t.match(task, { status: "completed", result: said(seeds, text) }, "The task");

      t.about = "1 acceptModern";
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
    nudge:
      "`notifications/cancelled` does not say which era its request belongs to. To which era does `bothEras` send it?",
    outline: "Put `withCancellation` outside `bothEras`.",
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
    title:
      "A session logs, subscribes, asks only what was declared, and cancels an unneeded question",
    category: "permission-gating",
    points: 3,
    about: "1 acceptLegacy",
    rule: legacy(
      "basic/lifecycle#operation",
      "Each side uses only the capabilities that the other declared.",
    ),
    nudge: "`acceptLegacy` has three layers, and `withAsking` has a second parameter.",
    outline:
      "Put `withDeclaredOnly` around the service, and pass that to `acceptSessions`. Pass the " +
      "result to `withAsking`, with `longCallLink` as its second argument.",
    async run(t) {
      const seeds = newSeeds(t);
      const wire = await stdioServer(t, seeds);
      await wire.open("legacy", { elicitation: {} });
      await wire.result("tools/call", { name: "report" });
      await wire.expect("notifications/message", { data: seeds.word });
      const uri = `notes://${t.random.name()}`;
      await wire.result("resources/subscribe", { uri });
      await wire.result("tools/call", { name: "touch", arguments: { uri } });
      await wire.expect("notifications/resources/updated", { uri });
      await expectCarefulQuestions(t, wire);
    },
  },
];

/** For a session whose client has declared only elicitation. */
export async function expectCarefulQuestions(t: Tester, wire: Wire): Promise<void> {
  const requestId = wire.send("tools/call", { name: "greet" });
  const question = await wire.expect("elicitation/create");
  wire.notify("notifications/cancelled", { requestId });
  await wire.result("ping");
  await wire.result("tools/list");
  await t.settle();
  const [withdrawal] = wire.all({ method: "notifications/cancelled" });
  t.assert(withdrawal, "The call was cancelled, but its question was not withdrawn.", question);
  t.match(withdrawal, { params: { requestId: question.id } }, "The withdrawal");

  wire.on("roots/list", (asked) => t.fail("This client has not declared roots.", asked));
  await wire.request("tools/call", { name: "peek" });
}
