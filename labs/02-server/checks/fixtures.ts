import { exactly, type Json, type Tester, type Wire } from "../../../grader/author.ts";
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

/** Something registered on the student's server, whose handler runs here in the grader. */
export interface Fixture {
  definition: Json;
  name: string;
  /** Each run of its handler. */
  calls: Harness.Call[];
  /** What its latest run returned. A fresh value every time. */
  returned?: object;
}

type Behaviour = (call: Harness.Call) => Harness.Action | Promise<Harness.Action>;

/** Builds the student's server, with nothing on it yet. Unless told, its policy has seeded codes. */
export async function newServer(t: Tester, setup: Partial<Harness.Setup> = {}) {
  const info = { name: t.random.name(), version: `${t.random.int(1, 99)}.0.0` };
  const capabilities = { tools: {}, resources: {}, prompts: {} };
  const policy = seededPolicy(t);
  const remote = await t
    .harness<typeof Harness>()
    .createServer({ info, capabilities, policy, ...setup });
  let clients = 0;

  async function add(
    kind: Harness.Kind,
    fields: object,
    fresh: (call: Harness.Call) => object,
    behave?: Behaviour,
  ) {
    const definition = { name: t.random.name(), description: t.random.text(), ...fields };
    const fixture: Fixture = { definition, name: definition.name, calls: [] };
    t.note(`${kind}.add(${definition.name})`);
    await remote.add(kind, definition, (call) => {
      fixture.calls.push(call);
      if (behave) return behave(call);
      fixture.returned = fresh(call);
      return { returns: fixture.returned };
    });
    return fixture;
  }

  const block = () => ({ type: "text", text: t.random.text() });
  const contents = ({ inputs: [uri] }: Harness.Call) => ({
    contents: [{ uri: String(uri), text: t.random.text() }],
  });

  /** A new client that has said nothing yet. */
  async function connect() {
    const wire = t.wire("server", { name: clients++ > 0 ? `client ${clients}` : undefined });
    const session = await remote.connect(wire.receive);
    return Object.assign(wire.connect(session.deliver), { session });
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
      add(
        "tools",
        { inputSchema: ANY_ARGUMENTS, ...fields },
        () => ({ content: [block()] }),
        behave,
      ),
    resource: (fields: object = {}, behave?: Behaviour) =>
      add("resources", { uri: `notes://${t.random.name()}`, ...fields }, contents, behave),
    template: (uriTemplate: string) => add("templates", { uriTemplate }, contents),
    prompt: (fields: object = {}, behave?: Behaviour) =>
      add("prompts", fields, () => ({ messages: [{ role: "user", content: block() }] }), behave),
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
  const runs = fixture.calls.length - before;
  t.assert(
    runs === 1,
    `The handler of ${fixture.name} should run once, but ran ${runs} times.`,
    result,
  );
  t.match(result, fixture.returned, `The result of ${method}`);
  t.assert(!result.isError, "This call worked, yet its result says isError.", result);
  return fixture.calls[before] as Harness.Call;
}

export function calls(t: Tester, wire: Wire, tool: Fixture, args: object = {}) {
  return uses(t, wire, tool, "tools/call", { name: tool.name, arguments: args });
}

/** Fails the check if the fixture's handler runs at any time from now on. */
export function neverRuns(t: Tester, fixture: Fixture, why: string): void {
  const before = fixture.calls.length;
  t.atEnd(() =>
    t.assert(
      fixture.calls.length === before,
      `The handler of ${fixture.name} ran, although ${why}.`,
    ),
  );
}

export function gotInputs(t: Tester, call: Harness.Call, ...inputs: unknown[]): void {
  t.match(call.inputs, inputs.map(exactly), "What the handler was given");
}
