import {
  brief,
  type Check,
  containing,
  exactly,
  modernMeta,
  parseJson,
  someError,
  someToolResult,
} from "../../../grader/author.ts";
import {
  atTime,
  EXTENSION,
  extension,
  FOLLOWS_TASKS,
  INVALID_PARAMS,
  MISSING_CAPABILITY,
  running,
} from "./fixtures.ts";

const METHODS = ["tasks/get", "tasks/update", "tasks/cancel"];

function paramsOf(method: string, taskId: unknown) {
  return { taskId, inputResponses: method === "tasks/update" ? {} : undefined };
}

export const polling: Check[] = [
  {
    id: "working-then-completed",
    title: "tasks/get shows a task working, and then its result, as often as asked",
    category: "primitives",
    points: 4,
    about: "3 serveTask",
    rule: extension("task-polling", "A completed task has what the call would have returned."),
    nudge: "There is no tasks/result. Where does the result go, and which resultType does it have?",
    outline:
      'In `serveTask`, get the task from `store.find(params.taskId, context)`. For tasks/get, return `{ ...task.summary(), ...task.state() }`. In `run`, await the work, and call `this.end` with the status completed and the result, plus `resultType: "complete"`.',
    async run(t) {
      const { server, wire, task } = await running(t);
      const other = await server.task(wire);
      const working = {
        status: "working",
        result: undefined,
        error: undefined,
        inputRequests: undefined,
      };
      await task.is(working);

      await server.advance(5000);
      const returns = { ...someToolResult(t), structuredContent: { n: t.random.int(1, 999) } };
      await task.work.finish({ returns });
      await other.is(working);
      const done = {
        status: "completed",
        result: { ...returns, resultType: "complete" },
        createdAt: atTime(server.startTime),
        lastUpdatedAt: atTime(server.startTime + 5000),
      };
      await server.advance(1000);
      await task.is(done);
      t.note("the client comes back on a new connection");
      await (await server.client()).gives("tasks/get", { taskId: task.taskId }, done);
    },
  },
  {
    id: "tool-failure-is-completed",
    title: "A tool error makes the task completed, not failed",
    category: "error-codes",
    points: 3,
    about: "2 run",
    rule: extension("task-execution-errors", "A result with isError is completed, not failed."),
    nudge: "What would a plain call have answered? The model has to read it just the same.",
    outline:
      'In `run`, call the work inside a `try`. End as completed for any result, and with `toolError` for an exception that is not an RpcError. Both get `resultType: "complete"`.',
    async run(t) {
      const { server, wire, task } = await running(t);
      const returns = { ...someToolResult(t), isError: true };
      await task.work.finish({ returns });
      await task.is({ status: "completed", result: returns, error: undefined });

      const message = t.random.text();
      const result = {
        resultType: "complete",
        isError: true,
        content: [{ text: containing(message) }],
      };
      for (const as of [undefined, "text"] as const) {
        const throwing = await server.task(wire);
        await throwing.work.finish({ throws: message, as });
        await throwing.is({ status: "completed", result, error: undefined });
      }

      const name = t.random.name();
      await server.remote.addBroken(name, message);
      t.note(`the work of ${name} throws at once: an Error that has a code, but is no RpcError`);
      const { taskId } = await wire.result("tools/call", { name });
      await t.settle();
      await wire.gives("tasks/get", { taskId }, { status: "completed", result });
    },
  },
  {
    id: "rpc-error-is-failed",
    title: "A JSON-RPC error makes the task failed, and is shown in it",
    category: "error-codes",
    points: 3,
    about: "2 run",
    rule: extension("task-execution-errors", "A failed task has the JSON-RPC error in `error`."),
    nudge: "The poll itself succeeds. And JSON.stringify leaves out an Error's message.",
    outline: "Copy `code`, `message` and `data` of the RpcError into a plain object.",
    async run(t) {
      const { server, wire } = await running(t);
      for (const change of [{}, { code: -32603, data: undefined }, { code: -32602, data: 0 }]) {
        const [task, refuses] = [await server.task(wire), { ...someError(t), ...change }];
        await task.work.finish({ refuses });
        await task.is({ status: "failed", error: refuses, result: undefined });
      }
    },
  },
  {
    id: "unknown-task",
    title: "A task that does not exist is -32602",
    category: "error-codes",
    points: 2,
    about: "3 find",
    rule: extension("protocol-errors", "An invalid or unknown taskId gets -32602."),
    nudge: "The method exists. It is the params that name nothing.",
    outline: "Throw InvalidParams from `find`, for all three methods.",
    async run(t) {
      const { wire, task } = await running(t);
      await task.is({ status: "working" });
      for (const method of METHODS) {
        for (const taskId of [t.random.name(), undefined, [task.taskId]]) {
          await wire.error(method, paramsOf(method, taskId), INVALID_PARAMS);
        }
      }
    },
  },
  {
    id: "methods-need-the-extension",
    title: "The three methods refuse a request that does not declare the extension",
    category: "permission-gating",
    points: 2,
    about: "3 serveTask",
    rule: extension("protocol-errors", "tasks/get, update and cancel get -32021 if undeclared."),
    nudge: "This comes before the question whether the task exists.",
    outline: "Start `serveTask` with `if (!followsTasks(context)) throw tasksRequired()`.",
    async run(t) {
      const { server, wire, task } = await running(t);
      const session = await server.connect();
      await session.open("legacy", FOLLOWS_TASKS);
      for (const method of METHODS) {
        await session.error(method, paramsOf(method, task.taskId), MISSING_CAPABILITY);
        for (const taskId of [task.taskId, t.random.name()]) {
          const params = { ...paramsOf(method, taskId), _meta: modernMeta() };
          const error = await wire.error(method, params, MISSING_CAPABILITY);
          t.match(error, { data: { requiredCapabilities: EXTENSION } }, "The error");
        }
      }
      await task.is({ status: "working" });
    },
  },
  {
    id: "owner-only",
    title: "To anyone but its owner, a task does not exist",
    category: "security",
    points: 3,
    about: "3 find",
    rule: brief("Another caller gets the very error that an unknown id gets."),
    nudge: "Task ids travel in a header, and headers end up in logs.",
    outline: "In `find`, compare `task.owner` with `callerOf(context)`, and have one `throw`.",
    async run(t) {
      const owner = t.random.name();
      const { server, wire, task } = await running(t, owner);
      const madeUp = t.random.name();
      const unknown = await wire.error("tasks/get", { taskId: madeUp }, INVALID_PARAMS);
      const asInJson = JSON.stringify(task.taskId).slice(1, -1);
      const same = parseJson(JSON.stringify(unknown).replaceAll(madeUp, () => asInJson));
      for (const subject of [t.random.name(), owner.toUpperCase(), `${owner}0`, undefined]) {
        t.note(`${subject ?? "someone who is not signed in"} has found the id`);
        const other = await server.client(subject);
        for (const method of METHODS) {
          const error = await other.error(method, paramsOf(method, task.taskId), INVALID_PARAMS);
          if (method === "tasks/get") t.match(error, exactly(same), "The error");
        }
      }
      await (await server.client(owner)).gives(
        "tasks/get",
        { taskId: task.taskId },
        { status: "working" },
      );

      t.note(`${owner} has found the id of a task whose owner was not signed in`);
      const { taskId } = await server.task(await server.client());
      await wire.error("tasks/get", { taskId }, INVALID_PARAMS);
    },
  },
];
