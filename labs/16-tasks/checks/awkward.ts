import {
  awkwardNames,
  awkwardToolResults,
  brief,
  checkGroup,
  everyOrder,
  exactly,
  INHERITED_NAMES,
  nearMisses,
  requestsOf,
  responsesTo,
  someElicitation,
  type Tester,
} from "../../../grader/author.ts";
import { INVALID_PARAMS, running, type Task } from "./fixtures.ts";
import { ACK, newClient } from "./follower.ts";
import { asked, update } from "./input.ts";

export const awkward = checkGroup({ category: "primitives", points: 1, awkward: true }, [
  {
    id: "awkward-tasks",
    title: "A task keeps any result, is found by its exact id, and takes steps in any order",
    about: "2 run",
    rule: brief("A task has its work's whole result, and shows just its own open questions."),
    nudge: "A result may be empty or have more fields. Tasks share neither questions nor keys.",
    outline: "Spread the result. Look ids up as they are, and keep a task's data in that Task.",
    async run(t) {
      const { server, wire, task } = await running(t);
      await task.is({ status: "working" });
      await t.eachAwkward(awkwardToolResults(t), async (returns) => {
        const task = await server.task(wire);
        await task.work.finish({ returns });
        await task.is({ status: "completed", result: { ...returns, resultType: "complete" } });
      });

      t.about = "3 find";
      const ids = [
        ...nearMisses(task.taskId),
        ...INHERITED_NAMES,
        { what: "an empty id", value: "" },
      ];
      await t.eachAwkward(ids, (taskId) => wire.error("tasks/get", { taskId }, INVALID_PARAMS));

      t.about = "4 supply";
      const bystander = await asked(t, task, someElicitation(t));
      await everyOrder(t, async () => questionSteps(t, await server.task(wire)));
      await task.is({ inputRequests: exactly(bystander.shown) });
    },
  },
  {
    id: "awkward-keys",
    title: "The client answers a task's question under any key",
    about: "8",
    rule: brief("Each key of a task is answered once, whatever its name."),
    nudge: "The server chooses the keys. A plain object seems to have some already.",
    outline: "Keep the keys in `this.answered`, and build objects with `Object.fromEntries`.",
    async run(t) {
      const question = someElicitation(t);
      const { wire, task } = await newClient(t, { knows: [question] });
      const slow = await task();
      async function answers(key: string): Promise<void> {
        const keyed = { ...question, key };
        await slow.polled({ status: "input_required", inputRequests: requestsOf(keyed) });
        const update = await slow.about("tasks/update");
        t.match(update.params, { inputResponses: exactly(responsesTo(keyed)) }, "The update");
        wire.reply(update, ACK);
      }
      await answers(question.key);
      await t.eachAwkward([...awkwardNames(t), { what: "an empty key", value: "" }], answers);
    },
  },
]);

/** Steps on a task's questions. After each, a poll has to show just those that are open. */
function questionSteps(t: Tester, task: Task) {
  const open: Awaited<ReturnType<typeof asked>>[] = [];
  const closed: typeof open = [];
  function poll() {
    if (open.length === 0) return task.is({ status: "working" });
    const shown = Object.fromEntries(open.flatMap((each) => Object.entries(each.shown)));
    return task.is({ status: "input_required", inputRequests: exactly(shown) });
  }
  async function ask() {
    const question = await asked(t, task, someElicitation(t));
    const isNew = [...open, ...closed].every(({ key }) => key !== question.key);
    t.assert(isNew, `The key ${question.key} has been used before.`);
    open.push(question);
  }
  async function answer(at: number) {
    if (open.length === 0) await ask();
    for (const question of open.splice(at, 1)) {
      await update(task, question.response);
      await question.reachesTheWork();
      closed.push(question);
    }
    await poll();
  }
  return {
    "ask two questions": () => ask().then(ask),
    "answer the oldest": () => answer(0),
    "answer the newest": () => answer(-1),
  };
}
