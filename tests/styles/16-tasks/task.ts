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
    if (this.outcome) return this.outcome;
    if (!this.open.size) return { status: "working" };
    const shown = [...this.open].map(([key, { request }]) => [key, request]);
    return { inputRequests: Object.fromEntries(shown), status: "input_required" };
  }

  /** Never rejects: nobody waits for it. */
  async run(work: Work): Promise<void> {
    let result: ToolResult;
    try {
      result = await work({
        ...this.origin,
        notify() {},
        ask: (method, params) => this.ask({ params, method }),
        signal: this.stopper.signal,
      });
    } catch (error) {
      if (error instanceof RpcError) {
        const { data, message, code } = error;
        return this.end({ error: { data, message, code }, status: "failed" });
      }
      result = toolError(error instanceof Error ? error.message : `${error}`);
    }
    this.end({ result: { ...result, resultType: "complete" }, status: "completed" });
  }

  private async ask(request: InputRequest): Promise<JsonObject> {
    requireSupport(this.origin, request);
    this.stopper.signal.throwIfAborted();
    this.touch();
    return new Promise((resolve, reject) => {
      this.open.set(String(this.asked++), { reject, resolve, request });
    });
  }

  supply(responses: JsonObject): void {
    const met = [...this.open].filter(([key]) => key in responses);
    if (met.some(([key, { request }]) => !fits(request, responses[key]))) {
      throw new RpcError(ErrorCode.InvalidParams, "does not fit");
    }
    for (const [key, { resolve }] of met) {
      this.open.delete(key);
      resolve(responses[key] as JsonObject);
    }
    this.touch();
  }

  cancel(): void {
    if (this.outcome) return;
    this.end({ status: "cancelled" });
    this.stopper.abort();
    for (const { reject } of this.open.values()) reject(this.stopper.signal.reason);
    this.open.clear();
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
