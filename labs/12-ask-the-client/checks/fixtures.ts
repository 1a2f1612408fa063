import {
  type Deferred,
  deferred,
  type Json,
  type Remote,
  type Tester,
  type Wire,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import type * as ClientEnd from "./harness-client.ts";
import type * as ServerEnd from "./harness-server.ts";

export const ELICIT = "elicitation/create";
export const SAMPLE = "sampling/createMessage";
export const LIST_ROOTS = "roots/list";

export const ALL_THREE = { elicitation: { form: {} }, sampling: {}, roots: {} };

export const textResult = (text: string) => ({ content: [{ type: "text" as const, text }] });

export const someRoots = (t: Tester) =>
  [1, 2].map(() => ({ uri: `file:///projects/${t.random.name()}`, name: t.random.text() }));

export function somePrompt(t: Tester, maxTokens = t.random.int(10, 99)) {
  const content = { type: "text" as const, text: t.random.text() };
  return {
    messages: [{ role: "user" as const, content }],
    maxTokens,
    systemPrompt: t.random.text(),
  };
}

export function someGeneration(t: Tester) {
  const content = { type: "text" as const, text: t.random.text() };
  return { role: "assistant" as const, content, model: t.random.name(), stopReason: "endTurn" };
}

export function someForm(t: Tester) {
  const properties = { city: { type: "string" }, nights: { type: "integer", minimum: 1 } };
  return {
    message: t.random.text(),
    requestedSchema: { type: "object", properties, required: ["city"] },
  };
}

export function somePage(t: Tester, url = `https://${t.random.int(1000, 9999)}.invalid/sign-in`) {
  return { mode: "url", message: t.random.text(), url, elicitationId: t.random.name() };
}

/** The student's server, with a tool that runs for as long as the check likes. */
export async function newServer(t: Tester, { guarded = false } = {}) {
  const remote = await t.harness<typeof Harness>().createServer(guarded);
  const name = t.random.name();
  let next: Deferred<Remote<ServerEnd.Controls>> = deferred();
  await remote.addSlowTool(name, (controls) => next.put(controls as Json));
  let clients = 0;

  /** A new client that has said nothing yet. */
  async function connect(added?: (wire: Wire) => ServerEnd.Added) {
    const wire = t.wire("server", { name: clients++ > 0 ? `client ${clients}` : undefined });
    const connection = await remote.connect(wire.receive, added?.(wire));
    return Object.assign(wire.connect(connection.deliver), { connection });
  }

  return {
    remote,
    connect,
    /** A new client that has finished the handshake. */
    async client(capabilities: object = ALL_THREE, added?: (wire: Wire) => ServerEnd.Added) {
      const wire = await connect(added);
      await wire.open("legacy", capabilities);
      return wire;
    },
    /** Calls the tool, and waits until its handler is running. */
    async call(wire: Wire, chosenId?: string | number) {
      next = deferred();
      const id = wire.send("tools/call", { name }, chosenId);
      const controls = await t.until(next.value, `the handler of ${name} to start`);
      return {
        ...controls,
        /** Lets the handler return, and checks that its result comes back. */
        async succeeds(): Promise<void> {
          const text = t.random.text();
          await controls.finish(text);
          const response = await wire.responseTo(id, "tools/call");
          t.match(response, { result: textResult(text) }, "The answer to tools/call");
        },
      };
    },
  };
}

/** The student's host. The person and the model in `setup` run here in the grader. */
export async function newHost(t: Tester, setup: ClientEnd.Setup) {
  const remote = await t.harness<typeof Harness>().createHost(setup);
  let servers = 0;

  /** A new server, played by the grader, to which the host has said nothing yet. */
  async function open() {
    const wire = t.wire("client", { name: servers++ > 0 ? `server ${servers}` : undefined });
    const end = await remote.open(wire.receive);
    return Object.assign(wire.connect(end.deliver), { host: end });
  }

  return {
    remote,
    open,
    /** A new server whose questions the host answers. */
    async server() {
      const wire = await open();
      await wire.host.skipHandshake();
      return wire;
    },
  };
}
