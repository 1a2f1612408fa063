import { brief, type Check, modernMeta, someToolResult } from "../../../grader/author.ts";
import {
  atTime,
  EXTENSION,
  extension,
  FOLLOWS_TASKS,
  MISSING_CAPABILITY,
  newServer,
  running,
} from "./fixtures.ts";

const CALL = "tools/call";

export const creating: Check[] = [
  {
    id: "plain-when-undeclared",
    title: "A client that has not declared the extension gets a plain result",
    category: "lifecycle",
    points: 3,
    about: "1 followsTasks",
    rule: extension("capability-negotiation", "Only a request that declares it may get a task."),
    hints: {
      nudge: "Another extension is not this one, and nor is the `tasks` capability of 2025-11-25.",
      outline: "Unless `followsTasks`, return `work(context)`. `declaresTasks` reads capabilities.",
    },
    async run(t) {
      const server = await newServer(t);
      for (const capabilities of [{}, { extensions: { "com.example/tasks": {} } }, { tasks: {} }]) {
        const tool = await server.tool();
        const wire = await server.client(undefined, capabilities);
        const call = wire.result(CALL, { name: tool.name, task: { ttl: 60_000 } });
        const returns = someToolResult(t);
        await (await tool.work()).finish({ returns });
        t.match(await call, { ...returns, resultType: "complete" }, "The result");
      }
    },
  },
  {
    id: "required-refused",
    title: "Work that needs a task is refused to such a client, and never starts",
    category: "error-codes",
    points: 2,
    about: "1 asTask",
    rule: extension(
      "capability-negotiation",
      "If only a task will do, an undeclared client gets -32021, which names the extension.",
    ),
    hints: {
      nudge: "The error tells the client what to declare next time.",
      outline: 'If there can be no task and `need` is "required", throw `tasksRequired()`.',
    },
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client(undefined, {});
      const optional = await server.tool("optional");
      const call = wire.result(CALL, { name: optional.name });
      await (await optional.work()).finish({ returns: someToolResult(t) });
      await call;

      const required = await server.tool("required");
      const refusal = wire.error(CALL, { name: required.name }, MISSING_CAPABILITY);
      await t.settle();
      t.assert(required.runs.length === 0, "The work started, although it needs a task.");
      t.match(await refusal, { data: { requiredCapabilities: EXTENSION } }, "The error");
    },
  },
  {
    id: "no-task-in-a-session",
    title: "A 2025-11-25 session gets no task, whatever it declares",
    category: "lifecycle",
    points: 1,
    about: "1 followsTasks",
    rule: brief("The extension exists only from 2026-07-28 on."),
    hints: {
      nudge: "That revision has no `resultType`, so its clients would read a task as a result.",
      outline: "In `followsTasks`, also test `client.protocolVersion` against MODERN_VERSIONS.",
    },
    async run(t) {
      const server = await newServer(t);
      const tool = await server.tool();
      const wire = await server.connect();
      await wire.open("legacy", FOLLOWS_TASKS);
      const call = wire.result(CALL, { name: tool.name });
      const returns = someToolResult(t);
      await (await tool.work()).finish({ returns });
      t.match(await call, { taskId: undefined, ...returns }, "The result");
    },
  },
  {
    id: "answers-with-a-task",
    title: "A declaring client gets a task at once, while the work goes on",
    category: "primitives",
    points: 4,
    about: "1 asTask",
    rule: extension("task-creation", 'The result is the task itself, with resultType "task".'),
    hints: {
      nudge: "The call is answered before the work is done. Nothing is nested under a `task` key.",
      outline: "`start` stores the task and calls `run` with no await. Spread the summary.",
    },
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client();
      const { ttlMs, pollIntervalMs } = server;
      const times = {
        createdAt: atTime(server.startTime),
        lastUpdatedAt: atTime(server.startTime),
      };
      for (const need of ["optional", "required"] as const) {
        const { created } = await server.task(wire, need);
        t.match(created, { status: "working", ...times, ttlMs, pollIntervalMs }, "The task");
      }
    },
  },
  {
    id: "declared-per-request",
    title: "Each request decides for itself",
    category: "lifecycle",
    points: 2,
    about: "1 followsTasks",
    rule: extension("capability-negotiation", "What an earlier request declared does not count."),
    hints: {
      nudge: "There is no session in which a declaration could live.",
      outline: "Read `context.client.capabilities` on every call, and remember nothing.",
    },
    async run(t) {
      const { server, wire } = await running(t);
      const tool = await server.tool();
      const call = wire.result(CALL, { name: tool.name, _meta: modernMeta() });
      const returns = someToolResult(t);
      await (await tool.work()).finish({ returns });
      t.match(await call, { resultType: "complete", ...returns }, "The result");
      await server.task(wire);
    },
  },
  {
    id: "outlives-its-request",
    title: "The work has its request's context, but not its signal or its stream",
    category: "lifecycle",
    points: 3,
    about: "2 run",
    rule: brief("The end of the request does not stop a task, and a task sends no notifications."),
    hints: {
      nudge: "Over HTTP, the connection that created the task is gone by the time the work runs.",
      outline: "Spread `this.origin`, and replace `signal`, `ask` and `notify`.",
    },
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client();
      const traceparent = t.random.name();
      wire.meta.traceparent = traceparent;
      const { work } = await server.task(wire);
      t.match(work.meta, { traceparent }, "The work's context.meta");
      t.note("the request's signal fires, and the work logs a line");
      await wire.remote.abort();
      t.assert(!(await work.isAborted()), "The work's signal fired when its request ended.");
      await work.notify("notifications/message", { level: "info", data: t.random.text() });
      wire.never({ method: "notifications/message" }, "A task has sent a log message.");
    },
  },
  {
    id: "limited",
    title: "A full store refuses new work",
    category: "security",
    points: 1,
    about: "2 start",
    rule: brief("With `limit` tasks in the store, a call gets -32603 and nothing starts."),
    hints: {
      nudge: "A task costs the client one request, and the server an hour of memory.",
      outline: "In `start`, compare `this.tasks.size` with `this.limit` before anything else.",
    },
    async run(t) {
      const limit = t.random.int(2, 4);
      const server = await newServer(t, { limit });
      const wire = await server.client();
      t.note(`the limit is ${limit}`);
      for (let count = 0; count < limit; count++) await server.task(wire);
      const tool = await server.tool(t.random.pick(["optional", "required"]));
      await wire.error(CALL, { name: tool.name }, -32603);
      await t.settle();
      t.assert(tool.runs.length === 0, "The work started, although its call was refused.");
    },
  },
];
