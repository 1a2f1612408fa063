import { ErrorCode, isObject, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import type { InterimResult, ToolResult } from "../02-server/protocol.ts";
import type { Awaitable, Context, Service } from "../02-server/seams.ts";
import { wrapService } from "../02-server/wrap-service.ts";
import { MODERN_VERSIONS } from "../14-stateless/modern.ts";
import { declaresTasks, declareTasks, tasksRequired, type Work } from "./extension.ts";
import { type TaskOptions, TaskStore } from "./task-store.ts";

const TASK_METHODS = new Set(["tasks/get", "tasks/update", "tasks/cancel"]);

/** Lets the handlers of tools return `asTask(...)`, and serves the methods that follow a task. */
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
  context: Context,
  work: Work,
  need: "optional" | "required" = "optional",
): Awaitable<ToolResult | InterimResult> {
  if (context.startTask && followsTasks(context)) {
    return { resultType: "task", ...context.startTask(work) };
  }
  if (need === "optional") return work(context);
  throw tasksRequired();
}

function followsTasks({ client }: Context): boolean {
  return declaresTasks(client.capabilities) && MODERN_VERSIONS.includes(client.protocolVersion);
}

function serveTask(
  store: TaskStore,
  method: string,
  params: JsonObject,
  context: Context,
): JsonObject {
  if (!followsTasks(context)) throw tasksRequired();
  const task = store.find(params.taskId, context);
  if (method === "tasks/get") return { ...task.state(), ...task.summary() };
  if (method === "tasks/cancel") task.cancel();
  else if (isObject(params.inputResponses)) task.supply(params.inputResponses);
  else throw new RpcError(ErrorCode.InvalidParams, "nothing to update with");
  return {};
}
