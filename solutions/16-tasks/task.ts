import { randomUUID } from "node:crypto";
import { ErrorCode, type JsonObject, RpcError } from "../01-json-rpc/messages.ts";
import type { ToolResult } from "../02-server/protocol.ts";
import type { Context } from "../02-server/seams.ts";
import { toolError } from "../02-server/tools.ts";
import type { Clock } from "../04-stdio/clock.ts";
import { fits } from "../15-round-trips/answer-shapes.ts";
import { callerOf, type InputRequest } from "../15-round-trips/rounds.ts";
import { requireSupport } from "../15-round-trips/support.ts";
import type { Outcome, TaskState, TaskSummary, Work } from "./extension.ts";

export interface TaskTiming {
  clock: Clock;
  ttlMs: number;
  pollIntervalMs: number;
}

/** A question that the work has asked, and the functions that let the work continue. */
interface OpenQuestion {
  request: InputRequest;
  resolve(response: JsonObject): void;
  reject(reason: unknown): void;
}

/** One piece of work that continues after its request has ended. */
export class Task {
  /** Random, since with no login the id is all that a stranger would need. */
  readonly id = randomUUID();
  readonly owner?: string;
  private readonly origin: Context;
  private readonly timing: TaskTiming;
  private readonly stopper = new AbortController();
  private readonly createdAt: string;
  private lastUpdatedAt: string;
  private readonly open = new Map<string, OpenQuestion>();
  /** How many questions the task has asked in its life. */
  private asked = 0;
  private outcome?: Outcome;

  constructor(origin: Context, timing: TaskTiming) {
    this.owner = callerOf(origin);
    this.origin = origin;
    this.timing = timing;
    this.createdAt = this.lastUpdatedAt = this.timestamp();
  }

  summary(): TaskSummary {
    const { id: taskId, createdAt, lastUpdatedAt } = this;
    const { ttlMs, pollIntervalMs } = this.timing;
    return { taskId, status: this.state().status, createdAt, lastUpdatedAt, ttlMs, pollIntervalMs };
  }

  state(): TaskState {
    // #region TODO 2: Return the task's state: `working` until it has an outcome, and then that.
    // From TODO 4 on: an unfinished task with questions in `this.open` is `input_required`, and
    // shows them all.
    if (this.outcome) return this.outcome;
    if (this.open.size === 0) return { status: "working" };
    const requests = [...this.open].map(([key, { request }]) => [key, request]);
    return { status: "input_required", inputRequests: Object.fromEntries(requests) };
    // #endregion
  }

  /** Never rejects: nobody waits for it. */
  async run(work: Work): Promise<void> {
    // #region TODO 2: Run the work, and end the task with what a plain call would have answered.
    // The work's context is like `this.origin`, but that request is over. So its signal is that of
    // `this.stopper`, it asks through `this.ask`, and its `notify` sends nothing.
    // A result is `completed`, and has `resultType: "complete"`. As in lab 02, an exception becomes
    // a tool error (`toolError`), which is a result too. Only an RpcError makes the task `failed`.
    // `this.end` is given.
    const complete = (result: ToolResult) =>
      this.end({ status: "completed", result: { ...result, resultType: "complete" } });
    try {
      const context: Context = {
        ...this.origin,
        signal: this.stopper.signal,
        ask: (method, params) => this.ask({ method, params }),
        notify: () => {},
      };
      complete(await work(context));
    } catch (error) {
      if (error instanceof RpcError) {
        const { code, message, data } = error;
        this.end({ status: "failed", error: { code, message, data } });
      } else {
        complete(toolError(error instanceof Error ? error.message : String(error)));
      }
    }
    // #endregion
  }

  private async ask(request: InputRequest): Promise<JsonObject> {
    // #region TODO 4: Add the question to `this.open`, and return the promise of its answer.
    // No key is used twice in a task's life. Only what the original request declared may be asked
    // (`requireSupport`). A new question is a change of the task (`this.touch`).
    // From TODO 5 on: after a cancellation, it rejects with the reason of `this.stopper`.
    this.stopper.signal.throwIfAborted();
    requireSupport(this.origin, request);
    return new Promise((resolve, reject) => {
      this.open.set(`input-${++this.asked}`, { request, resolve, reject });
      this.touch();
    });
    // #endregion
  }

  supply(responses: JsonObject): void {
    // #region TODO 4: Give the work each response to an open question, and close that question.
    // That is a change of the task too. Other questions stay open, and keys that are not open are
    // ignored. If a response to an open question does not pass `fits`, throw InvalidParams and
    // change nothing. Do not just ignore it: the client answers each key once, and would wait for
    // ever.
    const answered = [...this.open].filter(([key]) => Object.hasOwn(responses, key));
    for (const [key, { request }] of answered) {
      if (fits(request, responses[key])) continue;
      throw new RpcError(ErrorCode.InvalidParams, `The response to ${key} does not answer it`);
    }
    for (const [key, { resolve }] of answered) {
      this.open.delete(key);
      this.touch();
      resolve(responses[key] as JsonObject);
    }
    // #endregion
  }

  cancel(): void {
    // #region TODO 5: End the task as `cancelled`, and stop its work.
    // The work's signal fires, and its open questions reject, so that it can clean up. A task that
    // has already ended stays as it is, and its signal does not fire.
    if (this.outcome) return;
    this.end({ status: "cancelled" });
    this.stopper.abort(new Error("The task was cancelled"));
    for (const { reject } of this.open.values()) reject(this.stopper.signal.reason);
    // #endregion
  }

  /** Only the first outcome counts: work that is cancelled may still finish, or fail, later. */
  private end(outcome: Outcome): void {
    this.touch();
    this.outcome ??= outcome;
  }

  private touch(): void {
    if (!this.outcome) this.lastUpdatedAt = this.timestamp();
  }

  private timestamp(): string {
    return new Date(this.timing.clock.now()).toISOString();
  }
}
