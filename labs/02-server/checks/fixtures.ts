import {
  type Action,
  connector,
  exactly,
  type Json,
  type Received,
  show,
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

/** Optional fields that any definition, or a server's info, may have. */
export function optionalFields(t: Tester) {
  const icons = [{ src: `https://example.com/${t.random.plainName()}.png` }];
  return { title: t.random.text(), icons, _meta: { rank: 0 }, [t.random.name()]: false };
}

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
    const adding = remote.add(kind, definition, (inputs, context) => {
      const call = { inputs, context };
      fixture.calls.push(call);
      if (behave) return behave(call);
      fixture.returned = fresh(call);
      return { returns: fixture.returned };
    });
    // Calls arrive in order, so waiting for this one would only cost time.
    adding.catch(t.abort);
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
      // Only a server that may announce something has to have seen the last message by now.
      if (setup.capabilities) await t.settle();
      return wire;
    },
    tool: (fields: object = {}, behave?: Behaviour) =>
      add("tools", { inputSchema: ANY_ARGUMENTS, ...fields }, result, behave),
    async resource(fields: object = {}, behave?: Behaviour) {
      const withUri = { uri: `notes://${t.random.name()}`, ...fields };
      return Object.assign(await add("resources", withUri, contents, behave), { uri: withUri.uri });
    },
    template: (uriTemplate: string, fields: object = {}, behave?: Behaviour) =>
      add("templates", { uriTemplate, ...fields }, contents, behave),
    prompt: (fields: object = {}, behave?: Behaviour) => add("prompts", fields, messages, behave),
    /** Adds an entry under the same name or URI, with another description and handler. */
    replace(kind: Harness.Kind, { definition }: Fixture) {
      const fresh = { tools: result, resources: contents, templates: contents, prompts: messages };
      return add(kind, { ...definition, description: t.random.text() }, fresh[kind]);
    },
    remove(kind: Harness.Kind, key: string) {
      t.note(`${kind}.remove(${key})`);
      return remote.remove(kind, key);
    },
  };
}

export type TestServer = Awaited<ReturnType<typeof newServer>>;

/** One handler of each kind that behaves like this, with the request that runs it and its TODO. */
export async function oneOfEachKind(t: Tester, server: TestServer, behave?: Behaviour) {
  const folder = `notes://${t.random.name()}`;
  const [tool, resource, template, prompt] = [
    await server.tool({}, behave),
    await server.resource({ mimeType: "text/plain" }, behave),
    await server.template(`${folder}/{id}`, { mimeType: "text/plain" }, behave),
    await server.prompt({}, behave),
  ];
  const entry = (kind: Harness.Kind, fixture: Fixture, key: string, todo: string) => ({
    kind,
    fixture,
    key,
    todo,
  });
  const read = (uri: string) => ({ method: "resources/read", params: { uri } });
  const byName = (method: string, { name }: Fixture) => ({ method, params: { name } });
  return [
    { ...entry("tools", tool, tool.name, "A5"), ...byName("tools/call", tool) },
    { ...entry("resources", resource, resource.uri, "B2 read"), ...read(resource.uri) },
    {
      ...entry("templates", template, `${folder}/{id}`, "B3 readFromTemplate"),
      ...read(`${folder}/1`),
    },
    { ...entry("prompts", prompt, prompt.name, "B5"), ...byName("prompts/get", prompt) },
  ];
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

/** Each of these params must be refused with the code. They are sent together, which is quicker. */
export async function refusesAll(
  t: Tester,
  wire: Wire,
  method: string,
  each: (object | undefined)[],
  code: number,
) {
  const [start, violations] = [t.transcript.entries.length, t.violations.length];
  const responses = await Promise.all(each.map((params) => wire.request(method, params)));
  const at = responses.findIndex(({ error }) => error?.code !== code);
  if (at < 0) return responses;
  // The one that went wrong is easier to read by itself.
  if (t.violations.length === violations) t.transcript.cutAt(start);
  await wire.error(method, each[at], code);
  return t.fail(`Sent together with others, this ${method} got ${show(responses[at])}.`);
}

/** The result of a request that is sent while a slow call runs. It must not wait for that. */
export async function overtakes(
  t: Tester,
  wire: Wire,
  method: string,
  params?: object,
  id?: number,
) {
  const before = wire.heard.length;
  const result = wire.result(method, params, id);
  await t.settle();
  t.assert(wire.heard.length > before, `This ${method} gets no answer while a slow call runs.`);
  return result;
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
