import {
  brief,
  checkGroup,
  exactly,
  type HttpRequest,
  handled,
  legacy,
} from "../../../grader/author.ts";
import { type Client, startClient } from "./client.ts";
import { answerTo, call, initialize, notification, request, toolAnswer } from "./messages.ts";
import { SESSIONS } from "./sessions.ts";

export const renewing = checkGroup({ category: "lifecycle", about: "9 send" }, [
  {
    id: "renews",
    title: "After a 404, the call is repeated in a new session",
    points: 3,
    rule: legacy(SESSIONS, "A client whose session id gets 404 initializes again, without it."),
    nudge: "this.agreed may change while a request is out. Which agreement did this one use?",
    outline:
      "In send, keep this.agreed in a constant before you deliver. On a 404, await this.renew with that constant, and deliver again with the same signal. In shakeHandsAgain, await this.deliver for the initialize request, and then for notifications/initialized.",
    async run(t) {
      const client = await startClient(t);
      await client.shakeHands(t.random.name());
      const [early, late] = [await client.send(call(t)), await client.send(call(t))];
      early.respond(404);
      const id = t.random.name();
      await client.renewSession(early.sending, id);
      for (const lost of [early, late]) {
        if (lost === late) late.respond(404);
        const again = await client.next("POST", "the call once more", lost.sending);
        t.match(again.message, exactly(lost.given), "The POST once the new session is open");
        again.expectHeader("Mcp-Session-Id", id, "the repeated call");
        const answer = toolAnswer(t, lost.given);
        again.json(answer);
        await lost.sent();
        t.match(client.delivered.at(-1), answer, "What the receiver got");
      }

      t.note(
        "that session is lost too, and the server restarts with an older version and no sessions",
      );
      const lost = await client.send(call(t), client.transport.sendWithSignal);
      lost.respond(404);
      await client.renewSession(lost.sending, undefined, "2025-06-18");
      const again = await client.next("POST", "the call once more", lost.sending);
      again.expectHeader("Mcp-Session-Id", undefined, "the repeated call");
      again.expectHeader("MCP-Protocol-Version", "2025-06-18", "the repeated call");
      t.match(await client.transport.renewals(), 2, "The number of times that `renewed` ran");
      await client.transport.giveUp();
      t.assert(
        await again.isAborted(),
        "The caller's signal fired, but the fetch of the repeated call was not aborted.",
      );
    },
  },
  {
    id: "repeats-nothing-else",
    title: "No other failure makes a call run twice",
    category: "error-codes",
    points: 2,
    rule: brief("A request is repeated once, and only after a 404 to its session id."),
    nudge: "After a 500, the tool may well have run. And a wrong URL gives 404 for ever.",
    outline:
      "Renew only for an HttpFailure with status 404 under an agreement with an id. Then repeat only if isRequest(message). Otherwise throw the failure.",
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
      await client.renewSession(lost.sending, t.random.name());
      await refuse(client, await client.next("POST", "the call", lost.sending), lost.sending, 404);
      for (const status of [500, 400, 401, 410, 503]) {
        const broken = await client.send(call(t));
        await refuse(client, broken, broken.sending, status);
      }

      const question = request(t, "ping");
      (await client.send(call(t))).stream([question]);
      for (const [what, message] of [
        ["A response", answerTo(question, {})],
        ["A notification", notification("notifications/cancelled", { requestId: lost.given.id })],
      ] as const) {
        const stale = await client.send(message, client.transport.sendForFailure);
        stale.respond(404);
        await client.renewSession(stale.sending, t.random.name());
        await client.expectNoMore(`${what} is never repeated: it belongs to the old session.`);
        t.match(
          await stale.sent(),
          { status: 404 },
          `${what} got 404. The HttpFailure from its send`,
        );
      }

      const doomed = await client.send(call(t));
      doomed.respond(404);
      const opening = await client.next("POST", "a new initialize", doomed.sending);
      await refuse(client, opening, doomed.sending, 503);

      t.note("another server, which keeps no sessions");
      const sessionless = await startClient(t);
      const first = await sessionless.send(initialize(t));
      await refuse(sessionless, first, first.sending, 404);
      await sessionless.shakeHands();
      const astray = await sessionless.send(call(t));
      await refuse(sessionless, astray, astray.sending, 404);

      t.note("at the first server, the next fetch rejects, as when the network is down");
      await client.transport.failNextFetch();
      const offline = client.transport.send(call(t));
      await client.expectNoMore("After a network error, the call should simply fail.");
      await t.rejection(offline, "A call whose fetch rejects");
    },
  },
  {
    id: "goodbye",
    title: "Closing ends the session with DELETE",
    points: 1,
    about: "13",
    rule: brief("A client that has a session sends DELETE when it closes."),
    nudge: "How does the server know which session to end?",
    outline:
      'Return if agreed has no sessionId. Otherwise await this.fetch(this.url, { method: "DELETE", headers: this.headers(agreed) }).',
    async run(t) {
      const { shakeHands, transport, next } = await startClient(t);
      const id = t.random.name();
      await shakeHands(id, "2025-06-18");
      const closing = handled(transport.close());
      const goodbye = await next("DELETE", "the end of its session", closing);
      goodbye.expectHeader("Mcp-Session-Id", id, "the DELETE");
      goodbye.expectHeader("MCP-Protocol-Version", "2025-06-18", "the DELETE");
      await t.settle();
      t.assert(
        !(await goodbye.isAborted()),
        "The DELETE was aborted before its reply. Is an `await` missing?",
      );
      goodbye.respond(204);
      await t.until(closing, "close to finish");

      t.note("the next server has gone, so the fetch of the DELETE rejects");
      const deserted = await startClient(t);
      await deserted.shakeHands(id);
      await deserted.transport.failNextFetch();
      await t.until(deserted.transport.close(), "close to finish");

      const sessionless = await startClient(t);
      await sessionless.shakeHands();
      handled(sessionless.transport.close());
      await sessionless.expectNoMore("This server gave no session that could be ended.");
    },
  },
]);
