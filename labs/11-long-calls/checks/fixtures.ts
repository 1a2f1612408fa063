import {
  connector,
  type Json,
  passTime,
  type Sent,
  slowTool,
  someToolResult,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import type * as ClientEnd from "./harness-client.ts";
import type * as ServerEnd from "./harness-server.ts";

export const CANCELLED = "notifications/cancelled";
export const LOG = "notifications/message";
export const PROGRESS = "notifications/progress";

/** The student's server with these wrappers. */
export async function newServer(t: Tester, setup: Sent<ServerEnd.Setup>) {
  const remote = await t.harness<typeof Harness>().createServer(setup);
  const connect = connector(t, "server", remote.connect);
  return {
    remote,
    /** A new client that has said nothing yet. */
    connect,
    /** A new client that has finished the handshake. */
    async client(...args: Parameters<typeof connect>) {
      const wire = await connect(...args);
      await wire.open();
      return wire;
    },
  };
}

/** The same, with a tool that runs for as long as the check likes. */
export async function newSlowServer(t: Tester, setup: Sent<ServerEnd.Setup>) {
  const server = await newServer(t, setup);
  return { ...server, ...(await slowTool(t, server.remote.addSlowTool)) };
}

/** The student's link with these wrappers, and the grader as its server. */
export async function newLink(t: Tester, setup: ClientEnd.Setup) {
  const wire = t.wire("client");
  const marker = t.random.name();
  const remote = await t.harness<typeof Harness>().createLink(setup, (text, arrived) => {
    wire.receive(text);
    const message = wire.heard.at(-1);
    const isLost = message?.id !== undefined && arrived !== marker;
    const lost = `The caller's options did not reach the transport with this ${textOf(message?.method)}.`;
    t.atEnd(() => t.assert(!isLost, lost, message));
  });
  wire.connect(remote.deliver);

  const start = (method: string, params = {}, options: Sent<ClientEnd.Options> = {}) =>
    remote.start(method, params, { ...options, marker });

  return {
    wire,
    remote,
    start,
    /** Starts a tools/call, and waits for its request. */
    async call(options: Sent<ClientEnd.Options> = {}, _meta?: object) {
      const params = { name: t.random.name(), ...(_meta && { _meta }) };
      const reports: Json[] = [];
      const onProgress = options.onProgress && ((report: Json) => reports.push(report));
      const call = await start("tools/call", params, { ...options, onProgress });
      const request = await wire.expect("tools/call", params);
      return {
        ...call,
        request,
        reports,
        sendProgress(report: object): void {
          wire.notify(PROGRESS, { ...report, progressToken: request.params?._meta?.progressToken });
        },
        /** Answers the request, and checks that the caller gets the result. */
        async succeeds(): Promise<void> {
          const result = someToolResult(t);
          wire.reply(request, result);
          t.match(await t.until(call.result(), "the call to end"), result, "What the caller got");
        },
        /** Refuses the request, and checks that the call fails. */
        async fails(): Promise<void> {
          wire.refuse(request, -32603, t.random.text());
          await t.rejection(call.result(), "A call that got an error");
        },
      };
    },
    wait: (ms: number) => passTime(t, remote, ms),
  };
}

/** Options of a caller that wants progress. What it hears ends up in the call's `reports`. */
export const WANTS_PROGRESS = { onProgress: () => {} };
