import {
  brief,
  checkGroup,
  deferred,
  type Json,
  legacy,
  SAMPLE,
  type Tester,
} from "../../../grader/author.ts";
import type { SamplingResult } from "../questions.ts";
import { newHost, someGeneration, somePrompt } from "./fixtures.ts";

const PAGE = "client/sampling";

/** A host whose person answers with whatever `approves` is at the time. */
export async function samplingHost(t: Tester, tokenLimit?: number) {
  const state = {
    approves: true as boolean | Promise<boolean>,
    /** Which of the two functions throws. */
    fails: undefined as "approve" | "model" | undefined,
    generation: undefined as SamplingResult | undefined,
    shown: [] as Json[],
    runs: [] as { request: Json; result: object }[],
  };
  const host = await newHost(t, {
    sampler: {
      tokenLimit,
      approve(request) {
        state.shown.push(request);
        if (state.fails === "approve") throw new Error("The dialog could not be shown");
        return state.approves;
      },
      model(request) {
        if (state.fails === "model") throw new Error("The model is overloaded");
        const result = state.generation ?? someGeneration(t);
        state.runs.push({ request, result });
        return result;
      },
    },
  });
  return { state, wire: await host.server() };
}

export const sampling = checkGroup({ about: "7" }, [
  {
    id: "samples",
    title: "The model runs after the person has approved, and not before",
    category: "permission-gating",
    points: 3,
    rule: legacy(
      `${PAGE}#user-interaction-model`,
      "A person can review and deny each sampling request. This lab requires it.",
    ),
    nudge: "`approve` may return a promise. What does `if` do with a promise?",
    outline:
      "Throw InvalidParams if the request has `tools` or `toolChoice`. Copy it, with `maxTokens` lowered to `tokenLimit ?? DEFAULT_TOKEN_LIMIT` if it is higher. Await `sampler.approve` with the copy, and throw an RpcError with USER_REJECTED if it gives false. Return `sampler.model` of the same copy.",
    async run(t) {
      const { state, wire } = await samplingHost(t);
      const thinking = deferred<boolean>();
      state.approves = thinking.value;
      const prompt = {
        ...somePrompt(t),
        modelPreferences: { hints: [{ name: t.random.name() }] },
        includeContext: "none",
        temperature: 0.5,
        stopSequences: [t.random.text()],
        metadata: { trace: t.random.name() },
        _meta: { trace: t.random.name() },
      };
      const result = wire.result(SAMPLE, prompt);
      await t.settle();
      t.assert(state.runs.length === 0, "The model ran before the person had approved.");
      t.match(state.shown, [prompt], "What the person was shown");
      t.note("The person approves");
      thinking.put(true);
      const got = await result;
      t.match(state.runs, [{ request: prompt }], "The list of the model's runs");
      t.match(got, state.runs[0]?.result, "The answer");
    },
  },
  {
    id: "sampling-refused",
    title: "A refusal is error -1, and costs the host nothing",
    category: "permission-gating",
    points: 3,
    rule: legacy(
      `${PAGE}#error-handling`,
      "A request that the user rejects is error -1. This lab requires it.",
    ),
    nudge: "One approval covers one request.",
    outline: "If `approve` gives false, throw `new RpcError(USER_REJECTED, ...)`.",
    async run(t) {
      const { state, wire } = await samplingHost(t);
      const prompt = somePrompt(t);
      await wire.result(SAMPLE, prompt);
      t.note("The same request comes again, and the person turns it down");
      state.approves = false;
      await wire.error(SAMPLE, prompt, -1);
      t.note("`approve` throws, so nobody has approved");
      state.fails = "approve";
      await wire.error(SAMPLE, prompt);
      await t.settle();
      const times = state.runs.length;
      t.assert(times === 1, `The model ran ${times} times, for one approval.`);

      t.note("The person approves after all, but the model throws");
      Object.assign(state, { approves: true, fails: "model" });
      const error = await wire.error(SAMPLE, prompt);
      t.assert(error.code !== -1, "The person approved, so this error should not be -1.", error);
    },
  },
  {
    id: "token-limit",
    title: "The host's token limit holds, and the person sees what will run",
    category: "security",
    points: 2,
    rule: brief("`maxTokens` is lowered to the host's limit before the person sees the request."),
    nudge: "The server chose `maxTokens`, but the host pays for the tokens.",
    outline:
      "Make one copy of the request with `Math.min(maxTokens, tokenLimit ?? DEFAULT_TOKEN_LIMIT)`, and give it to both functions.",
    async run(t) {
      for (const tokenLimit of [t.random.int(200, 900), undefined, 10_000]) {
        t.note(`The sampler's tokenLimit is ${tokenLimit}`);
        const { state, wire } = await samplingHost(t, tokenLimit);
        const limit = tokenLimit ?? 4096;
        for (const maxTokens of [t.random.int(50_000, 90_000), limit - 1, limit, limit + 1]) {
          const asked = { ...somePrompt(t), temperature: 0.5, maxTokens };
          await wire.result(SAMPLE, asked);
          const request = { ...asked, maxTokens: Math.min(maxTokens, limit) };
          t.match(state.runs.at(-1)?.request, request, "What the model was given");
          t.match(state.shown.at(-1), request, "What the person was shown");
        }
      }
    },
  },
  {
    id: "sampling-tools",
    title: "A request with tools gets -32602, since the client declares none",
    category: "error-codes",
    points: 1,
    rule: legacy(
      `${PAGE}#tools-in-sampling`,
      "Tools need the capability sampling.tools. In this lab the refusal is -32602.",
    ),
    nudge:
      "A server may ask for what you never declared. The person should not be asked about that.",
    outline:
      "First of all, throw InvalidParams if `request.tools` or `request.toolChoice` is there.",
    async run(t) {
      const { state, wire } = await samplingHost(t);
      await wire.result(SAMPLE, somePrompt(t));
      const tools = [{ name: t.random.name(), inputSchema: { type: "object" } }];
      const choices = ["required", "auto", "none"].map((mode) => ({ toolChoice: { mode } }));
      for (const extra of [{ tools }, ...choices]) {
        await wire.error(SAMPLE, { ...somePrompt(t), ...extra }, -32602);
      }
      t.assert(state.shown.length === 1, "The person was shown a request that cannot be run.");
    },
  },
]);
