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

/** A question that the work has asked, and the way to wake the work up again. */
interface OpenQuestion {
  request: InputRequest;
  resolve(response: JsonObject): void;
  reject(reason: unknown): void;
}

/** One piece of work that outlives the request that started it. */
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
    // #region TODO 2: The outcome, if there is one. Else the task is `working`.
    // From TODO 4 on: while `this.open` has questions, it is `input_required`, and shows them all.
    if (this.outcome) return this.outcome;
    if (this.open.size === 0) return { status: "working" };
    const requests = [...this.open].map(([key, { request }]) => [key, request]);
    return { status: "input_required", inputRequests: Object.fromEntries(requests) };
    // #endregion
  }

  /** Never rejects: nobody waits for it. */
  async run(work: Work): Promise<void> {
    // #region TODO 2: Run the work, and `this.end` with what a plain call would have answered.
    // Give it `this.origin`, but with the signal of `this.stopper`, with `this.ask`, and with a
    // `notify` that sends nothing: the request is over, and a task has no progress or logs.
    // A result is `completed`, even with `isError`, and gets `resultType: "complete"`. So does the
    // `toolError` for an exception, as in lab 02. Only an RpcError makes the task `failed`.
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
    // #region TODO 4: Put the question into `this.open`, and return the promise of its answer.
    // Its key must be one that this task has never used, even for a question long answered.
    // First call `requireSupport` with `this.origin`. Call `this.touch`: the task has changed.
    // From TODO 5 on: once `this.stopper` has fired, throw its reason.
    this.stopper.signal.throwIfAborted();
    requireSupport(this.origin, request);
    return new Promise((resolve, reject) => {
      this.open.set(`input-${++this.asked}`, { request, resolve, reject });
      this.touch();
    });
    // #endregion
  }

  supply(responses: JsonObject): void {
    // #region TODO 4: Close each open question that has a response, and hand that to the work.
    // Call `this.touch`. The other questions stay open, and keys that are not open are ignored.
    // If a response to an open question does not pass `fits`, throw InvalidParams and change
    // nothing. Silence would be worse: the client answers each key once, and would wait for ever.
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
    // #region TODO 5: End as `cancelled`, fire `this.stopper`, and reject the open questions, so
    // that work which waits for an answer can clean up. A task that has ended stays as it is.
    if (this.outcome) return;
    this.end({ status: "cancelled" });
    this.stopper.abort(new Error("The task was cancelled"));
    for (const { reject } of this.open.values()) reject(this.stopper.signal.reason);
    // #endregion
  }

  /** The first outcome stands: work that is cancelled may still finish, or fail, later. */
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
