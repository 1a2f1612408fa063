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
  // TODO 1: Decide between a task, a plain call and a refusal.
  // If the client `followsTasks` and there is a `context.startTask`, start one. The result is its
  // summary, flat, with `resultType: "task"`. The refusal is `tasksRequired()`.
  throw new Error("TODO 1");
}

/** A plain call of 2026-07-28 cannot ask. Its client is told what to declare, so that a task can. */
function askingNeedsTask(context: Context): Context {
  const { protocolVersion, capabilities } = context.client;
  if (!MODERN_VERSIONS.includes(protocolVersion) || declaresTasks(capabilities)) return context;
  return { ...context, ask: () => Promise.reject(tasksRequired()) };
}

function followsTasks({ client }: Context): boolean {
  // TODO 1: Whether this request's capabilities declare the extension (`declaresTasks`).
  // The extension exists only in MODERN_VERSIONS. In an older session, ignore what was declared.
  throw new Error("TODO 1");
}

function serveTask(
  store: TaskStore,
  method: string,
  params: JsonObject,
  context: Context,
): JsonObject {
  // TODO 3: Unless the client `followsTasks`, throw `tasksRequired()`. Then `store.find`.
  //  - `tasks/get` gives the task's summary and its state, in one flat object.
  //  - `tasks/update` needs an object `inputResponses` (else InvalidParams) for `task.supply`.
  //  - `tasks/cancel` calls `task.cancel`.
  // The last two answer `{}`: the client learns what came of them from its next `tasks/get`.
  throw new Error("TODO 3");
}
