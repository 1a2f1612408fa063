import { ErrorCode, RpcError } from "../01-json-rpc/messages.ts";
import type { Context } from "../02-server/seams.ts";
import { systemClock } from "../04-stdio/clock.ts";
import { callerOf } from "../15-round-trips/rounds.ts";
import type { Work } from "./extension.ts";
import { LONGEST_TIMER_MS } from "./pause.ts";
import { Task, type TaskTiming } from "./task.ts";

export interface TaskOptions extends Partial<TaskTiming> {
  /** How many tasks may exist at once. A finished one counts until it expires. */
  limit?: number;
}

/** The tasks of one server instance. Over HTTP, `Mcp-Name` lets a proxy find that instance. */
export class TaskStore {
  private readonly tasks = new Map<string, Task>();
  private readonly timing: TaskTiming;
  private readonly limit: number;

  constructor(options: TaskOptions = {}) {
    const { clock = systemClock, ttlMs = 3_600_000, pollIntervalMs = 500 } = options;
    for (const [name, ms] of Object.entries({ ttlMs, pollIntervalMs })) {
      if (Number.isInteger(ms) && ms > 0 && ms <= LONGEST_TIMER_MS) continue;
      throw new RangeError(`${name} is a whole number from 1 to ${LONGEST_TIMER_MS}, not ${ms}`);
    }
    this.timing = { clock, ttlMs, pollIntervalMs };
    this.limit = options.limit ?? 10_000;
  }

  start(work: Work, context: Context): Task {
    // TODO 2: Return a new Task in `this.tasks`, whose work runs in the background.
    // It expires (`this.expire`) after the `ttlMs` in `this.timing`. If `this.limit` tasks exist
    // already, nothing starts, and the call gets an RpcError with InternalError.
    throw new Error("TODO 2");
  }

  find(taskId: unknown, context: Context): Task {
    // TODO 3: Return the caller's task with this id, or throw InvalidParams.
    // A task has an `owner`, and `callerOf` says who is asking. Nobody else may learn from the
    // error that the task exists.
    throw new Error("TODO 3");
  }

  private expire(task: Task): void {
    // TODO 6: Forget the task, finished or not, and stop its work.
    // Nobody could fetch the result any more.
    throw new Error("TODO 6");
  }
}
