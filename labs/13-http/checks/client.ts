// The student's client transport, with the grader as its HTTP server.

import {
  answerFetch,
  anyId,
  deferred,
  exactly,
  type HttpRequest,
  handled,
  type Json,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type { Message } from "../../01-json-rpc/messages.ts";
import type * as Harness from "./harness.ts";
import { INITIALIZED, initialize, initializeAnswer } from "./messages.ts";

export type Client = Awaited<ReturnType<typeof startClient>>;

export const sessionHeader = (id?: string) => (id ? { "Mcp-Session-Id": id } : undefined);

export async function startClient(t: Tester) {
  const url = `https://${t.random.plainName()}.test/mcp`;
  /** What the transport has given to its receiver. */
  const delivered: Json[] = [];
  /** Requests that no check has taken yet. */
  const waiting: HttpRequest[] = [];
  let arrival = deferred();
  const opening = initialize(t);

  function keep(request: HttpRequest): void {
    waiting.push(request);
    arrival.put();
  }
  const server = answerFetch(t, keep, t.wire("client"));
  const transport = await t
    .harness<typeof Harness>()
    .createTransport(url, (message) => void delivered.push(message), server);

  /** The next request, which must have this HTTP method. It fails at once if `sending` does. */
  async function next(method: string, what: string, sending?: Promise<unknown>) {
    let request = waiting.shift();
    for (; !request; request = waiting.shift()) {
      arrival = deferred();
      const failure = sending?.then(() => arrival.value) ?? arrival.value;
      await t.until(Promise.race([arrival.value, failure]), `your client to send ${what}`);
    }
    const [sent, due] = [`${request.method} ${request.url}`, `${method} ${url}`];
    t.assert(sent === due, `Your client should send ${what} as ${due}, but sent ${sent}.`);
    return request;
  }

  /** Has the transport send a message, and waits for its POST. */
  async function send<Given extends Message>(given: Given, how = transport.send) {
    const sending = handled(how(given));
    const request = await next("POST", "method" in given ? given.method : "a response", sending);
    t.match(request.message, exactly(given), "The body of the POST");
    return Object.assign(request, {
      given,
      sending,
      sent: () => t.until(sending, "send to finish"),
    });
  }

  /** Plays the handshake, and turns the GET stream down. Returns the two later requests. */
  function shakeHands(sessionId?: string, version?: string): Promise<HttpRequest[]> {
    return t.transcript.routine(async () => {
      const posted = await send(opening);
      posted.json(initializeAnswer(t, opening, version), sessionHeader(sessionId));
      await posted.sent();
      const ready = await send(INITIALIZED);
      ready.respond(202);
      const listening = await next("GET", "the request for the GET stream", ready.sending);
      listening.respond(405);
      await ready.sent();
      return [ready, listening];
    });
  }

  /** Plays a second handshake, which the transport begins. */
  async function renewSession(sending: Promise<unknown>, id?: string, version?: string) {
    const again = await next("POST", "a new initialize", sending);
    t.match(again.message, { method: "initialize" }, "The POST after the 404");
    t.about = "12";
    const pattern = { id: anyId, params: exactly(opening.params) };
    const asked = t.match(again.message, pattern, "The new initialize");
    again.expectHeader("Mcp-Session-Id", undefined, "the new initialize");
    await expectNoMore("It should wait for the answer to the new initialize.");
    again.json(initializeAnswer(t, asked, version), sessionHeader(id));
    const ready = await next("POST", INITIALIZED.method, sending);
    t.match(ready.message, { ...INITIALIZED, id: undefined }, "The POST after the new initialize");
    ready.expectHeader("Mcp-Session-Id", id, "the notification in the new session");
    await expectNoMore("It should wait until the handshake is complete.");
    ready.respond(202);
    (await next("GET", "the request for the GET stream", sending)).respond(405);
    t.about = undefined;
  }

  /** Fails if the client has sent anything more. */
  async function expectNoMore(why: string): Promise<void> {
    await t.settle();
    const [more] = waiting;
    if (more) t.fail(`Your client sent ${textOf(more.message?.method) || more.method}. ${why}`);
  }

  return { transport, delivered, next, send, shakeHands, renewSession, expectNoMore };
}
