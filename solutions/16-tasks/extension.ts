// Given: the names and types of the Tasks extension.

import {
  type ErrorResponse,
  isObject,
  type JsonObject,
  type RpcError,
} from "../01-json-rpc/messages.ts";
import type { ToolResult } from "../02-server/protocol.ts";
import type { Awaitable, Context } from "../02-server/seams.ts";
import type { InputRequests } from "../15-round-trips/rounds.ts";
import { capabilityError } from "../15-round-trips/support.ts";

/** The extension's key under `capabilities.extensions`, on both ends. */
export const TASKS = "io.modelcontextprotocol/tasks";

/** A copy of a client's or a server's capabilities that declares the extension too. */
export function declareTasks<Capabilities extends JsonObject>(given: Capabilities): Capabilities {
  const others = isObject(given.extensions) ? given.extensions : {};
  return { ...given, extensions: { ...others, [TASKS]: {} } };
}

export function declaresTasks({ extensions }: JsonObject): boolean {
  return isObject(extensions) && isObject(extensions[TASKS]);
}

/** The refusal for a client that would have had to declare the extension. */
export function tasksRequired(): RpcError {
  return capabilityError(declareTasks({}));
}

// What every message about a task says, and what `context.startTask` returns.
export type { TaskSummary } from "../02-server/later-types.ts";

/** How a task ended. Once it has, nothing about it changes. */
export type Outcome =
  | { status: "completed"; result: JsonObject }
  | { status: "failed"; error: ErrorResponse["error"] }
  | { status: "cancelled" };

/** What `tasks/get` adds to the summary. */
export type TaskState =
  { status: "working" } | { status: "input_required"; inputRequests: InputRequests } | Outcome;

/** The slow part of a tool. Its context has the task's `signal` and `ask`, not the request's. */
export type Work = (context: Context) => Awaitable<ToolResult>;
