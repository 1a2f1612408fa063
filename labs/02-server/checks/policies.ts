import {
  anyText,
  brief,
  type Check,
  checkGroup,
  containing,
  exactly,
  inAnyOrder,
  including,
  legacy,
  matches,
  show,
  type Tester,
} from "../../../grader/author.ts";
import { calls, NEEDS_TEXT, neverRuns, newServer, seededPolicy } from "./fixtures.ts";
import { gatedServer, serverWithLookalikes } from "./gate.ts";
import type { Setup } from "./harness.ts";

const ERRORS = "server/tools#error-handling";
const CLASSIC_HINTS = {
  nudge: "The codes are in the brief's table, and have names in ErrorCode.",
  outline: "classicPolicy returns MethodNotFound, InvalidRequest and InvalidParams, in that order.",
};

export const classic = checkGroup({ category: "error-codes", points: 1, about: "A7" }, [
  {
    id: "classic-unknown",
    title: "classic: an unknown tool is -32601",
    rule: brief("Under the classic policy an unknown tool is -32601."),
    ...CLASSIC_HINTS,
    async run(t) {
      const { wire } = await gatedServer(t, { policy: "classic" });
      await wire.error("tools/call", { name: t.random.name() }, -32601);
    },
  },
  {
    id: "classic-denied",
    title: "classic: a tool that is not allowed is -32600",
    category: "permission-gating",
    rule: brief("Under the classic policy a denied tool is -32600."),
    ...CLASSIC_HINTS,
    async run(t) {
      const { wire, denied, args } = await gatedServer(t, { policy: "classic" });
      await wire.error("tools/call", { name: denied.name, arguments: args }, -32600);
    },
  },
  {
    id: "classic-arguments",
    title: "classic: a missing argument is -32602",
    rule: brief("Under the classic policy bad arguments are -32602."),
    ...CLASSIC_HINTS,
    async run(t) {
      const { wire, allowed } = await gatedServer(t, { policy: "classic" });
      await wire.error("tools/call", { name: allowed.name, arguments: {} }, -32602);
    },
  },
]);

/** No policy is given, so these get the default. */
const DEFAULT = { policy: undefined };

/** Runs a check under the default policy, and again under one that shares only this choice with it. */
function alsoWhenMixed(
  choice: { deniedTool: "hide" } | { badArguments: "isError" },
  run: (t: Tester, setup: Partial<Setup>) => Promise<void>,
): Check["run"] {
  return async (t) => {
    await run(t, DEFAULT);
    const policy = { ...seededPolicy(t), ...choice };
    t.note(`the same again, with the policy ${show(policy)}`);
    await run(t, { policy });
  };
}

