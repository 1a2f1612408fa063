import {
  type AnsweringOptions,
  answeringClient,
  brief,
  type Check,
  exactly,
  hasSent,
  paramsSent,
  passTime,
  requestsOf,
  responsesTo,
  someElicitation,
  someError,
  someSampling,
  someToolResult,
  type Tester,
} from "../../../grader/author.ts";
import { extension, FOLLOWS_TASKS } from "./fixtures.ts";
import type * as Harness from "./harness.ts";

const ACK = { resultType: "complete" };

async function newClient(t: Tester, options: AnsweringOptions = {}) {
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
        await call.returns(result);
      },
    };
  }

  return { ...client, advance, task };
}

export const following: Check[] = [
  {
    id: "polls-to-the-result",
    title: "The caller gets the result, whether or not there was a task",
    category: "primitives",
    points: 4,
    about: "7 resultOf",
    rule: extension("capability-negotiation", "A client is ready for both kinds of answer."),
    hints: {
      nudge: "A task may be complete when it is created, but only tasks/get has its result.",
      outline: "Poll until the status is final, and return the task's `result`.",
    },
    async run(t) {
      const { wire, start, task, advance } = await newClient(t, { bare: true });
      const plain = await start();
      const result = { resultType: "complete", ...someToolResult(t), taskId: t.random.name() };
      wire.reply(plain.sent, result);
      await plain.returns(result);

      const slow = await task();
      await slow.polled({ status: "working" });
      await slow.completes();
      await (await task("tools/call", { status: "completed" })).completes();
      await advance(60_000);
      await hasSent(t, wire, 3, "tasks/get", "With both tasks over");
    },
  },
  {
    id: "honours-the-interval",
    title: "Polls come as often as the server last asked, and no more often",
    category: "lifecycle",
    points: 3,
    about: "7 poll",
    rule: brief("Before each poll, the client waits for the latest `pollIntervalMs` it has seen."),
    hints: {
      nudge: "A server under load may raise the interval in any answer, or leave it out.",
      outline: "After each poll: `pollIntervalMs = task.pollIntervalMs ?? pollIntervalMs`.",
    },
    async run(t) {
      const { wire, task, advance } = await newClient(t);
      const slow = await task();
      const longer = slow.pollIntervalMs * 3;
      await advance(slow.pollIntervalMs - 100);
      await hasSent(t, wire, 0, "tasks/get", "Before the first interval is over");
      await slow.polled({ status: "working", pollIntervalMs: longer }, 100);
      await advance(longer - 100);
      await hasSent(t, wire, 1, "tasks/get", "Before the longer interval is over");
      await slow.polled({ status: "working", pollIntervalMs: undefined }, 100);
      await advance(longer - 100);
      await hasSent(t, wire, 2, "tasks/get", "With no new interval named");
      await slow.completes(100);
    },
  },
  {
    id: "ends-like-a-call",
    title: "A failed or cancelled task throws, and a tool's failure does not",
    category: "error-codes",
    points: 3,
    about: "7 resultOf",
    rule: brief("`failed` throws its error as an RpcError, `cancelled` throws, `isError` returns."),
    hints: {
      nudge: "The caller should not be able to tell that there was a task.",
      outline: "In `resultOf`, throw `new RpcError(code, message, data)` for a failed task.",
    },
    async run(t) {
      const { task } = await newClient(t);
      const soft = await task();
      const result = { resultType: "complete", ...someToolResult(t), isError: true };
      await soft.polled({ status: "completed", result });
      await soft.returns(result);

      const failed = await task();
      const error = { ...someError(t), data: [1] };
      await failed.polled({ status: "failed", error });
      const { code, message, data } = await failed.failure("A call whose task has failed");
      t.match({ code, message, data }, error, "The call's error");

      const cancelled = await task();
      await cancelled.polled({ status: "cancelled" });
      await cancelled.failure("A call whose task someone has cancelled");
    },
  },
  {
    id: "tools-only",
    title: "A task in answer to any other method is an error",
    category: "wire-fidelity",
    points: 1,
    about: "7 followingTasks",
    rule: extension("capability-negotiation", "A task for an unsupported request is invalid."),
    hints: {
      nudge: "So far the extension covers a single method.",
      outline: 'In `followingTasks`, throw unless the method is "tools/call".',
    },
    async run(t) {
      const { task } = await newClient(t);
      await (await task()).completes();
      await (await task("prompts/get")).failure("A prompts/get that is answered with a task");
    },
  },
  {
    id: "supplies-input",
    title: "A task's questions go to the handlers, and the answers into tasks/update",
    category: "primitives",
    points: 3,
    about: "8",
    rule: extension("task-update-requests", "A client answers with tasks/update, and polls on."),
    hints: {
      nudge: "This is no retry: the call was answered long ago, and must not run again.",
      outline:
        "Send `tasks/update` with the `taskId`, and `answerAll`'s result as `inputResponses`.",
    },
    async run(t) {
      const knows = [someElicitation(t), someSampling(t)];
      const { wire, task } = await newClient(t, { knows });
      const slow = await task();
      await slow.polled({ status: "input_required", inputRequests: requestsOf(...knows) });
      const update = await slow.about("tasks/update");
      t.match(update.params, { inputResponses: exactly(responsesTo(...knows)) }, "The update");
      wire.reply(update, ACK);
      await slow.completes();
      await hasSent(t, wire, 1, "tools/call", "For one call");
    },
  },
  {
    id: "asks-once",
    title: "A question that shows in several polls is asked once",
    category: "lifecycle",
    points: 3,
    about: "8",
    rule: brief("Each key of a task is put to the user once, and answered once."),
    hints: {
      nudge: "A poll is a snapshot, and the server may lag behind your update.",
      outline: "Filter the requests by `this.answered`, and add the new keys to it.",
    },
    async run(t) {
      const [first, second] = [someElicitation(t), someElicitation(t)];
      const { wire, task, asked } = await newClient(t, { knows: [first, second] });
      wire.on("tasks/update", () => ACK);
      const slow = await task();
      for (const open of [[first], [first], [first, second], [second]]) {
        await slow.polled({ status: "input_required", inputRequests: requestsOf(...open) });
      }
      await slow.completes();
      t.assert(asked.length === 2, `Two questions were put to the user ${asked.length} times.`);
      await hasSent(t, wire, 2, "tasks/update", "For two questions");
      const [, last] = await paramsSent(t, wire, "tasks/update");
      t.match(last, { inputResponses: exactly(responsesTo(second)) }, "The second update");
    },
  },
  {
    id: "abort-cancels",
    title: "A caller who gives up cancels the task, and waits for nothing",
    category: "lifecycle",
    points: 3,
    about: "9",
    rule: brief("An abort sends `tasks/cancel`, ends the call at once, and stops the polling."),
    hints: {
      nudge: "The signal has fired, so a request that carries it never leaves.",
      outline: "In `abandon`, send `tasks/cancel` with no options and no await, then throw.",
    },
    async run(t) {
      const { wire, task, advance } = await newClient(t, { reacts: "hangs" });
      wire.never({ method: "notifications/cancelled" }, "Only tasks/cancel can cancel a task.");
      const question = { status: "input_required", inputRequests: requestsOf(someElicitation(t)) };
      for (const when of ["between polls", "during a poll", "while a form is open"]) {
        const slow = await task();
        await slow.polled(when === "while a form is open" ? question : { status: "working" });
        await advance(when === "during a poll" ? slow.pollIntervalMs : 100);
        await slow.abort();
        await slow.failure(`A call that is aborted ${when}`);
        wire.refuse(await slow.about("tasks/cancel"), -32602, "No such task");
      }
      await advance(60_000);
      await hasSent(t, wire, 4, "tasks/get", "With all three calls aborted");

      const knows = [someElicitation(t)];
      const updating = await (await newClient(t, { knows })).task();
      await updating.polled({ status: "input_required", inputRequests: requestsOf(...knows) });
      await updating.about("tasks/update");
      await updating.abort();
      await updating.failure("A call that is aborted during tasks/update");
      await updating.about("tasks/cancel");
    },
  },
  {
    id: "refusal-cancels",
    title: "A question that the host refuses cancels the task",
    category: "permission-gating",
    points: 2,
    about: "9",
    rule: brief("If answering fails, the client cancels the task and throws that failure."),
    hints: {
      nudge: "The work would wait for that answer until the task expires.",
      outline: "Let the handler's exception reach `abandon`, which throws the same `reason`.",
    },
    async run(t) {
      const refuses = { code: -1, message: t.random.text() };
      const slow = await (await newClient(t, { reacts: { refuses } })).task();
      await slow.polled({ status: "input_required", inputRequests: requestsOf(someSampling(t)) });
      const { code, message } = await slow.failure("A call whose sampling the user turns down");
      t.match({ code, message }, refuses, "The call's error");
      await slow.about("tasks/cancel");
    },
  },
];
