// The engine's HTTP client, for a server on the network that may fail in any way.

import { setTimeout as sleep } from "node:timers/promises";
import { EVENT_STREAM, JSON_TYPE } from "../../engine/converse/bodies.ts";
import { type Fetch, networkFetch } from "../../engine/converse/fetch.ts";
import { SESSION_HEADER } from "../../engine/converse/headers.ts";
import { HttpClient, type HttpOptions } from "../../engine/converse/http-client.ts";
import type { HttpReply } from "../../engine/converse/http-reply.ts";
import type { Entry } from "../../engine/converse/transcript.ts";
import { type JsonObject, show } from "../../engine/wire/json.ts";
import { errorRule, warningRule } from "../findings.ts";
import { unreachable } from "./ending.ts";
import { FatalBreach, type Log } from "./log.ts";
import { GRACE_MS, seconds, within } from "./waiting.ts";

const REASONS: Record<string, string> = {
  ECONNREFUSED: "nothing listens there",
  ENOTFOUND: "there is no such host",
  ECONNRESET: "the connection was dropped",
  EPROTO: "it does not speak TLS. Try http://",
};

const rateLimited = warningRule("rate-limited", "http", {
  says: "A server limits how often it is asked.",
  link: "2025-11-25/server/tools#security-considerations",
});
const requestNot200 = errorRule("request-stream-202", "http", {
  says: "202 is for notifications. A request gets its response, with 200.",
  link: "2025-11-25/basic/transports#sending-messages-to-the-server",
});
const responseContentType = errorRule("response-content-type", "http", {
  says: "A request is answered as application/json or text/event-stream.",
  link: "2025-11-25/basic/transports#sending-messages-to-the-server",
});

export interface HttpTarget {
  url: string;
  /** The user's own. They may be secret, so they are never recorded. */
  headers: Record<string, string>;
}

export class Http extends HttpClient {
  private readonly log: Log;
  private readonly timeout: number;
  private readonly closeSockets: () => void;

  constructor(log: Log, { url, headers }: HttpTarget, timeout: number) {
    const network = networkFetch();
    super(log, url, watched(network.fetch, log));
    this.secretHeaders = headers;
    this.log = log;
    this.timeout = timeout;
    this.closeSockets = network.close;
  }

  /**
   * Resolves with the head of the reply, or undefined if none comes. The body is read by itself.
   * A signal takes the place of the time limit.
   */
  async attempt(
    method: string,
    options?: HttpOptions,
    body?: string,
  ): Promise<HttpReply | undefined> {
    const late = new AbortController();
    const { signal = late.signal } = options ?? {};
    const sending = this.exchange(method, body, { ...options, signal }).catch((error) => {
      if (!signal.aborted) throw error;
      return undefined;
    });
    const reply = await within(options?.signal ?? this.timeout, sending);
    if (!reply) {
      if (signal.aborted) return undefined;
      this.log.note(`no HTTP response in ${seconds(this.timeout)}`);
      late.abort();
    } else if (reply.status === 429) {
      const message = "The server limits requests, so its later answers would prove nothing.";
      throw new FatalBreach(rateLimited, message);
    }
    reply?.readToEnd();
    return reply;
  }

  /** What is left when a body ends with no response. A stream with ids may go on under GET. */
  async endOf(first: HttpReply): Promise<JsonObject | undefined> {
    const response = { id: first.request.message?.id, method: undefined };
    for (let reply: HttpReply | undefined = first; reply?.status === 200; ) {
      await reply.readToEnd();
      const { id, retry = 0 } = reply.parts.findLast((part) => part.id) ?? {};
      if (!id || this.wire.meta || this.wire.all(response).length > 0) break;
      const pause = sleep(Math.min(retry, this.timeout), 0, { ref: false });
      await Promise.race([this.log.aborted, pause]);
      reply = await this.attempt("GET", { headers: { "last-event-id": id } });
    }
    await first.readToEnd();
    // A response that has arrived wins the race against this.
    await new Promise(setImmediate);
    return first.refusal;
  }

  /** For the reply to a request that was accepted. */
  judgeHead({ status, type }: HttpReply, exchange: Entry[]): void {
    if (status !== 200) {
      const message = `A request got the status ${status}. Clients look for a result only under 200.`;
      this.log.report(requestNot200(message, { exchange }));
    } else if (type !== JSON_TYPE && type !== EVENT_STREAM) {
      const message = `A request was answered with the Content-Type ${show(type)}.`;
      this.log.report(responseContentType(message, { exchange }));
    }
  }

  async close(): Promise<void> {
    if (this.session[SESSION_HEADER])
      await within(GRACE_MS, this.attempt("DELETE")).catch(() => {});
    this.closeSockets();
  }
}

/** Says why a server cannot be reached, and shows the log every byte that it sends. */
function watched(fetch: Fetch, log: Log): Fetch {
  return async (url, init) => {
    const response = await fetch(url, init).catch((error: NodeJS.ErrnoException) => {
      const { origin, pathname } = new URL(url);
      // A TypeError would quote the header, which may be a secret.
      const said = error instanceof TypeError ? "a header cannot be sent" : error.message;
      const reason = REASONS[error.code ?? ""] ?? said;
      throw new FatalBreach(unreachable, `${init?.method} ${origin}${pathname} failed: ${reason}.`);
    });
    const admit = log.byteFilter();
    const filter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, stream) => (admit(chunk) ? stream.enqueue(chunk) : stream.terminate()),
    });
    return new Response(response.body?.pipeThrough(filter), response);
  };
}
