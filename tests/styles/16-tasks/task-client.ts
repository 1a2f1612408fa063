import type { JsonObject } from "../01-json-rpc/messages.ts";
import { RpcError } from "../01-json-rpc/messages.ts";
import type { Link } from "../03-client/links.ts";
import type { Answers } from "../03-client/peer.ts";
import { type Clock, systemClock } from "../04-stdio/clock.ts";
import { wrapLink } from "../11-long-calls/wrap-link.ts";
import { answerAll } from "../15-round-trips/round-trip-client.ts";
import type { InputRequests } from "../15-round-trips/rounds.ts";
import type { TaskState, TaskSummary } from "./extension.ts";
import { pause } from "./pause.ts";

/**
 * Makes a task look like a slow call. Put it outside `retryingWithInput`, since the last round of
 * a call may be answered with a task. The client's capabilities need `declareTasks` too.
 */
export function followingTasks(link: Link, answers: Answers, clock: Clock = systemClock): Link {
  return wrapLink(link, async (method, params, options) => {
    const first = await link.request(method, params, options);
    if (first.resultType !== "task") return first;
    if (method !== "tools/call") throw new TypeError("only tools make tasks");
    return new Follower(link, answers, clock, options?.signal).follow(first as TaskSummary);
  });
}

/** Follows one task. All it needs is the summary, so it can pick a task up after a restart. */
export class Follower {
  private readonly link: Link;
  private readonly answers: Answers;
  private readonly clock: Clock;
  private readonly signal?: AbortSignal;
  /** The keys of the questions that have had their answer. */
  private readonly answered = new Set<string>();

  constructor(link: Link, answers: Answers, clock: Clock, signal?: AbortSignal) {
    this.link = link;
    this.answers = answers;
    this.clock = clock;
    this.signal = signal;
  }

  async follow(created: TaskSummary): Promise<JsonObject> {
    const { taskId } = created;
    const task = await this.poll(created).catch((error) => this.abandon(taskId, error));
    return resultOf(task);
  }

  private async poll({ taskId, pollIntervalMs }: TaskSummary): Promise<TaskState> {
    const { signal } = this;
    let wait: unknown = pollIntervalMs;
    while (true) {
      await pause(this.clock, wait, signal);
      const seen = await this.link.request("tasks/get", { taskId }, { signal });
      wait = seen.pollIntervalMs ?? wait;
      const task = seen as TaskState;
      if (["completed", "failed", "cancelled"].includes(task.status)) return task;
      if (task.status === "input_required") await this.answer(taskId, task.inputRequests);
    }
  }

  private async answer(taskId: string, requests: InputRequests): Promise<void> {
    const fresh = Object.entries(requests).filter(([key]) => !this.answered.has(key));
    if (!fresh.length) return;
    for (const [key] of fresh) this.answered.add(key);
    const inputResponses = await answerAll(Object.fromEntries(fresh), this.answers, this.signal);
    await this.link.request("tasks/update", { inputResponses, taskId }, { signal: this.signal });
  }

  private abandon(taskId: string, reason: unknown): never {
    this.link.request("tasks/cancel", { taskId }).catch(() => undefined);
    throw reason;
  }
}

function resultOf(task: TaskState): JsonObject {
  switch (task.status) {
    case "completed":
      return task.result;
    case "failed":
      throw new RpcError(task.error.code, task.error.message, task.error.data);
    default:
      throw new Error("no result came of it");
  }
}
