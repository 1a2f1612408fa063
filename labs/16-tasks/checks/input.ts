import {
  brief,
  checkGroup,
  exactly,
  fieldsOf,
  type Question,
  show,
  someElicitation,
  someSampling,
  someToolResult,
  someVisit,
  type Tester,
} from "../../../grader/author.ts";
import {
  atTime,
  EXTENSION,
  extension,
  INVALID_PARAMS,
  keyOf,
  newServer,
  running,
  type Task,
} from "./fixtures.ts";

/** Has the work ask, and finds the question in the next poll. */
export async function asked(t: Tester, task: Task, question: Question) {
  const { answer } = await task.work.ask(question);
  const key = keyOf(t, await task.is({ status: "input_required" }), question);
  return {
    key,
    answer,
    shown: { [key]: question.request },
    response: { [key]: question.answer },
    async reachesTheWork() {
      const got = await t.until(answer, "the work to get its answer");
      t.match(got, question.answer, "What the work's `ask` gave");
    },
  };
}

export const update = (task: Task, inputResponses: object) =>
  task.acknowledges("tasks/update", { inputResponses });

export const input = checkGroup({ points: 2, about: "4 supply" }, [
  {
    id: "asks-and-resumes",
    title: "A question shows in tasks/get until tasks/update answers it",
    category: "primitives",
    points: 4,
    rule: extension("task-update-requests", "A task waits as input_required for tasks/update."),
    nudge: "Nothing is sent when the work asks. The question waits for the next poll.",
    outline:
      "`ask` returns a new Promise, keeps the request, `resolve` and `reject` in `this.open`, and calls `this.touch`. `state` shows those requests as `inputRequests`. For tasks/update, `serveTask` calls `task.supply`, which deletes each answered key, calls `this.touch`, and resolves.",
    async run(t) {
      const { server, task } = await running(t);
      await server.advance(2000);
      const question = await asked(t, task, someElicitation(t));
      const lastUpdatedAt = atTime(server.startTime + 2000);
      await task.is({ status: "input_required", inputRequests: question.shown, lastUpdatedAt });

      await server.advance(3000);
      await update(task, question.response);
      await question.reachesTheWork();
      await task.is({
        status: "working",
        inputRequests: undefined,
        lastUpdatedAt: atTime(server.startTime + 5000),
      });

      for (const action of ["decline", "cancel"]) {
        const refused = await asked(t, task, { ...someElicitation(t), answer: { action } });
        await update(task, refused.response);
        await refused.reachesTheWork();
      }

      t.about = "2 state";
      t.note("the work ends without waiting for the answer to its last question");
      await asked(t, task, someSampling(t));
      const returns = someToolResult(t);
      await task.work.finish({ returns });
      await task.is({ status: "completed", result: returns, inputRequests: undefined });
    },
  },
  {
    id: "partial-update",
    title: "Two open questions can be answered one at a time",
    category: "primitives",
    rule: brief("`inputRequests` has all the open questions, and an update may close only some."),
    nudge: "The task needs input for as long as any question is open.",
    outline: "Delete only the answered keys, and derive the status from `this.open.size`.",
    async run(t) {
      const { server, task } = await running(t);
      const first = await asked(t, task, someElicitation(t));
      await server.advance(1000);
      const second = await asked(t, task, someSampling(t));
      const both = exactly({ ...first.shown, ...second.shown });
      await task.is({ inputRequests: both, lastUpdatedAt: atTime(server.startTime + 1000) });
      await server.advance(1000);
      await update(task, {});
      await update(task, second.response);
      await second.reachesTheWork();
      const inputRequests = { ...first.shown, [second.key]: undefined };
      await task.is({
        status: "input_required",
        inputRequests,
        lastUpdatedAt: atTime(server.startTime + 2000),
      });
      await update(task, first.response);
      await first.reachesTheWork();
    },
  },
  {
    id: "keys-never-return",
    title: "A key is used once, so a repeated update cannot answer a later question",
    category: "security",
    points: 3,
    about: "4 ask",
    rule: extension("task-update-requests", "A key is unique over the whole life of its task."),
    nudge: "The user's approval of the first deletion arrives twice. What does the second copy do?",
    outline: "Make keys from `++this.asked`, and let `supply` skip keys that are not open.",
    async run(t) {
      const { task } = await running(t);
      const question = someElicitation(t);
      const first = await asked(t, task, question);
      await update(task, first.response);
      const second = await asked(t, task, question);
      t.assert(second.key !== first.key, `The key ${first.key} has been used before.`);
      await update(task, { ...first.response, [t.random.name()]: { unheard: "of" } });
      await task.is({ status: "input_required", inputRequests: second.shown });

      t.note("the work asks the same again, while that question is still open");
      await task.work.ask(question);
      const keys = Object.keys(fieldsOf((await task.is({})).inputRequests));
      const isNew = keys.length === 2 && !keys.includes(first.key);
      t.assert(
        isNew,
        `Each of the two open questions needs a new key, but the keys are ${show(keys)}.`,
      );
      t.about = "4 supply";
      await update(task, { unheard: null, [first.key]: {}, ...second.response });
      await second.reachesTheWork();
    },
  },
  {
    id: "unfit-update",
    title: "An update with an invalid answer is refused, and changes nothing",
    category: "error-codes",
    rule: brief(
      "An update gets -32602 if it has no `inputResponses` object, or an invalid response in it.",
    ),
    nudge: "The work trusts its answer to fit the form. And half an update is hard to repeat.",
    outline: "In `supply`, test all the responses with `fits` before you resolve any.",
    async run(t) {
      const { server, wire, task } = await running(t);
      const first = await asked(t, task, someElicitation(t));
      const second = await asked(t, task, someElicitation(t));
      await server.advance(1000);
      const unfit = [{ action: "accept", content: {} }, null, false].flatMap((bad) => [
        { ...first.response, [second.key]: bad },
        { [first.key]: bad, ...second.response },
      ]);
      for (const inputResponses of [undefined, null, [], "yes", ...unfit]) {
        await wire.error("tasks/update", { taskId: task.taskId, inputResponses }, INVALID_PARAMS);
      }
      const lastUpdatedAt = atTime(server.startTime);
      await task.is({ inputRequests: { ...first.shown, ...second.shown }, lastUpdatedAt });
      await update(task, { ...second.response, ...first.response });
      await first.reachesTheWork();
      await second.reachesTheWork();
    },
  },
  {
    id: "asks-only-what-is-declared",
    title: "A task asks only what the request that created it had declared",
    category: "permission-gating",
    about: "4 ask",
    rule: brief("`ask` rejects for an undeclared question, which the client never sees."),
    nudge: "Lab 12's rule about capabilities holds in a task too.",
    outline: "Start `ask` with `requireSupport(this.origin, request)`.",
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client(undefined, { elicitation: {}, ...EXTENSION });
      const task = await server.task(wire);
      const declared = await asked(t, task, someElicitation(t));
      const { answer } = await task.work.ask(someSampling(t));
      const visit = await task.work.ask(someVisit(t));
      const polled = await task.is({ status: "input_required" });
      t.match(
        Object.keys(fieldsOf(polled.inputRequests)),
        exactly([declared.key]),
        "The list of open keys",
      );
      await t.rejection(answer, "Asking for sampling");
      await t.rejection(visit.answer, "Asking for a visit to a URL");
    },
  },
]);
