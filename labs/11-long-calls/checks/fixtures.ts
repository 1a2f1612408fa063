import {
  connector,
  type Json,
  passTime,
  type Sent,
  slowTool,
  someError,
  someToolResult,
  type Tester,
  textOf,
  type Wire,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import type * as ClientEnd from "./harness-client.ts";
import type * as ServerEnd from "./harness-server.ts";

export const CANCELLED = "notifications/cancelled";
export const LOG = "notifications/message";
/** Stands for progress and logs, so that a check needs no other TODO. */
export const CUSTOM = "notifications/lab/custom";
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

/**
 * The student's link with these wrappers, and the grader as its server. Unless it is `unmarked`,
 * each request has an option that must reach the transport.
 */
export async function newLink(
  t: Tester,
  { unmarked, ...setup }: ClientEnd.Setup & { unmarked?: boolean },
) {
  const wire = t.wire("client");
  const marker = t.random.name();
  const remote = await t.harness<typeof Harness>().createLink(setup, (text, arrived) => {
    wire.receive(text);
    const message = wire.heard.at(-1);
    const isLost = !unmarked && message?.id !== undefined && arrived !== marker;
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
      const params = {
        name: t.random.name(),
        arguments: { text: t.random.text() },
        ...(_meta && { _meta }),
      };
      const reports: Json[] = [];
      const onProgress = options.onProgress && ((report: Json) => reports.push(report));
      const call = await start("tools/call", params, { ...options, onProgress });
      const request = await unlessItThrows(call, wire.expect("tools/call", params));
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
          const error = someError(t);
          wire.refuse(request, error.code, error.message, error.data);
          const got = await t.rejection(call.result(), "A call that got an error");
          t.match(got, error, "The caller's exception");
        },
      };
    },
    wait: (ms: number) => passTime(t, remote, ms),
  };
}

/** Waits for a request of this call. If the call throws instead, that exception is the failure. */
export function unlessItThrows<T>(call: { result(): Promise<unknown> }, request: Promise<T>) {
  return Promise.race([request, call.result().then(() => request)]);
}

export type Call = Awaited<ReturnType<Awaited<ReturnType<typeof newLink>>["call"]>>;

/** The caller fires its signal, and the call must end at once. */
export async function givesUp(t: Tester, call: Pick<Call, "abort" | "isWaiting" | "result">) {
  // If the options were lost altogether, that is the clearer message.
  t.takeLastLook();
  t.note("The caller fires its signal");
  await call.abort();
  await t.settle();
  t.assert(
    !(await call.isWaiting()),
    "The caller fired its own signal, but the call is still waiting.",
  );
  return t.rejection(call.result(), "A call whose caller fired its own signal");
}

/** The student's `withCancelNotices` alone, and the grader as its server. */
export function newNoticeTransport(t: Tester) {
  return connector(t, "client", t.harness<typeof Harness>().noticeTransport)();
}

/** Cancels a request of the student's server. */
export async function cancel(t: Tester, wire: Wire, requestId: unknown): Promise<void> {
  wire.notify(CANCELLED, { requestId, reason: t.random.text() });
  await t.settle();
}

/** Fails unless the handler's context still has what the transport and the request put there. */
export async function keepsContext(t: Tester, server: Awaited<ReturnType<typeof newSlowServer>>) {
  const [marker, _meta] = [t.random.name(), { trace: t.random.text() }];
  const wire = await server.client({ marker, signal: true });
  const call = await server.call(wire, { _meta });
  t.match(call, { meta: _meta, marker, client: {} }, "The handler's context");
  await wire.remote.abort();
  t.assert(await call.isAborted(), "The request's `signal` did not reach the handler's context.");
  await call.succeeds();
}

/** Options of a caller that wants progress. What it hears ends up in the call's `reports`. */
export const WANTS_PROGRESS = { onProgress: () => {} };
