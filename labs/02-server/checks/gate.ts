import {
  brief,
  checkGroup,
  INHERITED_NAMES,
  inAnyOrder,
  legacy,
  nearMisses,
  show,
  type Tester,
} from "../../../grader/author.ts";
import { ANY_ARGUMENTS, calls, NEEDS_TEXT, neverRuns, newServer, refusesAll } from "./fixtures.ts";
import type { Setup } from "./harness.ts";

const ACCESS_CONTROL = legacy(
  "server/tools#security-considerations",
  "Servers must control access to tools.",
);

/** A server with one tool on its allow-list and one not, after showing that the first works. */
export async function gatedServer(t: Tester, setup: Partial<Setup> = {}) {
  const name = t.random.name();
  const server = await newServer(t, { allow: [t.random.name(), name], ...setup });
  const allowed = await server.tool({ name, inputSchema: NEEDS_TEXT });
  const denied = await server.tool({ inputSchema: NEEDS_TEXT });
  const wire = await server.client();
  const args = { text: t.random.text() };
  await t.transcript.routine(() => calls(t, wire, allowed, args));
  t.note(`${allowed.name} is on the allow-list, and ${denied.name} is not`);
  neverRuns(t, denied, "it is not on the allow-list");
  return { server, policy: server.policy, wire, allowed, denied, args };
}

/** A server with one allowed tool, and denied ones whose names a careless comparison lets through. */
export async function serverWithLookalikes(t: Tester, setup: Partial<Setup> = {}) {
  const name = `${t.random.name()}.get`;
  const allow = [name, "*", name];
  const server = await newServer(t, { allow, ...setup });
  t.note(`the allow-list is ${show(allow)}`);
  const [allowed, wire] = [await server.tool({ name }), await server.client()];
  await t.transcript.routine(() => calls(t, wire, allowed));
  const lookalikes = [...nearMisses(name), ...INHERITED_NAMES].map(({ value }) => value);
  const definitions = lookalikes.map((each) => ({ name: each, inputSchema: ANY_ARGUMENTS }));
  t.note(`tools.add for each of ${show(lookalikes, 400)}`);
  await server.remote.addAtOnce("tools", definitions);
  return { server, wire, allowed, lookalikes };
}

export const gate = checkGroup({ category: "permission-gating", points: 2, about: "A5" }, [
  {
    id: "denied-never-runs",
    title: "A tool on the allow-list runs, and a denied one never does",
    points: 3,
    rule: ACCESS_CONTROL,
    nudge: "An error response protects nothing if the handler has already run.",
    outline:
      "In `call`, run `this.gate` before the handler, if there is an allow-list. `gate` returns if the list includes the name. Otherwise it throws an RpcError with `this.policy.deniedTool`.",
    async run(t) {
      const { server, wire, denied, args } = await gatedServer(t);
      const harmless = await server.tool({ annotations: { readOnlyHint: true } });
      neverRuns(t, harmless, "it is not on the allow-list");
      await wire.request("tools/call", { name: denied.name, arguments: args });
      await wire.request("tools/call", { name: denied.name, arguments: args });
      await wire.request("tools/call", { name: harmless.name });
    },
  },
  {
    id: "denied-code",
    title: "A denied tool gets the policy's code, and stays listed",
    about: "A6",
    rule: brief(
      "With a numeric `deniedTool`, a denied tool is listed, and refused with that code.",
    ),
    nudge: "This check hands your server a policy with made-up codes.",
    outline: 'Throw an RpcError with `this.policy.deniedTool`. Filter the list only for "hide".',
    async run(t) {
      const { policy, wire, allowed, denied, args } = await gatedServer(t);
      t.note(`the policy is ${show(policy)}`);
      await wire.error("tools/call", { name: denied.name, arguments: args }, policy.deniedTool);
      const tools = inAnyOrder([{ name: allowed.name }, { name: denied.name }]);
      await wire.gives("tools/list", undefined, { tools });
    },
  },
  {
    id: "empty-allow-list",
    title: "An empty allow-list allows nothing",
    rule: brief("No allow-list means every tool. An empty one means none."),
    nudge: "`[]` and `undefined` are opposite answers here.",
    outline: "Skip the gate only when `this.allow` is undefined. Do not look at its length.",
    async run(t) {
      await gatedServer(t);
      const server = await newServer(t, { allow: [] });
      const [tool, wire] = [await server.tool(), await server.client()];
      neverRuns(t, tool, "the allow-list is empty");
      await wire.error("tools/call", { name: tool.name });
    },
  },
  {
    id: "exact-names",
    title: "The gate compares whole names, including letter case",
    about: "A6",
    rule: brief("The allow-list holds exact names."),
    nudge: "If `read` is allowed, what about `read_secrets`, or `READ`?",
    outline: "Use `allow.includes(name)`, with no prefix, pattern or change of case.",
    async run(t) {
      const { server, wire, lookalikes } = await serverWithLookalikes(t);
      const each = lookalikes.map((name) => ({ name }));
      await refusesAll(t, wire, "tools/call", each, server.policy.deniedTool);
    },
  },
  {
    id: "gate-first",
    title: "The gate comes after the look-up and before the arguments",
    rule: brief(
      "A call is checked in this order: it is well-formed, the tool exists, it is allowed, its arguments fit.",
    ),
    nudge: "What does an error about arguments tell a caller who may not use the tool?",
    outline:
      "In `call`, test the request's shape, then `this.get`, then `this.gate`, and `schemaProblem` last.",
    async run(t) {
      const { policy, wire, denied } = await gatedServer(t);
      t.note(`the policy is ${show(policy)}`);
      await wire.error("tools/call", { name: denied.name, arguments: {} }, policy.deniedTool);
      await wire.error("tools/call", { name: t.random.name() }, policy.unknownTool);
      await wire.error("tools/call", { name: denied.name, arguments: [] }, -32602);
    },
  },
  {
    id: "gate-late-tools",
    title: "A tool added at run time meets the same gate",
    points: 1,
    rule: ACCESS_CONTROL,
    nudge: "The set of tools changes. When do you consult the list?",
    outline: "Read the allow-list on every call, and do not store the answer.",
    async run(t) {
      const name = t.random.name();
      const server = await newServer(t, { allow: [name] });
      const wire = await server.client();
      await wire.error("tools/call", { name });
      const [allowed, denied] = [await server.tool({ name }), await server.tool()];
      neverRuns(t, denied, "it is not on the allow-list");
      await calls(t, wire, allowed);
      await wire.error("tools/call", { name: denied.name });
    },
  },
]);
