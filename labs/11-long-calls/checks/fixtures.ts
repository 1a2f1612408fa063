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

export const CANCELLED = "notifications/cancelled";
export const LOG = "notifications/message";
export const PROGRESS = "notifications/progress";

export const textResult = (text: string) => ({ content: [{ type: "text", text }] });

/** The student's server with these wrappers. */
export async function newServer(t: Tester, setup: ServerEnd.Setup) {
  const remote = await t.harness<typeof Harness>().createServer(setup);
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
    async client(added?: (wire: Wire) => ServerEnd.Added) {
      const wire = await connect(added);
      await wire.open();
      return wire;
    },
  };
}

/** The same, with a tool that runs for as long as the check likes. */
export async function newSlowServer(t: Tester, setup: ServerEnd.Setup) {
  const server = await newServer(t, setup);
  const name = t.random.name();
  let next: Deferred<Remote<ServerEnd.Controls>> = deferred();
  await server.remote.addSlowTool(name, (controls) => next.put(controls as Json));

  /** Call it just before the tool is called. */
  function nextRun() {
    next = deferred();
    return t.until(next.value, `the handler of ${name} to start`);
  }

  return {
    ...server,
    name,
    nextRun,
    /** Calls the tool, and waits until its handler is running. */
    async call(wire: Wire, _meta?: object, chosenId?: string | number) {
      const run = nextRun();
      const id = wire.send("tools/call", { name, _meta }, chosenId);
      const controls = await run;
      return {
        ...controls,
        id,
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

/** The params of every such notification so far. */
export async function heard(t: Tester, wire: Wire, method: string): Promise<Json[]> {
  await t.settle();
  return wire.all({ method }).map(({ params }) => params);
}

/** The student's link with these wrappers, and the grader as its server. */
export async function newLink(t: Tester, setup: ClientEnd.Setup) {
  const wire = t.wire("client");
  const marker = t.random.name();
  const remote = await t.harness<typeof Harness>().createLink(setup, (text, arrived) => {
    wire.receive(text);
    const message = wire.heard.at(-1);
    const lost = `The caller's options did not reach the transport with this ${message?.method}.`;
    t.atEnd(() => t.assert(message?.id === undefined || arrived === marker, lost, message));
  });
  wire.connect(remote.deliver);

  const start = (method: string, params: Json = {}, options: ClientEnd.Options = {}) =>
    remote.start(method, params, { ...options, marker });

  return {
    wire,
    remote,
    start,
    /** Starts a tools/call, and waits for its request. */
    async call(options: ClientEnd.Options = {}, _meta?: object) {
      const params = { name: t.random.name(), ...(_meta && { _meta }) };
      const reports: Json[] = [];
      const onProgress = options.onProgress && ((report: Json) => void reports.push(report));
      const call = await start("tools/call", params, { ...options, onProgress });
      const request = await wire.expect("tools/call");
      t.match(request.params, params, "The params of tools/call");
      return {
        ...call,
        request,
        reports,
        sendProgress(report: object): void {
          wire.notify(PROGRESS, { ...report, progressToken: request.params._meta?.progressToken });
        },
        /** Answers the request, and checks that the caller gets the result. */
        async succeeds(): Promise<void> {
          const result = textResult(t.random.text());
          wire.reply(request, result);
          t.match(await t.until(call.answer(), "the call to end"), result, "What the caller got");
        },
      };
    },
    async wait(ms: number): Promise<void> {
      await t.settle();
      t.note(`${ms} ms pass`);
      await remote.advance(ms);
      await t.settle();
    },
  };
}

/** Options of a caller that wants progress. What it hears ends up in the call's `reports`. */
export const WANTS_PROGRESS = { onProgress: () => {} };
