import {
  anyId,
  brief,
  checkGroup,
  connector,
  modernMeta,
  someError,
  someToolResult,
  type Wire,
} from "../../../grader/author.ts";
import {
  atTime,
  EXTENSION,
  extension,
  FOLLOWS_TASKS,
  MISSING_CAPABILITY,
  newServer,
  running,
  TASKS,
} from "./fixtures.ts";

const CALL = "tools/call";

export const creating = checkGroup({ category: "lifecycle" }, [
  {
    id: "plain-when-undeclared",
    title: "A client that has not declared the extension gets a plain result",
    points: 3,
    about: "1 followsTasks",
    rule: extension("capability-negotiation", "Only a request that declares it may get a task."),
    nudge:
      "Another extension does not count, and neither does the `tasks` capability of 2025-11-25.",
    outline:
      "In `followsTasks`, call `declaresTasks(client.capabilities)`. In `asTask`, if there can be no task and the work is optional, return `work(context)`.",
    async run(t) {
      const server = await newServer(t);
      const notObjects = [null, true].map((it) => ({ extensions: { [TASKS]: it } }));
      for (const capabilities of [
        {},
        { extensions: { "com.example/tasks": {} } },
        { tasks: {} },
        ...notObjects,
      ]) {
        const tool = await server.tool();
        const wire = await server.client(undefined, capabilities);
        const call = wire.result(CALL, { name: tool.name, task: { ttl: 60_000 } });
        const returns = someToolResult(t);
        await (await tool.work()).finish({ returns });
        t.match(await call, { ...returns, resultType: "complete" }, "The result");
      }

      t.about = "1 asTask";
      t.note("work that is done within the call has that call's context, and its errors");
      const [tool, wire, refuses] = [
        await server.tool(),
        await server.client(undefined, {}),
        someError(t),
      ];
      const call = wire.error(CALL, { name: tool.name }, refuses.code);
      const work = await tool.work();
      await wire.remote.abort();
      t.assert(await work.isAborted(), "The call's signal has fired, but not its work's.");
      await work.finish({ refuses });
      t.match(await call, refuses, "The error");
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
      "If the work needs a task, an undeclared client gets -32021, which names the extension.",
    ),
    nudge: "The error tells the client what to declare next time.",
    outline: 'If there can be no task and `need` is "required", throw `tasksRequired()`.',
    async run(t) {
      const server = await newServer(t);
      async function hasNoTask(wire: Wire): Promise<void> {
        const optional = await server.tool("optional");
        const call = wire.result(CALL, { name: optional.name });
        await (await optional.work()).finish({ returns: someToolResult(t) });
        await call;

        const required = await server.tool("required");
        const refusal = wire.error(CALL, { name: required.name }, MISSING_CAPABILITY);
        await t.settle();
        t.assert(required.runs.length === 0, "The work started, although it needs a task.");
        t.match(await refusal, { data: { requiredCapabilities: EXTENSION } }, "The error");
      }
      await hasNoTask(await server.client(undefined, {}));

      t.note("a 2025-11-25 session can have no task either");
      const session = await server.connect();
      await session.open("legacy");
      await hasNoTask(session);

      t.note("nor can a declaring client, where there is no context.startTask");
      const unwrapped = await connector(t, "server", server.remote.connectUnwrapped)();
      await hasNoTask(Object.assign(unwrapped, { meta: modernMeta(FOLLOWS_TASKS) }));
    },
  },
  {
    id: "no-task-in-a-session",
    title: "A 2025-11-25 session gets no task, whatever it declares",
    points: 1,
    about: "1 followsTasks",
    rule: brief("The extension exists only from 2026-07-28 on."),
    nudge: "That revision has no `resultType`, so its clients would read a task as a result.",
    outline: "In `followsTasks`, also test `client.protocolVersion` against MODERN_VERSIONS.",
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
    nudge: "The call is answered before the work is done. Nothing is nested under a `task` key.",
    outline:
      'In `asTask`, return `{ resultType: "task", ...context.startTask(work) }`. In `start`, make a `new Task(context, this.timing)`, put it into `this.tasks`, and call its `run` with no await. In `state`, return `this.outcome`, or else `{ status: "working" }`.',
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
    title: "Each request declares the extension for itself",
    points: 2,
    about: "1 followsTasks",
    rule: extension("capability-negotiation", "What an earlier request declared does not count."),
    nudge: "There is no session that could remember a declaration.",
    outline: "Read `context.client.capabilities` on every call, and remember nothing.",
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
    points: 3,
    about: "2 run",
    rule: brief("The end of the request does not stop a task, and a task sends no notifications."),
    nudge: "Over HTTP, the connection that created the task is gone by the time the work runs.",
    outline:
      "Spread `this.origin`. Replace `signal` with `this.stopper.signal`, `ask` with a function that calls `this.ask({ method, params })`, and `notify` with an empty function.",
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client();
      const [traceparent, marker] = [t.random.name(), t.random.name()];
      wire.meta.traceparent = traceparent;
      wire.connect((text) => wire.remote.deliver(text, { signal: true, marker }));
      const { work } = await server.task(wire);
      const client = { capabilities: FOLLOWS_TASKS };
      t.match(work, { id: anyId, meta: { traceparent }, client, marker }, "The work's context");
      t.note("the request's signal fires, and the work logs a line");
      await wire.remote.abort();
      t.assert(!(await work.isAborted()), "The work's signal fired when its request ended.");
      await work.notify("notifications/message", { level: "info", data: t.random.text() });
      await work.notify("notifications/progress", { progressToken: 1, progress: 1 });
      wire.never({ method: "notifications/message" }, "A task has sent a log message.");
      wire.never({ method: "notifications/progress" }, "A task has sent a progress report.");
    },
  },
  {
    id: "limited",
    title: "A full store refuses new work",
    category: "security",
    points: 1,
    about: "2 start",
    rule: brief("With `limit` tasks in the store, a call gets -32603 and nothing starts."),
    nudge: "A task costs the client one request, and the server an hour of memory.",
    outline: "In `start`, compare `this.tasks.size` with `this.limit` before anything else.",
    async run(t) {
      const limit = t.random.int(4, 6);
      const server = await newServer(t, { limit });
      const wire = await server.client();
      t.note(`the limit is ${limit}`);
      await (await server.task(wire)).work.finish({ returns: someToolResult(t) });
      await (await server.task(wire)).work.finish({ refuses: someError(t) });
      await (await server.task(wire)).acknowledges("tasks/cancel");
      t.note("a task that has ended in any way still counts, and so do other callers' tasks");
      for (let count = 3; count < limit; count++)
        await server.task(await server.client(t.random.name()));
      for (const need of ["optional", "required"] as const) {
        const tool = await server.tool(need);
        await wire.error(CALL, { name: tool.name }, -32603);
        await t.settle();
        t.assert(tool.runs.length === 0, "The work started, although its call was refused.");
      }
    },
  },
]);
