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
 * Wraps a Link: makes a task look like a slow call.
 * Put it outside `retryingWithInput`, since the last round of a call may be answered with a task.
 * The client's capabilities need `declareTasks` too.
 */
export function followingTasks(link: Link, answers: Answers, clock: Clock = systemClock): Link {
  return wrapLink(link, async (method, params, options) => {
    // #region TODO 7: Return the result of the request, even if the server answers with a task.
    // A result with the `resultType` "task" is a summary, which a Follower can follow. Only
    // `tools/call` may be answered in that way: for any other method, throw. Other results stay as
    // they are.
    const result = await link.request(method, params, options);
    if (result.resultType !== "task") return result;
    if (method !== "tools/call") throw new Error(`${method} may not be answered with a task`);
    return new Follower(link, answers, clock, options?.signal).follow(result as TaskSummary);
    // #endregion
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
    // #region TODO 7: Poll with `tasks/get` until the task has ended, and return that last result.
    // Before each poll, `pause` for the `pollIntervalMs` that the server named most recently.
    // `this.signal` ends every wait. `this.answer` handles the questions of an `input_required`
    // task.
    const { link, clock, signal } = this;
    for (;;) {
      await pause(clock, pollIntervalMs, signal);
      const task = (await link.request("tasks/get", { taskId }, { signal })) as TaskSummary &
        TaskState;
      if (task.status === "input_required") await this.answer(taskId, task.inputRequests);
      else if (task.status !== "working") return task;
      pollIntervalMs = task.pollIntervalMs ?? pollIntervalMs;
    }
    // #endregion
  }

  private async answer(taskId: string, requests: InputRequests): Promise<void> {
    // #region TODO 8: Send the answers to the new questions in one `tasks/update`.
    // A server may still show a question that you have answered. No key is asked or answered twice
    // (`this.answered`), and with no new question nothing is sent. `this.signal` ends every wait.
    // Lab 15's `answerAll` runs the handlers.
    const { link, answers, signal } = this;
    const fresh = Object.entries(requests).filter(([key]) => !this.answered.has(key));
    if (fresh.length === 0) return;
    for (const [key] of fresh) this.answered.add(key);
    const inputResponses = await answerAll(Object.fromEntries(fresh), answers, signal);
    await link.request("tasks/update", { taskId, inputResponses }, { signal });
    // #endregion
  }

  private abandon(taskId: string, reason: unknown): never {
    // #region TODO 9: Cancel the task, and fail the call with `reason`.
    // The caller gave up, or polling or answering failed, so nobody will fetch the result. The
    // server must get `tasks/cancel` in each of these cases. The caller does not wait for the
    // server's answer, and never sees its failure.
    this.link.request("tasks/cancel", { taskId }).catch(() => {});
    throw reason;
    // #endregion
  }
}

function resultOf(task: TaskState): JsonObject {
  // #region TODO 7: Return or throw what a plain call would have.
  // A completed task has a `result`. The `error` of a failed one is thrown as an RpcError. Any
  // other ending is an Error.
  if (task.status === "completed") return task.result;
  if (task.status !== "failed") throw new Error(`The task ended as ${task.status}`);
  throw new RpcError(task.error.code, task.error.message, task.error.data);
  // #endregion
}
