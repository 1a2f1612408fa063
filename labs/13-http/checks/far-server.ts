// The grader as the HTTP server of the student's client.

import { deferred, handled, type Json, type Tester } from "../../../grader/author.ts";
import { parseJson } from "../../../grader/engine/wire/json.ts";
import type * as Harness from "./harness.ts";
import { EVENT_STREAM, INITIALIZED, initialize, JSON_TYPE, welcome } from "./messages.ts";
import type { Incoming, Outgoing } from "./relayed-fetch.ts";
import { describe, type Headers } from "./visitor.ts";

/** One HTTP request from the student's client, and the ways to answer it. */
export type Visit = ReturnType<typeof toVisit>;

export const event = (message: Json) => `data: ${JSON.stringify(message)}\n\n`;

export async function startClient(t: Tester) {
  const url = `https://${t.random.name()}.test/mcp`;
  const wire = t.wire("client");
  /** What the transport has given to its receiver. */
  const delivered: Json[] = [];
  /** Requests that no check has taken yet. */
  const waiting: Visit[] = [];
  let arrival = deferred();

  const transport = await t.harness<typeof Harness>().dial(
    url,
    (message) => void delivered.push(message),
    (request, reply) => {
      t.note(describe(request.method, request.url, request.headers));
      if (request.body) wire.receive(request.body);
      waiting.push(toVisit(t, request, reply, (text) => wire.sent(text)));
      arrival.put();
    },
  );

  /** The next request, which must have this HTTP method. It fails at once if `sending` does. */
  async function next(method: string, what: string, sending?: Promise<unknown>): Promise<Visit> {
    while (waiting.length === 0) {
      arrival = deferred();
      const failure = sending?.then(() => arrival.value) ?? arrival.value;
      await t.until(Promise.race([arrival.value, failure]), `your client to send ${what}`);
    }
    const visit = waiting.shift() as Visit;
    const [sent, due] = [`${visit.method} ${visit.url}`, `${method} ${url}`];
    t.assert(sent === due, `Your client should send ${what} as ${due}, but sent ${sent}.`);
    return visit;
  }

  /** Has the transport send a message, and waits for its POST. */
  async function send(message: Json, how = transport.send) {
    const sending = handled(how(message));
    const visit = await next("POST", message.method ?? "a response", sending);
    t.match(visit.message, message, "The body of the POST");
    return { ...visit, sending, sent: () => t.until(sending, "send to finish") };
  }

  /** Plays the handshake, and turns the standing stream down. Returns the two later requests. */
  function shakeHands(sessionId?: string, version?: string): Promise<Visit[]> {
    return t.transcript.routine(async () => {
      const opening = await send(initialize(t));
      opening.json(
        welcome(opening.message, version),
        sessionId ? { "Mcp-Session-Id": sessionId } : {},
      );
      await opening.sent();
      const ready = await send(INITIALIZED);
      ready.status(202);
      const listening = await next("GET", "the request for the standing stream", ready.sending);
      listening.status(405);
      await ready.sent();
      return [ready, listening];
    });
  }

  /** Fails if the client has sent anything more. */
  async function expectNoMore(why: string): Promise<void> {
    await t.settle();
    const [more] = waiting;
    if (more)
      t.fail(`Your client sent ${more.message?.method ?? more.method}. ${why}`, more.message);
  }

  return { transport, delivered, next, send, shakeHands, expectNoMore };
}

function toVisit(t: Tester, request: Outgoing, reply: Incoming, record: (text: string) => void) {
  function head(status: number, headers: Headers): void {
    t.note(describe("answered", String(status), headers));
    reply.head(status, headers);
  }
  return {
    ...request,
    message: parseJson(request.body),
    isAborted: reply.isAborted,
    end: reply.end,
    status(status: number, body = "", type = "text/plain"): void {
      head(status, { "content-type": type });
      reply.write(body);
      reply.end();
    },
    json(message: Json, headers: Headers = {}): void {
      head(200, { "content-type": `${JSON_TYPE}; charset=utf-8`, ...headers });
      record(JSON.stringify(message));
      reply.write(JSON.stringify(message));
      reply.end();
    },
    /** Starts an event stream and leaves it open. `messages` are those that the chunks spell. */
    stream(chunks: (string | Buffer)[], messages: Json[] = []): void {
      head(200, { "content-type": `${EVENT_STREAM}; charset=utf-8` });
      this.more(chunks, messages);
    },
    more(chunks: (string | Buffer)[], messages: Json[]): void {
      for (const message of messages) record(JSON.stringify(message));
      for (const chunk of chunks) reply.write(chunk);
    },
  };
}
