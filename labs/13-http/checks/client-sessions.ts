import { brief, type Check, type HttpRequest, handled, legacy } from "../../../grader/author.ts";
import { type Client, startClient } from "./client.ts";
import { answerTo, call, errorFor, initialize, request, toolAnswer } from "./messages.ts";
import { SESSIONS, VERSION_HEADER } from "./sessions.ts";

export const clientSessions: Check[] = [
  {
    id: "sends-session-id",
    title: "The session id goes back on every later request",
    category: "lifecycle",
    points: 2,
    about: "11 headers",
    rule: legacy(SESSIONS, "A client that was given a session id sends it from then on."),
    hints: {
      nudge:
        "Remember before you hand the response on: the receiver sends its next message at once.",
      outline: 'reply.headers.get("mcp-session-id") is null if the server keeps no sessions.',
    },
    async run(t) {
      for (const id of [t.random.name(), undefined]) {
        const { shakeHands, send } = await startClient(t);
        for (const { method, headers } of [...(await shakeHands(id)), await send(call(t))]) {
          t.match(headers["mcp-session-id"], id, `The Mcp-Session-Id of a later ${method}`);
        }
      }
    },
  },
  {
    id: "sends-version",
    title: "The agreed version goes on every later request",
    category: "lifecycle",
    points: 2,
    about: "11 headers",
    rule: legacy(VERSION_HEADER, "After initialize, each request names the version in a header."),
    hints: {
      nudge: "The server may answer with another version than the one that was asked for.",
      outline: "Keep answer.result.protocolVersion, and return it from headers.",
    },
    async run(t) {
      for (const version of ["2025-11-25", "2025-06-18"]) {
        const { shakeHands, send } = await startClient(t);
        const later = [...(await shakeHands(undefined, version)), await send(call(t))];
        for (const { method, headers } of later) {
          const what = `The MCP-Protocol-Version of a later ${method}`;
          t.match(headers["mcp-protocol-version"], version, what);
        }
      }

      t.note("a server turns initialize down, so that nothing is agreed");
      const { send, delivered } = await startClient(t);
      const opening = await send(initialize(t));
      const refusal = errorFor(t, opening.given);
      opening.json(refusal);
      await opening.sent();
      t.match(delivered, [{ error: refusal.error }], "What the receiver got");
    },
  },
  {
    id: "renews",
    title: "After a 404, a new session takes the call",
    category: "lifecycle",
    points: 3,
    about: "9 send",
    rule: legacy(SESSIONS, "A client whose session id gets 404 initializes again, without it."),
    hints: {
      nudge: "this.agreed may change while a request is out. Which agreement did this one use?",
      outline:
        "Note this.agreed, try deliver, and on a 404 await this.renew(it) and deliver again.",
    },
    async run(t) {
      const client = await startClient(t);
      await client.shakeHands(t.random.name());
      const [early, late] = [await client.send(call(t)), await client.send(call(t))];
      early.respond(404);
      const id = await client.renewSession(early.sending);
      for (const lost of [early, late]) {
        if (lost === late) late.respond(404);
        const again = await client.next("POST", "the call once more", lost.sending);
        t.match(again.message, lost.given, "The POST once the new session is open");
        t.match(again.headers["mcp-session-id"], id, "The Mcp-Session-Id of the repeated call");
        const answer = toolAnswer(t, lost.given);
        again.json(answer);
        await lost.sent();
        t.match(client.delivered.at(-1), answer, "What the receiver got");
      }
    },
  },
  {
    id: "repeats-nothing-else",
    title: "No other failure makes a call run twice",
    category: "error-codes",
    points: 2,
    about: "9 send",
    rule: brief("A request is repeated once, and only after a 404 to its session id."),
    hints: {
      nudge: "After a 500, the tool may well have run. And a wrong URL gives 404 for ever.",
      outline:
        "Renew only for an HttpFailure with status 404 under an agreement with an id. Then repeat only if isRequest(message).",
    },
    async run(t) {
      async function refuse(
        client: Client,
        post: HttpRequest,
        sending: Promise<unknown>,
        status: number,
      ) {
        post.respond(status);
        await client.expectNoMore(`After this ${status}, the call should simply fail.`);
        const error = await t.rejection(sending, `A call that gets this ${status}`);
        t.match(error.name, "HttpFailure", `The name of the error for HTTP ${status}`);
      }
      const client = await startClient(t);
      await client.shakeHands(t.random.name());
      const lost = await client.send(call(t));
      lost.respond(404);
      await client.renewSession(lost.sending);
      await refuse(client, await client.next("POST", "the call", lost.sending), lost.sending, 404);
      const broken = await client.send(call(t));
      await refuse(client, broken, broken.sending, 500);

      const question = request(t, "ping");
      (await client.send(call(t))).stream([question]);
      const stale = await client.send(answerTo(question, {}));
      stale.respond(404);
      await client.renewSession(stale.sending.catch(() => {}));
      await client.expectNoMore(
        "A response is never repeated: in a new session, its id may name another question.",
      );
      await t.rejection(stale.sending, "A response that gets 404");

      t.note("another server, which keeps no sessions");
      const sessionless = await startClient(t);
      const opening = await sessionless.send(initialize(t));
      await refuse(sessionless, opening, opening.sending, 404);
      await sessionless.shakeHands();
      const astray = await sessionless.send(call(t));
      await refuse(sessionless, astray, astray.sending, 404);
    },
  },
  {
    id: "goodbye",
    title: "Closing ends the session with DELETE",
    category: "lifecycle",
    points: 1,
    about: "13",
    rule: brief("A client that has a session sends DELETE when it closes."),
    hints: {
      nudge: "How does the server know which session to end?",
      outline: 'this.fetch(this.url, { method: "DELETE", headers: this.headers(agreed) })',
    },
    async run(t) {
      const { shakeHands, transport, next } = await startClient(t);
      const id = t.random.name();
      await shakeHands(id);
      const closing = handled(transport.close());
      const goodbye = await next("DELETE", "its goodbye", closing);
      const headers = { "mcp-session-id": id, "mcp-protocol-version": "2025-11-25" };
      t.match(goodbye.headers, headers, "The headers of the DELETE");
      goodbye.respond(t.random.pick([204, 405]));
      await t.until(closing, "close to finish");

      const sessionless = await startClient(t);
      await sessionless.shakeHands();
      handled(sessionless.transport.close());
      await sessionless.expectNoMore("This server gave no session that could be ended.");
    },
  },
];
