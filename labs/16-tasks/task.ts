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
    // TODO 2: The outcome, if there is one. Else the task is `working`.
    // From TODO 4 on: while `this.open` has questions, it is `input_required`, and shows them all.
    throw new Error("TODO 2");
  }

  /** Never rejects: nobody waits for it. */
  async run(work: Work): Promise<void> {
    // TODO 2: Run the work, and `this.end` with what a plain call would have answered.
    // Give it `this.origin`, but with the signal of `this.stopper`, with `this.ask`, and with a
    // `notify` that sends nothing: the request is over, and a task has no progress or logs.
    // A result is `completed`, even with `isError`, and gets `resultType: "complete"`. So does the
    // `toolError` for an exception, as in lab 02. Only an RpcError makes the task `failed`.
    throw new Error("TODO 2");
  }

  private async ask(request: InputRequest): Promise<JsonObject> {
    // TODO 4: Put the question into `this.open`, and return the promise of its answer.
    // Its key must be one that this task has never used, even for a question long answered.
    // First call `requireSupport` with `this.origin`. Call `this.touch`: the task has changed.
    // From TODO 5 on: once `this.stopper` has fired, throw its reason.
    throw new Error("TODO 4");
  }

  supply(responses: JsonObject): void {
    // TODO 4: Close each open question that has a response, and hand that to the work.
    // Call `this.touch`. The other questions stay open, and keys that are not open are ignored.
    // If a response to an open question does not pass `fits`, throw InvalidParams and change
    // nothing. Silence would be worse: the client answers each key once, and would wait for ever.
    throw new Error("TODO 4");
  }

  cancel(): void {
    // TODO 5: End as `cancelled`, fire `this.stopper`, and reject the open questions, so
    // that work which waits for an answer can clean up. A task that has ended stays as it is.
    throw new Error("TODO 5");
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
