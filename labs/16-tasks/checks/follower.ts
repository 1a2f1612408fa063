// The grader's side of the student's client: it plays a server that answers with tasks.

import {
  type AnsweringOptions,
  answeringClient,
  exactly,
  passTime,
  someToolResult,
  type Tester,
} from "../../../grader/author.ts";
import { FOLLOWS_TASKS } from "./fixtures.ts";
import type * as Harness from "./harness.ts";

export const ACK = { resultType: "complete" };

export async function newClient(t: Tester, options: AnsweringOptions = {}) {
  const create = t.harness<typeof Harness>().createClient;
  const client = await answeringClient(t, create, { capabilities: FOLLOWS_TASKS, ...options });
  const { wire, remote } = client;
  const advance = (ms: number) => passTime(t, remote, ms);

  /** A request that is answered with a task. */
  async function task(method?: string, fields: object = {}) {
    const call = await client.start(method);
    const [taskId, createdAt] = [t.random.name(), "2026-01-01T00:00:00Z"];
    const pollIntervalMs = t.random.int(2, 9) * 1000;
    const summary = { taskId, createdAt, lastUpdatedAt: createdAt, ttlMs: null, pollIntervalMs };
    wire.reply(call.sent, { resultType: "task", status: "working", ...summary, ...fields });
    const about = (name: string) =>
      wire.next({ method: name, params: { taskId } }, `your client to send ${name} for ${taskId}`);
    return {
      ...call,
      pollIntervalMs,
      about,
      /** Lets time pass, and answers the poll that is then due. */
      async polled(state: object, after = pollIntervalMs) {
        await advance(after);
        wire.reply(await about("tasks/get"), { resultType: "complete", ...summary, ...state });
      },
      async completes(after?: number) {
        const result = { resultType: "complete", ...someToolResult(t) };
        await this.polled({ status: "completed", result }, after);
        await call.returns(exactly(result));
      },
    };
  }

  return { ...client, advance, task };
}