export const spec = checkGroup({ category: "permission-gating", points: 2, about: "A5" }, [
  {
    id: "spec-unknown",
    title: "spec: an unknown tool is -32602",
    category: "error-codes",
    rule: legacy(ERRORS, "An unknown tool is a protocol error, -32602."),
    nudge: "The method tools/call exists. It is one of its params that is wrong.",
    outline:
      '`specPolicy` returns InvalidParams, "hide" and "isError". Then, in tools.ts: for "hide", `list` leaves out denied tools and `gate` throws `this.unknown(name)`. For "isError", `call` returns toolError(problem).',
    async run(t) {
      const server = await newServer(t, DEFAULT);
      const [tool, wire] = [await server.tool(), await server.client()];
      await calls(t, wire, tool);
      t.about = "B1";
      await wire.error("tools/call", { name: t.random.name() }, -32602);
    },
  },
  {
    id: "spec-arguments",
    title: "spec: bad arguments give an isError result",
    category: "error-codes",
    rule: legacy(ERRORS, "Invalid input is reported in a result with isError."),
    nudge: "A model can correct its arguments only if it can read what was wrong.",
    outline: 'If `badArguments` is "isError", return toolError(problem) instead of throwing.',
    run: alsoWhenMixed({ badArguments: "isError" }, async (t, setup) => {
      const server = await newServer(t, setup);
      const [tool, wire] = [await server.tool({ inputSchema: NEEDS_TEXT }), await server.client()];
      await calls(t, wire, tool, { text: t.random.text() });
      neverRuns(t, tool, "its arguments did not fit its inputSchema");
      for (const args of [{}, { text: t.random.int(1, 99) }]) {
        const result = await wire.result("tools/call", { name: tool.name, arguments: args });
        t.match(result, { isError: true, content: including({ text: anyText }) }, "The result");
        // Both problems have the property's name in quotes.
        const tellsProblem = matches(result.content, including({ text: containing('"text"') }));
        t.assert(tellsProblem, "The result's text should hold what `schemaProblem` said.", result);
      }
    }),
  },
  {
    id: "spec-unlisted",
    title: "spec: a denied tool is not listed",
    about: "A4",
    rule: brief('Under "hide", tools/list leaves out what the allow-list denies.'),
    nudge: "A model that is offered a tool will try it.",
    outline: 'In `list`, filter by `this.allow` if there is one and `deniedTool` is "hide".',
    run: alsoWhenMixed({ deniedTool: "hide" }, async (t, setup) => {
      const { wire, allowed } = await serverWithLookalikes(t, setup);
      await wire.gives("tools/list", undefined, { tools: [allowed.definition] });
      const open = await newServer(t, setup);
      const { name } = await open.tool();
      const all = await (await open.client()).result("tools/list");
      t.match(all, { tools: [{ name }] }, "The list of a server with no allow-list");
      const closed = await newServer(t, { ...setup, allow: [] });
      await closed.tool();
      const none = await (await closed.client()).result("tools/list");
      t.match(none, { tools: [] }, "The list of a server with an empty allow-list");
    }),
  },
  {
    id: "spec-hidden",
    title: "spec: a denied tool cannot be told from an unknown one",
    about: "A6",
    rule: brief('Under "hide", a denied tool gets the same error as an unknown one.'),
    nudge: "Could the error's message or data show that the tool exists?",
    outline: "Throw `this.unknown(name)` in both places.",
    run: alsoWhenMixed({ deniedTool: "hide" }, async (t, setup) => {
      const { server, wire, denied, args } = await gatedServer(t, setup);
      const { name } = denied;
      const refusals = [
        await wire.error("tools/call", { name, arguments: args }),
        await wire.error("tools/call", { name, arguments: {} }),
      ];
      await server.remove("tools", name);
      const unknown = await wire.error("tools/call", { name, arguments: args });
      t.assert(unknown.code !== -32603, "An InternalError is a crash, and not a refusal.", unknown);
      for (const refusal of refusals)
        t.match(refusal, exactly(unknown), "The error for the denied tool");
    }),
  },
  {
    id: "policy-mixed",
    title: "One choice of a policy does not change the others",
    points: 1,
    rule: brief("Read each field of the policy on its own."),
    nudge: 'A policy may say "hide" without "isError", or the other way round.',
    outline: "`list` and `gate` read only `deniedTool`, and `call` reads only `badArguments`.",
    async run(t) {
      const codes = seededPolicy(t);
      const hiding = await gatedServer(t, { policy: { ...codes, deniedTool: "hide" } });
      t.note(`deniedTool is "hide", and badArguments is ${codes.badArguments}`);
      await hiding.wire.error("tools/call", { name: hiding.allowed.name }, codes.badArguments);
      t.about = "A6";
      await hiding.wire.error("tools/call", { name: hiding.denied.name }, codes.unknownTool);

      const policy = { ...codes, badArguments: "isError" } as const;
      const { wire, allowed, denied } = await gatedServer(t, { policy });
      t.note(`deniedTool is ${codes.deniedTool}, and badArguments is "isError"`);
      await wire.error("tools/call", { name: denied.name }, codes.deniedTool);
      t.about = "A5";
      await wire.error("tools/call", { name: t.random.name() }, codes.unknownTool);
      await wire.error("tools/call", { name: allowed.name, arguments: [] }, -32602);
      t.about = "A4";
      const tools = inAnyOrder([allowed.definition, denied.definition]);
      await wire.gives("tools/list", undefined, { tools });
    },
  },
]);
