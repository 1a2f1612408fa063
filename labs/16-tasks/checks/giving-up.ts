import {
  brief,
  type Check,
  ELICIT,
  hasSent,
  requestsOf,
  someElicitation,
  someError,
  someSampling,
} from "../../../grader/author.ts";
import { newClient } from "./follower.ts";

export const givingUp: Check[] = [
  {
    id: "abort-cancels",
    title: "A caller who gives up cancels the task, and waits for nothing",
    category: "lifecycle",
    points: 3,
    about: "9",
    rule: brief("An abort sends `tasks/cancel`, ends the call at once, and stops the polling."),
    nudge: "The signal has fired. What happens to a request that carries it?",
    outline:
      "Pass `this.signal` to `pause`, to `answerAll`, and to tasks/get and tasks/update. In `abandon`, send `tasks/cancel` with no options and no await, add a `catch` that ignores its failure, and throw `reason`.",
    async run(t) {
      const { wire, task, advance } = await newClient(t, { reacts: "hangs" });
      wire.never({ method: "notifications/cancelled" }, "Only tasks/cancel can cancel a task.");
      const question = { status: "input_required", inputRequests: requestsOf(someElicitation(t)) };
      for (const when of ["between polls", "during a poll", "while a form is open"]) {
        const slow = await task();
        await slow.polled(when === "while a form is open" ? question : { status: "working" });
        await advance(when === "during a poll" ? slow.pollIntervalMs : 100);
        await slow.abort();
        t.about = when === "while a form is open" ? "8" : "7 poll";
        const error = await slow.failure(`A call that is aborted ${when}`);
        t.about = "9";
        t.match(
          error,
          { message: "The caller gave up" },
          "The call's error, which is the signal's reason,",
        );
        wire.refuse(await slow.about("tasks/cancel"), -32602, "tasks/cancel came too late");
        await t.settle();
      }
      await advance(60_000);
      await hasSent(t, wire, 4, "tasks/get", "With all three calls aborted");
      await hasSent(t, wire, 3, "tasks/cancel", "With all three calls aborted");

      const knows = [someElicitation(t)];
      const updating = await (await newClient(t, { knows })).task();
      await updating.polled({ status: "input_required", inputRequests: requestsOf(...knows) });
      await updating.about("tasks/update");
      await updating.abort();
      t.about = "8";
      await updating.failure("A call that is aborted during tasks/update");
      await updating.about("tasks/cancel");
    },
  },
  {
    id: "refusal-cancels",
    title: "A refused question, poll or update cancels the task",
    category: "permission-gating",
    points: 2,
    about: "9",
    rule: brief(
      "If polling or answering fails, the client cancels the task and throws that failure.",
    ),
    nudge: "The work would wait for that answer until the task expires.",
    outline: "Let the handler's exception reach `abandon`, which throws the same `reason`.",
    async run(t) {
      const refuses = { code: -1, message: t.random.text() };
      const slow = await (await newClient(t, { reacts: { refuses } })).task();
      await slow.polled({ status: "input_required", inputRequests: requestsOf(someSampling(t)) });
      const { code, message } = await slow.failure("A call whose sampling the user refuses");
      t.match({ code, message }, refuses, "The call's error");
      await slow.about("tasks/cancel");

      const question = someElicitation(t);
      const { wire, task, advance } = await newClient(t, { knows: [question], offers: [ELICIT] });
      const unoffered = await task();
      await unoffered.polled({
        status: "input_required",
        inputRequests: requestsOf(someSampling(t)),
      });
      await unoffered.failure("A call whose task asks what the client does not offer");
      await unoffered.about("tasks/cancel");

      for (const [method, about] of [
        ["tasks/get", "7 poll"],
        ["tasks/update", "8"],
      ] as const) {
        t.about = about;
        const [call, error] = [await task(), someError(t)];
        if (method === "tasks/get") await advance(call.pollIntervalMs);
        else await call.polled({ status: "input_required", inputRequests: requestsOf(question) });
        wire.refuse(await call.about(method), error.code, error.message, error.data);
        t.match(await call.failure(`A call whose ${method} is refused`), error, "The call's error");
        await call.about("tasks/cancel");
      }
    },
  },
];
