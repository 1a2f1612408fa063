import {
  type Action,
  connector,
  exactly,
  type Json,
  type Received,
  someInfo,
  someTextBlock,
  someToolResult,
  type Tester,
  textOf,
  type Wire,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";

/** Codes with no meaning, which only a server that reads its policy can come up with. */
export function seededPolicy(t: Tester) {
  const code = t.random.int(-30000, -1000);
  return { unknownTool: code, deniedTool: code + 1, badArguments: code + 2 };
}

export const CHANGING = {
  tools: { listChanged: true },
  resources: { listChanged: true },
  prompts: { listChanged: true },
};

export const ANY_ARGUMENTS = { type: "object" };

export const NEEDS_TEXT = {
  type: "object",
  properties: { text: { type: "string" }, count: { type: "integer" } },
  required: ["text"],
};

/** One run of a handler. */
export interface Call {
  /** What it was given before its context. */
  inputs: Json;
  context: Received<Harness.SeenContext>;
}

/** Something registered on the student's server, whose handler runs here in the grader. */
export interface Fixture {
  definition: object;
  name: string;
  /** Each run of its handler. */
  calls: Call[];
  /** What its latest run returned. A fresh value every time. */
  returned?: object;
}

type Behaviour = (call: Call) => Action | Promise<Action>;

/** Builds the student's server, with nothing on it yet. Unless told, its policy has seeded codes. */
export async function newServer(t: Tester, setup: Partial<Harness.Setup> = {}) {
  const info = someInfo(t);
  const capabilities = { tools: {}, resources: {}, prompts: {} };
  const policy = seededPolicy(t);
  const remote = await t
    .harness<typeof Harness>()
    .createServer({ info, capabilities, policy, ...setup });
  const open = connector(t, "server", remote.connect);

  async function add(
    kind: Harness.Kind,
    fields: object,
    fresh: (call: Call) => object,
    behave?: Behaviour,
  ) {
    const definition = { name: t.random.name(), description: t.random.text(), ...fields };
    const fixture: Fixture = { definition, name: definition.name, calls: [] };
    t.note(`${kind}.add(${definition.name})`);
    await remote.add(kind, definition, (inputs, context) => {
      const call = { inputs, context };
      fixture.calls.push(call);
      if (behave) return behave(call);
      fixture.returned = fresh(call);
      return { returns: fixture.returned };
    });
    return fixture;
  }

  const result = () => someToolResult(t);
  const messages = () => ({ messages: [{ role: "user", content: someTextBlock(t) }] });
  const contents = ({ inputs }: Call) => ({
    contents: [{ uri: textOf(inputs?.[0]), text: t.random.text() }],
  });

  /** A new client that has said nothing yet. */
  async function connect() {
    const wire = await open();
    return Object.assign(wire, { session: wire.remote });
  }

  return {
    info,
    policy,
    remote,
    connect,
    /** A new client that has finished the handshake. */
    async client(clientCapabilities?: object) {
      const wire = await connect();
      await wire.open("legacy", clientCapabilities);
      await t.settle();
      return wire;
    },
    tool: (fields: object = {}, behave?: Behaviour) =>
      add("tools", { inputSchema: ANY_ARGUMENTS, ...fields }, result, behave),
    async resource(fields: object = {}, behave?: Behaviour) {
      const withUri = { uri: `notes://${t.random.name()}`, ...fields };
      return Object.assign(await add("resources", withUri, contents, behave), { uri: withUri.uri });
    },
    template: (uriTemplate: string) => add("templates", { uriTemplate }, contents),
    prompt: (fields: object = {}, behave?: Behaviour) => add("prompts", fields, messages, behave),
    remove(kind: Harness.Kind, key: string) {
      t.note(`${kind}.remove(${key})`);
      return remote.remove(kind, key);
    },
  };
}

/** Uses a fixture, and checks that its handler ran once and that its result came back. */
export async function uses(
  t: Tester,
  wire: Wire,
  fixture: Fixture,
  method: string,
  params: object,
) {
  const before = fixture.calls.length;
  const result = await wire.result(method, params);
  const runs = fixture.calls.slice(before);
  const [call] = runs;
  if (!call || runs.length > 1) {
    t.fail(`The handler of ${fixture.name} should run once, but ran ${runs.length} times.`, result);
  }
  t.match(result, fixture.returned, `The result of ${method}`);
  t.assert(!result.isError, "This call worked, yet its result says isError.", result);
  return call;
}

export function calls(t: Tester, wire: Wire, tool: Fixture, args: object = {}) {
  return uses(t, wire, tool, "tools/call", { name: tool.name, arguments: args });
}

/** Fails the check if the fixture's handler runs at any time from now on. */
export function neverRuns(t: Tester, fixture: Fixture, why: string): void {
  const before = fixture.calls.length;
  const message = `The handler of ${fixture.name} ran, although ${why}.`;
  t.atEnd(() => t.assert(fixture.calls.length === before, message));
}

export function gotInputs(t: Tester, call: Call, ...inputs: unknown[]): void {
  t.match(call.inputs, inputs.map(exactly), "What the handler was given");
}
