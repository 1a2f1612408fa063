import type { IncomingHttpHeaders } from "node:http";
import { install } from "@sinonjs/fake-timers";
import { fakeClock } from "../../../grader/rig/harness/fake-clock.ts";
import {
  type FetchHandler,
  realFetch,
  relayedFetch,
} from "../../../grader/rig/harness/relayed-fetch.ts";
import type { Message, Response } from "../../01-json-rpc/messages.ts";
import type { Accept, Send } from "../../02-server/seams.ts";
import { type Endpoint, Refusal, writeJson } from "../exchange.ts";
import { type Fetch, HttpFailure } from "../fetching.ts";
import { HttpTransport } from "../http-client.ts";
import { type SessionOptions, sessionEndpoint } from "../http-endpoint.ts";
import { checkSender } from "../http-guard.ts";
import { type Bookmark, readReply } from "../http-post.ts";
import { Reply } from "../http-reply.ts";
import { createHttpServer, type HttpOptions, listen } from "../http-server.ts";

/** The methods of one Reply. `late` is sent right after the end. */
export interface ReplyControls {
  send: Send;
  finish(answer?: Response, status?: number, late?: Message): unknown;
}

/** The grader stands behind the student's server, as every Connection. */
export interface Handlers {
  opened(send: Send): unknown;
  /** `send` is the one in the extras. */
  handle(
    connection: number,
    message: Message,
    extras: object,
    send: Send | undefined,
    done: Done,
  ): unknown;
  closed(connection: number): unknown;
  /** A `signal` in the extras has fired. */
  aborted(): unknown;
  /** A request has come to /reply. */
  reply(reply: ReplyControls): unknown;
  /** A request has come to /cut. `refusal` waits for the status with which its body is refused. */
  reading(refusal: () => Promise<unknown>): unknown;
}

type Done = (answer?: Response) => unknown;

/** Beside /mcp, one path for each part, so that a part can pass before the next is written. */
export async function serve(handlers: Handlers, options: HttpOptions & SessionOptions) {
  const { clock, advance } = fakeClock();
  const sessions = sessionEndpoint(acceptFor(handlers), { ...options, clock });
  const routes: Record<string, Endpoint> = {
    "/door": async ({ response }) => void response.writeHead(204).end(),
    "/read": async ({ response, message }) => writeJson(response, 200, { read: await message() }),
    async "/cut"({ message }) {
      const refusal = message().then(
        () => undefined,
        (error) => error?.status,
      );
      handlers.reading(() => refusal);
    },
    async "/reply"({ response }) {
      const reply = new Reply(response);
      handlers.reply({
        send: (message) => reply.send(message),
        finish(answer, status, late) {
          reply.finish(answer, status);
          if (late) reply.send(late);
        },
      });
    },
    "/mcp"(exchange) {
      // What lab 17's guard will do.
      const user = exchange.header("x-user");
      const extras = { user, send() {} };
      return sessions(user ? Object.assign(exchange, { user, extras }) : exchange);
    },
  };
  return { ...(await listen(createHttpServer(routes, options))), advance };
}

/** The status with which `checkSender` refuses these headers, if it does. */
export function refusalOf(headers: IncomingHttpHeaders, allowed: string[]): number | undefined {
  try {
    checkSender(headers, allowed);
  } catch (error) {
    if (error instanceof Refusal) return error.status;
    throw error;
  }
}

/**
 * Puts what an attacker can work out, `Math.random` and the time, in the same state each time.
 * Returns the function that undoes it.
 */
export function resetRandomAndTime(): () => void {
  const { random } = Math;
  const time = install({ now: Date.UTC(2026, 0, 1), toFake: ["Date", "hrtime"] });
  let state = 123_456_789;
  Math.random = () => {
    state = (state * 48_271) % (2 ** 31 - 1);
    return state / 2 ** 31;
  };
  const [{ now }, { uptime }] = [performance, process];
  performance.now = process.uptime = () => 0;
  return () => {
    [Math.random, performance.now, process.uptime] = [random, now, uptime];
    time.uninstall();
  };
}

function acceptFor(handlers: Handlers): Accept {
  let count = 0;
  return (send) => {
    const connection = count++;
    handlers.opened((message) => send(message));
    return {
      handle: (message, extras = {}) =>
        new Promise((done) => {
          extras?.signal?.addEventListener("abort", () => handlers.aborted());
          handlers.handle(connection, message, extras, extras?.send, done);
        }),
      close: () => void handlers.closed(connection),
    };
  };
}

/** The student's transport. Without a `server`, it uses real sockets. */
export function createTransport(
  url: string,
  deliver: (message: Message) => unknown,
  server?: FetchHandler,
) {
  const { clock, advance } = fakeClock();
  const working: Fetch = server ? relayedFetch(server) : realFetch;
  let failsNext = false;
  let renewals = 0;
  let prepared: Message | undefined;
  const transport = new HttpTransport(url, {
    async fetch(to, init) {
      if (!failsNext) return working(to, init);
      failsNext = false;
      throw new TypeError("fetch failed");
    },
    clock,
    renewed: () => void renewals++,
  });
  const caller = new AbortController();
  transport.start({
    message(message) {
      deliver(message);
      if (prepared) void transport.send(prepared);
      prepared = undefined;
    },
    closed() {},
  });
  return {
    send: (message: Message) => transport.send(message),
    sendWithSignal: (message: Message) => transport.send(message, { signal: caller.signal }),
    /** Resolves with the fields of the HttpFailure, which an exception would lose on its way. */
    sendForFailure: (message: Message) => transport.send(message).catch(fieldsOfFailure),
    /** The receiver will send this from within its next `message`. */
    sendOnReceipt(message: Message): void {
      prepared = message;
    },
    /** The next `fetch` rejects, as it does when the network is down. */
    failNextFetch(): void {
      failsNext = true;
    },
    renewals: () => renewals,
    giveUp: () => caller.abort(),
    close: () => transport.close(),
    advance,
  };
}

function fieldsOfFailure(failure: unknown) {
  if (!(failure instanceof HttpFailure)) throw failure;
  return { status: failure.status, error: failure.error && { code: failure.error.code } };
}

/** All that `readReply` makes of a body. */
export async function readAll(body: string, type?: string) {
  const headers = type === undefined ? undefined : { "content-type": type };
  const bookmark: Bookmark = {};
  const messages: Message[] = [];
  const reply = new globalThis.Response(Buffer.from(body), { headers });
  for await (const message of readReply(reply, bookmark)) messages.push(message);
  return { messages, ...bookmark };
}
