import {
  brief,
  checkGroup,
  deferred,
  ELICIT,
  exactly,
  LIST_ROOTS,
  nearMisses,
  SAMPLE,
  someTextBlock,
} from "../../../grader/author.ts";
import type { Root } from "../questions.ts";
import { newHost, someGeneration, somePrompt, someRoots } from "./fixtures.ts";
import { filling } from "./forms.ts";
import { told } from "./roots.ts";
import { samplingHost } from "./sampling.ts";

type Fields = Record<string, unknown>;

export const awkwardHost = checkGroup({ points: 1, awkward: true }, [
  {
    id: "awkward-forms",
    title: "A form's fields may have any names, and a form may be empty",
    category: "security",
    about: "5",
    rule: brief(
      "`content` has the person's values, or else the defaults, and only fields of the form.",
    ),
    nudge: '`"constructor" in {}` is true, and `{}.constructor` is a function.',
    outline:
      "Go through `Object.keys(properties)`, and read the person's values with `Object.hasOwn`.",
    async run(t) {
      const { wire, will } = await filling(t);
      /** A form of text fields, given by their defaults. */
      async function answers(defaults: Fields, typed: Fields | undefined, content: Fields) {
        const fields = Object.entries(defaults).map(([name, value]) => [
          name,
          { type: "string", default: value },
        ]);
        const requestedSchema = { type: "object", properties: Object.fromEntries(fields) };
        will({ action: "accept", content: typed });
        const result = await wire.result(ELICIT, { message: t.random.text(), requestedSchema });
        t.match(
          { content: {}, ...result },
          { action: "accept", content: exactly(content) },
          "The answer",
        );
      }
      const [name, text, usual] = [t.random.name(), t.random.text(), t.random.text()];
      await answers({ [name]: usual }, { [name]: text }, { [name]: text });
      await t.awkward("a form like the one before, with no default", () =>
        answers({ [name]: undefined }, {}, {}),
      );
      await t.awkward("a form with no fields", () => answers({}, { [name]: text }, {}));
      await t.awkward("values under names that are almost a field's", () => {
        const typed = Object.fromEntries(nearMisses(name).map(({ value }) => [value, text]));
        return answers({ [name]: usual }, typed, { [name]: usual });
      });
      for (const inherited of ["constructor", "toString"]) {
        const [own, filledIn] = [{ [inherited]: text }, { [inherited]: usual }];
        const named = `named "${inherited}", as something in every object is`;
        await t.awkward(`a value that is no field of the form, ${named}`, () =>
          answers({ [name]: undefined }, own, {}),
        );
        await t.awkward(`a field ${named}`, async () => {
          await answers(filledIn, own, own);
          await answers(filledIn, {}, filledIn);
          await answers({ [inherited]: undefined }, {}, {});
        });
      }
    },
  },
  {
    id: "awkward-sampling",
    title: "Sampling keeps empty values and several blocks, and requests stay apart",
    category: "permission-gating",
    about: "7",
    rule: brief("The model gets the request that was approved, with only `maxTokens` lowered."),
    nudge: "A limit of 0 is a limit, and `tools: []` is there.",
    outline:
      "Use `??` for the limit and a spread for the copy, and keep the copy in a local variable.",
    async run(t) {
      const { state, wire } = await samplingHost(t);
      await wire.result(SAMPLE, somePrompt(t));
      await t.awkward("several messages and blocks, and values that are empty", async () => {
        const image = {
          type: "image",
          data: btoa(t.random.text()),
          mimeType: "image/png",
        } as const;
        const content = [image, someTextBlock(t), someTextBlock(t)];
        const messages = ["user", "assistant", "user"].map((role) => ({ role, content }));
        const prompt = {
          messages,
          maxTokens: 1,
          systemPrompt: "",
          temperature: 0,
          stopSequences: [],
        };
        state.generation = {
          ...someGeneration(t),
          content,
          stopReason: "maxTokens",
          _meta: { cost: 0 },
        };
        await wire.gives(SAMPLE, prompt, state.generation);
        t.match(state.shown.at(-1), prompt, "What the person was shown");
        t.match(state.runs.at(-1)?.request, prompt, "What the model was given");
      });
      for (const empty of [{ tools: [] }, { toolChoice: {} }]) {
        await t.awkward(`the params ${JSON.stringify(empty)}`, () =>
          wire.error(SAMPLE, { ...somePrompt(t), ...empty }, -32602),
        );
      }
      await t.awkward("two requests at once, of which the person approves the first", async () => {
        const [first, second, before] = [
          deferred<boolean>(),
          deferred<boolean>(),
          state.runs.length,
        ];
        const prompt = somePrompt(t);
        state.approves = first.value;
        const approved = wire.result(SAMPLE, prompt);
        await t.settle();
        state.approves = second.value;
        const refused = wire.error(SAMPLE, somePrompt(t), -1);
        await t.settle();
        first.put(true);
        await approved;
        second.put(false);
        await refused;
        t.match(state.runs.slice(before), [{ request: prompt }], "The list of the model's runs");
      });
      await t.awkward("a tokenLimit of 0", async () => {
        const strict = await samplingHost(t, 0);
        await strict.wire.request(SAMPLE, somePrompt(t));
        // Refusing the request keeps to that limit too.
        for (const { request } of strict.state.runs)
          t.match(request, { maxTokens: 0 }, "What the model was given");
      });
    },
  },
  {
    id: "awkward-roots",
    title: "Roots are kept as they are given, and the smallest change is announced",
    category: "list-changed",
    about: "8 change",
    rule: brief("`change` replaces the roots with the given ones, and tells every link."),
    nudge: "A new name or a new order is a change too.",
    outline: "Test each `uri` with `startsWith`, keep the list as it is, and always notify.",
    async run(t) {
      const host = await newHost(t, { roots: [] });
      const wire = await host.server();
      let changes = 0;
      async function becomes(roots: Root[]): Promise<void> {
        t.note(`roots.change(${JSON.stringify(roots)})`);
        await host.remote.changeRoots(roots);
        await told(t, wire, ++changes);
        await wire.gives(LIST_ROOTS, undefined, { roots: exactly(roots) });
      }
      const roots = someRoots(t);
      await becomes(roots);
      const reversed = roots.toReversed();
      await t.awkward("the same roots in another order", () => becomes(reversed));
      await t.awkward("the same URIs under new names", () =>
        becomes(reversed.map(({ uri }) => ({ uri, name: "" }))),
      );
      const uris = [
        "file:///C:/My%20Notes/",
        "file:///",
        "file://nas/share",
        "file:///a/b",
        "file:///a",
        "file:///a",
      ];
      await t.awkward(
        "roots with no name, with `_meta`, and with URIs that are alike or unusual",
        () => becomes(uris.map((uri, index) => ({ uri, _meta: { index } }))),
      );
    },
  },
]);
