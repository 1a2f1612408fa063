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
    // TODO 7: Return the result of the request, even if the server answers with a task.
    // A result with the `resultType` "task" is a summary, which a Follower can follow. Only
    // `tools/call` may be answered in that way: for any other method, throw. Other results stay as
    // they are.
    throw new Error("TODO 7");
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
    // TODO 7: Poll with `tasks/get` until the task has ended, and return that last result.
    // Before each poll, `pause` for the `pollIntervalMs` that the server named most recently.
    // `this.signal` ends every wait. `this.answer` handles the questions of an `input_required`
    // task.
    throw new Error("TODO 7");
  }

  private async answer(taskId: string, requests: InputRequests): Promise<void> {
    // TODO 8: Send the answers to the new questions in one `tasks/update`.
    // A server may still show a question that you have answered. No key is asked or answered twice
    // (`this.answered`), and with no new question nothing is sent. `this.signal` ends every wait.
    // Lab 15's `answerAll` runs the handlers.
    throw new Error("TODO 8");
  }

  private abandon(taskId: string, reason: unknown): never {
    // TODO 9: Cancel the task, and fail the call with `reason`.
    // The caller gave up, or polling or answering failed, so nobody will fetch the result. The
    // server must get `tasks/cancel` in each of these cases. The caller does not wait for the
    // server's answer, and never sees its failure.
    throw new Error("TODO 9");
  }
}

function resultOf(task: TaskState): JsonObject {
  // TODO 7: Return or throw what a plain call would have.
  // A completed task has a `result`. The `error` of a failed one is thrown as an RpcError. Any
  // other ending is an Error.
  throw new Error("TODO 7");
}
