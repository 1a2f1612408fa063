import { checkGroup, itemsOf, type Json, legacy, type Tester } from "../../../grader/author.ts";
import { newServer } from "./fixtures.ts";

const PAGE = "server/utilities/completion";
export const COMPLETE = "completion/complete";

export function someParams(t: Tester) {
  return {
    ref: { type: "ref/prompt", name: t.random.name() },
    argument: { name: t.random.name(), value: t.random.text() },
  };
}

/** A server whose `suggest` gives whatever is in `matches` at the time. */
export async function completing(t: Tester) {
  const state: { matches?: string[]; fails?: boolean; asked: Json[] } = { matches: [], asked: [] };
  const server = await newServer(t, {
    suggest(params, requestId) {
      t.atEnd(() => t.assert(requestId !== undefined, "`suggest` was not given the context."));
      state.asked.push(params);
      if (state.fails) throw new Error("The index is not ready");
      return state.matches;
    },
  });
  return { state, wire: await server.client() };
}

export const completion = checkGroup({ category: "primitives", points: 2, about: "3" }, [
  {
    id: "completes",
    title: "Suggestions come back in order, for prompts and templates",
    rule: legacy(
      `${PAGE}#completion-results`,
      "The result has a `completion` with the values, best first.",
    ),
    nudge: "`suggest` has done the matching and the ranking already, and may be async.",
    outline:
      "Throw InvalidParams if schemaProblem(TYPING_SCHEMA, params) finds a problem. Await suggest(params, context), and throw InvalidParams if it gives undefined. Return { completion: { values, total, hasMore } }, where `values` is the first MAX_VALUES matches.",
    async run(t) {
      const { state, wire } = await completing(t);
      const inTemplate = {
        ref: { type: "ref/resource", uri: `notes://${t.random.name()}/{year}/{title}` },
        argument: { name: "title", value: "" },
        context: { arguments: { year: t.random.name() } },
      };
      for (const [params, total] of [
        [someParams(t), 5],
        [inTemplate, 3],
        [someParams(t), 0],
      ] as const) {
        state.matches = Array.from({ length: total }, () => t.random.name());
        const completion = { values: state.matches, total, hasMore: false };
        await wire.gives(COMPLETE, params, { completion });
        t.match(state.asked.at(-1), params, "What `suggest` was given");
      }
    },
  },
  {
    id: "completion-limit",
    title: "At most 100 values are sent, and the result says if there are more",
    points: 1,
    rule: legacy(`${PAGE}#completion-results`, "A result holds 100 values at most."),
    nudge: "With exactly 100 matches, are there more?",
    outline: "`values` is a slice. `total` and `hasMore` come from the whole list.",
    async run(t) {
      const { state, wire } = await completing(t);
      for (const total of [t.random.int(202, 240), 101, 100]) {
        const stem = t.random.name();
        state.matches = Array.from({ length: total }, (_, n) => `${n}${stem}`);
        t.note(`suggest has ${total} matches`);
        const result = await wire.result(COMPLETE, someParams(t));
        const sent = itemsOf(result.completion?.values).length;
        t.assert(sent === 100, `The result should hold 100 values, but holds ${sent}.`, result);
        const completion = { values: state.matches.slice(0, 100), total, hasMore: total > 100 };
        t.match(result, { completion }, "The result");
      }
    },
  },
  {
    id: "completion-errors",
    title: "Malformed params and an unknown ref get -32602",
    category: "error-codes",
    rule: legacy(
      `${PAGE}#error-handling`,
      "An unknown prompt or a missing argument is error -32602. This lab requires it.",
    ),
    nudge: "`suggest` gives `[]` for no match, and undefined for no such prompt.",
    outline:
      "Throw InvalidParams if `schemaProblem` finds something, before you call `suggest`, and again if `suggest` gives undefined.",
    async run(t) {
      const { state, wire } = await completing(t);
      const { ref, argument } = someParams(t);
      await wire.result(COMPLETE, { ref, argument });
      const malformed = [
        undefined,
        { ref },
        { argument },
        { ref: { type: "ref/prompt" }, argument },
        { ref: { type: "ref/resource", name: ref.name }, argument },
        { ref, argument: { name: argument.name } },
        { ref, argument: { value: argument.value } },
        { ref, argument, context: { arguments: { year: 7 } } },
        { ref: { type: "ref/tool", name: ref.name }, argument },
        { ref, argument: { ...argument, value: 7 } },
      ];
      for (const params of malformed) await wire.error(COMPLETE, params, -32602);
      t.assert(state.asked.length === 1, "`suggest` was called with malformed params.");
      state.matches = undefined;
      t.note("suggest knows no such prompt");
      await wire.error(COMPLETE, someParams(t), -32602);
      state.fails = true;
      t.note("suggest throws, which is no fault of the params");
      const error = await wire.error(COMPLETE, someParams(t));
      t.assert(
        error.code !== -32602,
        "These params are good. Let the exception of `suggest` pass.",
        error,
      );
    },
  },
]);
