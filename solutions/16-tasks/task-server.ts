import { ErrorCode, isObject, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import type { InterimResult, ToolResult } from "../02-server/protocol.ts";
import type { Awaitable, Context, Service } from "../02-server/seams.ts";
import { wrapService } from "../02-server/wrap-service.ts";
import { MODERN_VERSIONS } from "../14-stateless/modern.ts";
import { declaresTasks, declareTasks, tasksRequired, type Work } from "./extension.ts";
import { type TaskOptions, TaskStore } from "./task-store.ts";

const TASK_METHODS = new Set(["tasks/get", "tasks/update", "tasks/cancel"]);

/**
 * Wraps a Service: lets the handlers of tools return `asTask(...)`, and serves the methods that
 * follow a task.
 */
export function withTasks(service: Service, options?: TaskOptions): Service {
  const store = new TaskStore(options);
  return wrapService(service, {
    capabilities: declareTasks(service.capabilities),
    async dispatch(method, params, context) {
      if (TASK_METHODS.has(method)) return serveTask(store, method, params, context);
      if (method !== "tools/call") return service.dispatch(method, params, context);
      const startTask = (work: Work) => store.start(work, context).summary();
      return service.dispatch(method, params, { ...context, startTask });
    },
  });
}

/**
 * For tool handlers: does the work as a task if the client can follow one. If it cannot, the work
 * is done within the call ("optional") or the call is refused ("required").
 */
export function asTask(
  callContext: Context,
  work: Work,
  need: "optional" | "required" = "optional",
): Awaitable<ToolResult | InterimResult> {
  const context = askingNeedsTask(callContext);
  // #region TODO 1: Decide between a task, a plain call and a refusal.
  // A task needs a client that `followsTasks`, and a `context.startTask`, which may be absent. The
  // result is then the task's summary itself, with `resultType: "task"`. Without a task, `need`
  // decides. `tasksRequired` gives the refusal.
  if (followsTasks(context) && context.startTask) {
    return { resultType: "task", ...context.startTask(work) };
  }
  if (need === "required") throw tasksRequired();
  return work(context);
  // #endregion
}

/** A plain call of 2026-07-28 cannot ask. Its client is told what to declare, so that a task can. */
function askingNeedsTask(context: Context): Context {
  const { protocolVersion, capabilities } = context.client;
  if (!MODERN_VERSIONS.includes(protocolVersion) || declaresTasks(capabilities)) return context;
  return { ...context, ask: () => Promise.reject(tasksRequired()) };
}

function followsTasks({ client }: Context): boolean {
  // #region TODO 1: Return whether this request's client can be given a task.
  // It must declare the extension (`declaresTasks`). The extension exists only in MODERN_VERSIONS,
  // whatever a client of an older version declares.
  return declaresTasks(client.capabilities) && MODERN_VERSIONS.includes(client.protocolVersion);
  // #endregion
}

function serveTask(
  store: TaskStore,
  method: string,
  params: JsonObject,
  context: Context,
): JsonObject {
  // #region TODO 3: Serve `tasks/get`, `tasks/update` and `tasks/cancel` for the given `taskId`.
  // A client that does not follow tasks gets `tasksRequired`, whether or not the task exists.
  // `tasks/get` gives the task's summary and its state, in one flat object. `tasks/update` supplies
  // its `inputResponses`, which must be an object (else InvalidParams). An update and a cancel both
  // answer `{}`: the client sees their effect in its next poll. See the methods of Task.
  if (!followsTasks(context)) throw tasksRequired();
  const task = store.find(params.taskId, context);
  if (method === "tasks/get") return { ...task.summary(), ...task.state() };

  if (method === "tasks/cancel") task.cancel();
  else if (isObject(params.inputResponses)) task.supply(params.inputResponses);
  else throw new RpcError(ErrorCode.InvalidParams, "An update needs inputResponses");
  return {};
  // #endregion
}
