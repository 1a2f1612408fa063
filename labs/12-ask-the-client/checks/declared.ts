import {
  checkGroup,
  ELICIT,
  exactly,
  LIST_ROOTS,
  legacy,
  matches,
  oneOf,
  type Pattern,
  SAMPLE,
  show,
  type Tester,
} from "../../../grader/author.ts";
import { newServer, someForm, somePage, somePrompt } from "./fixtures.ts";
import type * as Harness from "./harness.ts";

const RULE = legacy(
  "basic/lifecycle#operation",
  "Each side uses only the capabilities that were declared.",
);
export const NOTHING = undefined;

/** What the client declares, the question's params, and what is then missing. */
type Case = [declared: object, params: Record<string, unknown> | undefined, missing: Pattern];

export async function findsMissing(t: Tester, method: string, cases: Case[]): Promise<void> {
  for (const [declared, params, missing] of t.random.shuffle(cases)) {
    const withOthers = { ...declared, [t.random.name()]: {} };
    const got = await t.harness<typeof Harness>().missingCapability(withOthers, method, params);
    if (matches(got, missing)) continue;
    t.note(`missingCapability(${show(declared)}, "${method}", ${show(params, 400)})`);
    t.match(got, missing, "The result of missingCapability");
  }
}

export const declared = checkGroup({ category: "permission-gating", points: 2, about: "2" }, [
  {
    id: "undeclared-unasked",
    title: "A client is asked only what it declared",
    points: 3,
    rule: RULE,
    nudge: "Is `sampling: {}` a declaration, although it is empty?",
    outline:
      "For each of the three methods, find the capability's name, and list the parts that the params need. Drop the parts that are declared, and read `elicitation: {}` as { form: {} }. Return undefined if the capability is there and no part is left. Otherwise return { [name]: { [part]: {} } } with the parts that are left. For any other method, return undefined.",
    async run(t) {
      const server = await newServer(t, { guarded: true });
      const questions = [
        ["elicitation", ELICIT, someForm(t)],
        ["sampling", SAMPLE, somePrompt(t)],
        ["roots", LIST_ROOTS, undefined],
      ] as const;
      for (const [capability] of questions) {
        const wire = await server.client({ [capability]: {} });
        t.note(`This client declared only ${capability}`);
        const call = await server.call(wire);
        for (const [needed, method, params] of [
          ...questions,
          [capability, "ping", undefined] as const,
        ]) {
          const answer = call.ask(method, params);
          await t.settle();
          const [sent] = wire.all({ method });
          if (needed === capability) {
            t.assert(sent, `This client may be sent ${method}, but the question was held back.`);
          } else {
            t.assert(
              !sent,
              `This client did not declare ${needed}, so it must not be asked.`,
              sent,
            );
            await t.rejection(answer, `Asking ${method}`);
          }
        }
      }
    },
  },
  {
    id: "elicitation-modes",
    title: "Each mode of elicitation needs its own declaration",
    rule: legacy(
      "client/elicitation#capabilities",
      "A server uses only the modes that the client supports. An empty capability means forms.",
    ),
    nudge: "`{}` allows forms. `{ url: {} }` does not.",
    outline:
      "Read an empty `elicitation` as `{ form: {} }` and a missing `mode` as form. Then look the mode up.",
    async run(t) {
      const [form, page] = [someForm(t), somePage(t)];
      const named = { ...form, mode: "form" };
      const noForm = exactly({ elicitation: { form: {} } });
      const noUrl = exactly({ elicitation: { url: {} } });
      await findsMissing(t, ELICIT, [
        [{ elicitation: {} }, form, NOTHING],
        [{ elicitation: {} }, named, NOTHING],
        [{ elicitation: {} }, page, noUrl],
        [{ elicitation: { form: {} } }, form, NOTHING],
        [{ elicitation: { form: {} } }, page, noUrl],
        [{ elicitation: { url: {} } }, page, NOTHING],
        [{ elicitation: { url: {} } }, form, noForm],
        [{ elicitation: { url: {} } }, named, noForm],
        [{ elicitation: { form: {} } }, named, NOTHING],
        [{ elicitation: { form: {}, url: {} } }, form, NOTHING],
        [{ elicitation: { form: {}, url: {} } }, page, NOTHING],
        [{ sampling: {}, roots: {} }, page, noUrl],
        [{}, form, oneOf(noForm, exactly({ elicitation: {} }))],
        [{}, page, noUrl],
      ]);
    },
  },
  {
    id: "sampling-parts",
    title: "Sampling with tools or context needs more than `sampling`",
    rule: legacy(
      "client/sampling#tools-in-sampling",
      "Tools go only to a client that declared sampling.tools. This lab treats context alike.",
    ),
    nudge: "One question may need two parts. Name the ones that are missing, and no others.",
    outline:
      "List the parts that the params need, drop the declared ones, and return the rest as `{ sampling: { tools: {} } }`.",
    async run(t) {
      const plain = somePrompt(t);
      const tools = [{ name: t.random.name(), inputSchema: { type: "object" } }];
      const both = { ...plain, tools, includeContext: "allServers" };
      const lacks = (parts: object) => exactly({ sampling: parts });
      await findsMissing(t, SAMPLE, [
        [{}, plain, lacks({})],
        [{}, both, lacks({ tools: {}, context: {} })],
        [{ sampling: {} }, { ...plain, includeContext: "none" }, NOTHING],
        [{ sampling: {} }, { ...plain, tools }, lacks({ tools: {} })],
        [{ sampling: {} }, { ...plain, toolChoice: { mode: "auto" } }, lacks({ tools: {} })],
        [{ sampling: {} }, { ...plain, includeContext: "thisServer" }, lacks({ context: {} })],
        [{}, { ...plain, tools }, lacks({ tools: {} })],
        [{ sampling: {} }, both, lacks({ tools: {}, context: {} })],
        [
          { sampling: {} },
          { ...plain, tools, toolChoice: { mode: "required" } },
          lacks({ tools: {} }),
        ],
        [{ sampling: { tools: {} } }, plain, NOTHING],
        [{ sampling: { tools: {} } }, { ...plain, toolChoice: { mode: "auto" } }, NOTHING],
        [{ sampling: { context: {} } }, both, lacks({ tools: {} })],
        [{ sampling: { context: {} } }, { ...plain, includeContext: "thisServer" }, NOTHING],
        [{ sampling: { tools: {} } }, both, lacks({ context: {} })],
        [{ sampling: { tools: {}, context: {} } }, both, NOTHING],
      ]);
      await findsMissing(t, LIST_ROOTS, [
        [{ sampling: {} }, undefined, exactly({ roots: {} })],
        [{ roots: { listChanged: false } }, undefined, NOTHING],
        [{ roots: { listChanged: true } }, {}, NOTHING],
      ]);
    },
  },
]);
