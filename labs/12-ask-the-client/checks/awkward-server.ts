import {
  type Action,
  awkwardIds,
  awkwardToolResults,
  brief,
  checkGroup,
  deferred,
  ELICIT,
  exactly,
  INHERITED_NAMES,
  LIST_ROOTS,
  type Received,
  SAMPLE,
} from "../../../grader/author.ts";
import { ANSWER } from "./asking.ts";
import { destructive, YES } from "./confirming.ts";
import { findsMissing, NOTHING } from "./declared.ts";
import { eliciting } from "./elicits.ts";
import { newServer, someForm, somePrompt, someRoots } from "./fixtures.ts";
import type { SlowRun } from "./harness-server.ts";

export const awkwardServer = checkGroup({ points: 1, awkward: true }, [
  {
    id: "awkward-asking",
    title: "Any request can ask, and can have several questions open",
    category: "primitives",
    about: "1 handle",
    rule: brief(
      "Every request gets an `ask`, and each answer reaches the question that it is for.",
    ),
    nudge: '0 and "" are ids, and not only tools have questions.',
    outline: "Decide with `isResponse` and `isRequest`, and leave the rest to `this.link`.",
    async run(t) {
      const server = await newServer(t);
      const wire = await server.client();
      async function asks(
        run: Pick<Received<SlowRun>, "ask">,
        result: object = { roots: someRoots(t) },
      ) {
        const answer = run.ask(LIST_ROOTS);
        wire.reply(
          await Promise.race([
            wire.expect(LIST_ROOTS),
            answer.then(() => t.fail("`ask` returned without asking the client.")),
          ]),
          result,
        );
        t.match(await t.until(answer, ANSWER), exactly(result), "What `ask` gave the handler");
      }
      const call = await server.call(wire, { id: t.random.name() });
      await asks(call);
      await t.eachAwkward(awkwardIds(t), async (id) => asks(await server.call(wire, { id })));
      await t.awkward("a request that is no tools/call", async () => {
        const started = deferred<Received<SlowRun>>();
        await server.remote.addSlowMethod("prompts/get", started.put);
        wire.send("prompts/get", { name: t.random.name() }, t.random.name());
        await asks(await t.until(started.value, "the handler to start"));
      });

      t.about = "1 ask";
      await t.awkward("an empty result", () => asks(call, {}));
      await t.awkward("a result with `_meta` and a field named error", () =>
        asks(call, { roots: [], error: { code: 1 }, _meta: { trace: "" } }),
      );
      await t.awkward("a second question of the same call, while the first is open", async () => {
        const [first, result] = [call.ask(LIST_ROOTS), { roots: someRoots(t) }];
        const question = await wire.expect(LIST_ROOTS);
        await asks(call);
        wire.reply(question, result);
        t.match(await t.until(first, ANSWER), result, "What the first `ask` gave");
      });
    },
  },
  {
    id: "awkward-capabilities",
    title: "Empty params count, and unknown methods and modes are told apart",
    category: "permission-gating",
    about: "2",
    rule: brief("A question needs just what the brief lists, and any other method needs nothing."),
    nudge: '`tools: []` is in the params. And a mode need not be "form" or "url".',
    outline: "Compare the method with `===`, and look a mode up in the capability by its name.",
    async run(t) {
      const [prompt, form] = [somePrompt(t), someForm(t)];
      await findsMissing(t, LIST_ROOTS, [[{}, undefined, exactly({ roots: {} })]]);
      const noTools = exactly({ sampling: { tools: {} } });
      for (const empty of [{ tools: [] }, { toolChoice: {} }, { toolChoice: { mode: "none" } }]) {
        await t.awkward(`the params ${JSON.stringify(empty)}`, () =>
          findsMissing(t, SAMPLE, [[{ sampling: {} }, { ...prompt, ...empty }, noTools]]),
        );
      }
      for (const method of [LIST_ROOTS, SAMPLE, ELICIT]) {
        await t.awkward(`a method whose name is like ${method}`, async () => {
          for (const other of [`${method}All`, method.replace(/\w+$/, "other")]) {
            await findsMissing(t, other, [[{}, { mode: "url", tools: [] }, NOTHING]]);
          }
        });
      }
      await t.eachAwkward(INHERITED_NAMES, (method) =>
        findsMissing(t, method, [[{}, {}, NOTHING]]),
      );
      const [spoken, noVoice] = [
        { ...form, mode: "voice" },
        exactly({ elicitation: { voice: {} } }),
      ];
      await t.awkward('a mode that a later revision might add, "voice"', () =>
        findsMissing(t, ELICIT, [
          [{ elicitation: {} }, spoken, noVoice],
          [{ elicitation: { form: {}, url: {} } }, spoken, noVoice],
          [{ elicitation: { voice: {} } }, spoken, NOTHING],
          [{ elicitation: { voice: {} } }, form, exactly({ elicitation: { form: {} } })],
        ]),
      );
    },
  },
  {
    id: "awkward-confirming",
    title: "Content and results pass through whole, and each call has its own answer",
    category: "permission-gating",
    about: "3",
    rule: brief(
      "`elicit` returns the content that fits, and `confirmed` the result of its handler.",
    ),
    nudge: "Two calls may be waiting for the person at once.",
    outline: "Keep nothing outside the one call, and return what `handler` gives as it is.",
    async run(t) {
      const elicit = await eliciting(t);
      const properties = {
        name: { type: "string" },
        age: { type: "integer" },
        agrees: { type: "boolean" },
      };
      const form = { message: t.random.text(), requestedSchema: { type: "object", properties } };
      async function returns(content: object): Promise<void> {
        const got = await elicit({ action: "accept", content }, form);
        t.match(got, { action: "accept", content: exactly(content) }, "What `elicit` gave");
      }
      await returns({ name: t.random.name() });
      await t.awkward('the values "", 0 and false', () =>
        returns({ name: "", age: 0, agrees: false }),
      );
      for (const content of ["yes", [], 0, false]) {
        await t.awkward(`the content ${JSON.stringify(content)}, which is no object`, () =>
          t.rejection(elicit({ action: "accept", content }, form), "`elicit`"),
        );
      }

      t.about = "4";
      const tool = await destructive(t);
      const wire = await tool.server.client();
      await t.awkward("two calls at once, of which the person allows the first", async () => {
        const [allowed, declined] = [await tool.call(wire), await tool.call(wire)];
        wire.reply(allowed.question, YES);
        await allowed.result;
        t.match(tool.runs, [{ args: allowed.args }], "The list of the handler's runs");
        wire.reply(declined.question, { action: "decline" });
        await tool.isUndone(declined.result, "the yes was for another call");
      });
      async function runsOnce(plan: Action, wanted: object): Promise<void> {
        const before = tool.runs.length;
        tool.plans.push(plan);
        const { question, result } = await tool.call(wire);
        wire.reply(question, YES);
        t.match(await result, wanted, "The result of tools/call");
        t.match(tool.runs.length - before, 1, "The number of runs after one yes");
      }
      await t.eachAwkward(awkwardToolResults(t), (returns) => runsOnce({ returns }, returns));
      await t.awkward("a handler that throws", () =>
        runsOnce({ throws: t.random.text() }, { isError: true }),
      );
    },
  },
]);
