import {
  brief,
  checkGroup,
  sdkTransport,
  someElicitation,
  someError,
  someSampling,
  someToolResult,
  VERSIONS,
} from "../../../grader/author.ts";
import { atTime, extension, INVALID_PARAMS, keyOf, newServer, running } from "./fixtures.ts";
import { asked } from "./input.ts";

const CANCELLED = {
  status: "cancelled",
  result: undefined,
  error: undefined,
  inputRequests: undefined,
};

export const ending = checkGroup({ category: "lifecycle", points: 2 }, [
  {
    id: "official-client",
    title: "The official client creates a task, answers it and gets its result",
    category: "wire-fidelity",
    about: "1 asTask",
    rule: extension("tasks", "Every message about a task has the fields of its status."),
    nudge: "This is TODOs 1 to 4 together, with a client that validates each answer.",
    outline: "Send the whole summary with every task, and `{}` for an update.",
    async run(t) {
      const { Client } = await t.graderWork(import("@modelcontextprotocol/client"));
      const sdk = await t.graderWork(import("@modelcontextprotocol/client/ext/tasks"));
      const server = await newServer(t);
      const tool = await server.tool();
      const tasks = new sdk.TasksClientExtension();
      const client = new Client(
        { name: "official", version: "1.0.0" },
        {
          capabilities: { elicitation: {} },
          extensions: [tasks],
          versionNegotiation: { mode: { pin: VERSIONS.modern } },
        },
      );
      t.cleanUp(() => client.close());
      await t.blame(client.connect(sdkTransport(await server.connect())), "Connecting");
      const outcome = await t.blame(tasks.callTool({ name: tool.name }), "The call");
      if (outcome.kind !== "task") return t.fail("The call should be answered with a task.");
      const { taskId } = outcome.task;
      const poll = () => t.blame(tasks.get(taskId), "The official client's poll");

      const [work, question, returns] = [await tool.work(), someElicitation(t), someToolResult(t)];
      await work.ask(question);
      const responses = { [keyOf(t, await poll(), question)]: question.answer };
      await t.blame(tasks.update(taskId, responses), "The official client's update");
      await work.finish({ returns });
      t.match(await poll(), { status: "completed", result: returns }, "The finished task");
    },
  },
  {
    id: "cancel-stops-the-work",
    title: "tasks/cancel fires the work's signal, and the task stays cancelled",
    points: 3,
    about: "5",
    rule: brief("A cancelled task is `cancelled` at once and stays so, and its signal fires."),
    nudge: "Work that is told to stop usually throws, and may even finish. Neither counts.",
    outline:
      'For tasks/cancel, `serveTask` calls `task.cancel`. There, call `this.end({ status: "cancelled" })` and `this.stopper.abort`.',
    async run(t) {
      const { server, wire, task: other } = await running(t);
      for (const late of [
        { returns: someToolResult(t) },
        { throws: "Aborted" },
        { refuses: someError(t) },
      ]) {
        const task = await server.task(wire);
        await task.acknowledges("tasks/cancel");
        await task.is(CANCELLED);
        t.assert(await task.work.isAborted(), "The work's signal has not fired.");
        await task.work.finish(late);
        await task.is(CANCELLED);
      }
      await other.is({ status: "working" });
      t.assert(!(await other.work.isAborted()), "The signal of another task's work has fired.");
    },
  },
  {
    id: "cancel-too-late",
    title: "Cancelling a task that has ended is acknowledged, and changes nothing",
    about: "5",
    rule: extension("task-cancellation", "A cancel is acknowledged, even if the work was quicker."),
    nudge: "The client cannot know that the work has just ended. In 2025-11-25 this was an error.",
    outline: "Return early from `cancel` if there is an outcome.",
    async run(t) {
      const { server, wire, task: unfinished } = await running(t);
      const [returns, refuses] = [someToolResult(t), someError(t)];
      const [completed, failed] = [await server.task(wire), await server.task(wire)];
      await completed.work.finish({ returns });
      await failed.work.finish({ refuses });
      await unfinished.acknowledges("tasks/cancel");
      await server.advance(1000);

      for (const [task, outcome] of [
        [completed, { status: "completed", result: returns }],
        [failed, { status: "failed", error: refuses }],
        [unfinished, CANCELLED],
      ] as const) {
        const before = await task.work.isAborted();
        await task.acknowledges("tasks/cancel");
        await task.acknowledges("tasks/update", { inputResponses: {} });
        await task.is({ ...outcome, lastUpdatedAt: atTime(server.startTime) });
        const fired = `This task was ${outcome.status} already, yet the cancel fired its work's signal.`;
        t.assert((await task.work.isAborted()) === before, fired);
      }
    },
  },
  {
    id: "cancel-while-asking",
    title: "Cancelling wakes work that waits for an answer",
    about: "5",
    rule: brief("Once a task is cancelled, its open questions and any new ones reject."),
    nudge: "A promise that never settles keeps the work's `finally` from ever running.",
    outline: "Reject each of `this.open` in `cancel`, and call `throwIfAborted` in `ask`.",
    async run(t) {
      const { task } = await running(t);
      const open = await asked(t, task, someElicitation(t));
      const second = await asked(t, task, someSampling(t));
      await task.acknowledges("tasks/cancel");
      await t.rejection(open.answer, "The open question");
      await t.rejection(second.answer, "The second open question");
      await task.acknowledges("tasks/update", { inputResponses: open.response });
      await t.rejection(
        (await task.work.ask(someElicitation(t))).answer,
        "A question after the cancel",
      );
      await task.is(CANCELLED);
    },
  },
  {
    id: "expires",
    title: "A task lasts for ttlMs from its creation, and is then forgotten",
    points: 3,
    about: "6",
    rule: brief("`ttlMs` after `createdAt`, a task is unknown, however recently it changed."),
    nudge: "Each task has its own deadline, and neither polling nor finishing moves it.",
    outline:
      "In `start`, have the clock's `after` call `this.expire(task)` after `ttlMs`. In `expire`, delete the task from `this.tasks`.",
    async run(t) {
      const { server, wire, task } = await running(t);
      const [cancelled, working] = [await server.task(wire), await server.task(wire)];
      await cancelled.acknowledges("tasks/cancel");
      await server.advance(server.ttlMs - 1);
      await task.work.finish({ returns: someToolResult(t) });
      await task.is({ status: "completed" });
      await cancelled.is(CANCELLED);
      await working.is({ status: "working" });
      const younger = await server.task(wire);
      await server.advance(1);
      for (const { taskId } of [task, cancelled, working]) {
        await wire.error("tasks/get", { taskId }, INVALID_PARAMS);
      }
      await younger.is({ status: "working" });
      await server.advance(server.ttlMs);
      await wire.error("tasks/get", { taskId: younger.taskId }, INVALID_PARAMS);
    },
  },
  {
    id: "expiry-stops-the-work",
    title: "An expired task stops its work, and no longer counts towards the limit",
    category: "security",
    about: "6",
    rule: brief(
      "Expiry fires the work's signal and frees its place, with no request to prompt it.",
    ),
    nudge: "The client has crashed. Who stops the work?",
    outline: "In `expire`, also call `task.cancel`.",
    async run(t) {
      const server = await newServer(t, { limit: 1 });
      const wire = await server.client();
      const task = await server.task(wire);
      const open = await asked(t, task, someElicitation(t));
      await server.advance(1000);
      t.note("a call that is refused takes up no place");
      await wire.error("tools/call", { name: task.name }, -32603);
      await server.advance(server.ttlMs - 999);
      t.assert(await task.work.isAborted(), "The task has expired, but its signal has not fired.");
      await t.rejection(open.answer, "The open question of an expired task");
      await server.task(wire);
    },
  },
]);
