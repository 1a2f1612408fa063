import {
  brief,
  checkGroup,
  exactly,
  hasSent,
  paramsSent,
  requestsOf,
  responsesTo,
  someElicitation,
  someError,
  someSampling,
  someToolResult,
} from "../../../grader/author.ts";
import { extension } from "./fixtures.ts";
import { ACK, newClient } from "./follower.ts";

export const following = checkGroup({ points: 3 }, [
  {
    id: "polls-to-the-result",
    title: "The caller gets the result, whether or not there was a task",
    category: "primitives",
    points: 4,
    about: "7 resultOf",
    rule: extension("capability-negotiation", "A client is ready for both kinds of answer."),
    nudge: "A task may be complete when it is created, but only tasks/get has its result.",
    outline:
      "In `followingTasks`, send the request. For a task, return `new Follower(link, answers, clock, options?.signal).follow(result)`. In `poll`, loop: `pause`, send tasks/get with the `taskId`, and return once the status is neither working nor input_required. In `resultOf`, return the task's `result`.",
    async run(t) {
      const { wire, start, task, advance } = await newClient(t, { bare: true });
      const plain = await start();
      const result = { resultType: "complete", ...someToolResult(t), taskId: t.random.name() };
      wire.reply(plain.sent, result);
      await plain.returns(result);
      const [asking, interim] = [await start(), { resultType: "input_required", requestState: "" }];
      wire.reply(asking.sent, interim);
      await asking.returns(interim);

      const slow = await task();
      for (let poll = 0; poll < 12; poll++) await slow.polled({ status: "working" });
      await slow.completes();
      await (await task("tools/call", { status: "completed" })).completes();
      await advance(60_000);
      await hasSent(t, wire, 14, "tasks/get", "With both tasks over");
      await hasSent(t, wire, 0, "tasks/cancel", "With both tasks completed");
    },
  },
  {
    id: "honours-the-interval",
    title: "Polls come as often as the server last asked, and no more often",
    category: "lifecycle",
    about: "7 poll",
    rule: brief("Before each poll, the client waits for the latest `pollIntervalMs` it has seen."),
    nudge: "A server under load may raise the interval in any answer, or leave it out.",
    outline: "After each poll: `pollIntervalMs = task.pollIntervalMs ?? pollIntervalMs`.",
    async run(t) {
      const { wire, task, advance } = await newClient(t);
      const slow = await task();
      const longer = slow.pollIntervalMs * 3;
      await advance(slow.pollIntervalMs - 1);
      await hasSent(t, wire, 0, "tasks/get", "Before the first interval is over");
      await slow.polled({ status: "working", pollIntervalMs: longer }, 1);
      await advance(longer - 1);
      await hasSent(t, wire, 1, "tasks/get", "Before the longer interval is over");
      await slow.polled({ status: "working", pollIntervalMs: undefined }, 1);
      await advance(longer - 1);
      await hasSent(t, wire, 2, "tasks/get", "With no new interval named");
      await slow.polled({ status: "working", pollIntervalMs: 50 }, 1);
      await slow.polled({ status: "working", pollIntervalMs: 0 }, 50);
      await advance(999);
      await hasSent(t, wire, 4, "tasks/get", "With an interval of 0, which `pause` makes a second");
      await slow.completes(1);
    },
  },
  {
    id: "ends-like-a-call",
    title: "A failed or cancelled task throws, and a tool's failure does not",
    category: "error-codes",
    about: "7 resultOf",
    rule: brief("`failed` throws its error as an RpcError, `cancelled` throws, `isError` returns."),
    nudge: "The caller should not be able to tell that there was a task.",
    outline: "In `resultOf`, throw `new RpcError(code, message, data)` for a failed task.",
    async run(t) {
      const { wire, task } = await newClient(t);
      const soft = await task();
      const result = { resultType: "complete", ...someToolResult(t), isError: true };
      await soft.polled({ status: "completed", result });
      await soft.returns(result);

      for (const data of [[1], 0, undefined]) {
        const [failed, error] = [await task(), { ...someError(t), data }];
        await failed.polled({ status: "failed", error });
        const thrown = await failed.failure("A call whose task has failed");
        t.match(thrown, { ...error, name: "RpcError" }, "The call's error");
      }

      const cancelled = await task();
      await cancelled.polled({ status: "cancelled" });
      await cancelled.failure("A call whose task someone has cancelled");
      await hasSent(t, wire, 0, "tasks/cancel", "For tasks that had ended already");
    },
  },
  {
    id: "tools-only",
    title: "A task in answer to any other method is an error",
    category: "wire-fidelity",
    points: 1,
    about: "7 followingTasks",
    rule: extension("capability-negotiation", "A task for an unsupported request is invalid."),
    nudge: "So far the extension covers a single method.",
    outline: 'In `followingTasks`, throw unless the method is "tools/call".',
    async run(t) {
      const { wire, start, task, hasOptions } = await newClient(t);
      const call = await task();
      hasOptions(call.sent);
      await call.completes();
      for (const method of ["prompts/get", "tools/list", "com.example/other"]) {
        const [plain, result] = [await start(method), { text: t.random.text() }];
        hasOptions(plain.sent);
        wire.reply(plain.sent, result);
        await plain.returns(result);
        await (await task(method)).failure(`A ${method} that is answered with a task`);
      }
    },
  },
  {
    id: "supplies-input",
    title: "A task's questions go to the handlers, and the answers into tasks/update",
    category: "primitives",
    about: "8",
    rule: extension("task-update-requests", "A client answers with tasks/update, and polls on."),
    nudge: "This is not a retry: the call has been answered, and must not run again.",
    outline:
      "In `poll`, await `this.answer` with the task's `inputRequests`. There, send `tasks/update` with the `taskId`, and the result of `answerAll` as `inputResponses`.",
    async run(t) {
      const knows = [someElicitation(t), someSampling(t)];
      const { wire, task, advance } = await newClient(t, { knows });
      const slow = await task();
      const [inputRequests, pollIntervalMs] = [requestsOf(...knows), 3 * slow.pollIntervalMs];
      await slow.polled({ status: "input_required", inputRequests, pollIntervalMs });
      const update = await slow.about("tasks/update");
      t.match(update.params, { inputResponses: exactly(responsesTo(...knows)) }, "The update");
      wire.reply(update, ACK);
      t.about = "7 poll";
      await advance(pollIntervalMs - 1);
      await hasSent(
        t,
        wire,
        1,
        "tasks/get",
        "Before the interval that came with the questions is over",
      );
      await slow.completes(1);
      await hasSent(t, wire, 1, "tools/call", "For one call");
    },
  },
  {
    id: "asks-once",
    title: "A question that shows in several polls is asked once",
    category: "lifecycle",
    about: "8",
    rule: brief("Each key of a task is shown to the user once, and answered once."),
    nudge: "The server may still show a question after your update. How do you recognise it?",
    outline:
      "Filter the requests by `this.answered`, and add the new keys to it. If no request is left, send nothing.",
    async run(t) {
      const [first, second] = [someElicitation(t), someElicitation(t)];
      const { wire, task, asked } = await newClient(t, { knows: [first, second] });
      wire.on("tasks/update", () => ACK);
      const slow = await task();
      for (const open of [[first], [first], [second], [first, second], [], [first, second]]) {
        const inputRequests = requestsOf(...open);
        await slow.polled(
          open.length > 0 ? { status: "input_required", inputRequests } : { status: "working" },
        );
      }
      await slow.completes();
      t.assert(asked.length === 2, `Two questions were shown to the user ${asked.length} times.`);
      await hasSent(t, wire, 2, "tasks/update", "For two questions");

      t.note("another task uses the same key, and then asks the same under a new key");
      const [next, again] = [await task(), { ...first, key: first.key.toUpperCase() }];
      for (const open of [[first], [first, again]]) {
        await next.polled({ status: "input_required", inputRequests: requestsOf(...open) });
      }
      const updates = [first, second, first, again].map((question) => ({
        inputResponses: exactly(responsesTo(question)),
      }));
      t.match(await paramsSent(t, wire, "tasks/update"), updates, "The list of updates");
    },
  },
]);
