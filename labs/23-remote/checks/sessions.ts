import {
  AUTHORIZATION,
  accept,
  bearer,
  brief,
  checkGroup,
  DECLINE,
  ELICIT,
  initializeParams,
  legacy,
  show,
} from "../../../grader/author.ts";
import { NO_TOKEN, reveals, SESSION_ID } from "./client.ts";
import { Deployment, READ, WRITE } from "./deployment.ts";
import { proofreadHalf } from "./tokens.ts";

const SESSION_MANAGEMENT = "basic/transports#session-management";
const CANCELLED = "notifications/cancelled";
const METHODS = ["POST", "GET", "DELETE"];

export const sessions = checkGroup({ points: 2, about: "3" }, [
  {
    id: "session-opens",
    title: "Each client of 2025-11-25 gets a session with a random id",
    category: "lifecycle",
    rule: brief("`initialize` opens a session with a random id."),
    nudge: "Does `serveMcp` send these clients to `sessions`? The SDK can tell you which they are.",
    outline:
      "In `serveMcp`, branch on `await isLegacyRequest(request)`. With no session id, make a server and a transport with `sessionIdGenerator: randomUUID`, and connect them. Store the session in `onsessioninitialized`. Every request ends in `transport.handleRequest(request, { authInfo })`.",
    async run(t) {
      const deployment = new Deployment(t);
      const first = await deployment.connect("legacy");
      const second = await deployment.connect("legacy", first.user);
      const elsewhere = await deployment.client("legacy", first.user);
      elsewhere.instance = await deployment.start();
      await elsewhere.initialize();
      t.assert(first.sessionId !== second.sessionId, "Two clients got the same session id.");
      const foreseeable = "A second instance began with the same session id, so it is not random.";
      t.assert(first.sessionId !== elsewhere.sessionId, foreseeable);
      const draft = deployment.give(first.user);
      for (const client of [first, second]) {
        t.assert(reveals(await client.call("list_drafts"), draft), "list_drafts lacks a draft.");
      }
    },
  },
  {
    id: "session-question",
    title: "In 2025-11-25, the user is asked before a draft is deleted",
    category: "transport",
    points: 3,
    rule: brief("Clients of 2025-11-25 keep elicitation."),
    nudge: "The answer is a POST of its own. Does it reach the transport that sent the question?",
    outline:
      "Look up the transport by the Mcp-Session-Id header. Leave `enableJsonResponse` off: the question travels on the call's own stream.",
    async run(t) {
      const deployment = new Deployment(t);
      const one = await deployment.connect("legacy");
      const other = await deployment.connect("legacy", one.user);
      const [kept, deleted] = [deployment.give(one.user), deployment.give(one.user)];
      const calls = [await one.askedToDelete(kept), await other.askedToDelete(deleted)] as const;
      await one.answers(calls[0], DECLINE);
      await other.answers(calls[1], accept({}));
      deployment.mustHave(one.user, kept, "The user declined, but the draft is gone.");
      deployment.mustLack(one.user, deleted, "The user confirmed, but the draft is still there.");
    },
  },
  {
    id: "session-cancellation",
    title: "In 2025-11-25, progress and cancellation work",
    category: "transport",
    points: 3,
    rule: brief("Clients of 2025-11-25 keep progress and cancellation."),
    nudge:
      "notifications/cancelled is a POST of its own. Does it reach the server that runs the call?",
    outline: "Send every request that names a session to that session's transport.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.connect("legacy");
      const call = await proofreadHalf(t, deployment, client);
      (await client.notify(CANCELLED, { requestId: call.id })).expect(202, "The cancellation");
      await deployment.proofreader.stopped(call.draft);
      await client.call("list_drafts");
    },
  },
  {
    id: "session-ends",
    title: "DELETE ends one session, and an id that names none gets 404",
    category: "lifecycle",
    rule: legacy(
      SESSION_MANAGEMENT,
      "The id of an ended session gets 404, which tells the client to start a new one.",
    ),
    nudge: "A client starts again only after 404. With any other status, it gives up.",
    outline: "Answer 404 yourself if the id is not in your map. Remove it in `onsessionclosed`.",
    async run(t) {
      const deployment = new Deployment(t);
      const leaving = await deployment.connect("legacy");
      const staying = await deployment.connect("legacy", leaving.user);
      const inNone = { [SESSION_ID]: undefined };
      (await leaving.probe("POST", inNone)).expect(400, "tools/list with no session id");
      (await leaving.post(leaving.compose("ping"), inNone)).expect(400, "ping with no session id");
      const notice = await leaving.notify("notifications/initialized", {}, inNone);
      notice.expect(400, "A notification with no session id");
      const refused = await leaving.probe("DELETE", { "mcp-protocol-version": "2020-01-01" });
      if (!refused.ok) (await leaving.probe("POST")).expect(200, "A POST after a refused DELETE");
      const inSession = { [SESSION_ID]: leaving.sessionId };
      const { ok, status } = refused.ok ? refused : await leaving.probe("DELETE", inSession);
      t.assert(ok, `A DELETE by the session's owner should succeed, but got ${status}.`);
      for (const method of METHODS) {
        (await leaving.probe(method)).expect(404, `A ${method} with the id of an ended session`);
      }
      const again = await leaving.post(leaving.compose("initialize", initializeParams()));
      again.expect(404, "initialize with the id of an ended session");
      const unknown = await staying.probe("POST", { [SESSION_ID]: t.random.plainName() });
      unknown.expect(404, "A POST with an unknown session id");
      (await staying.probe("GET")).expect(200, "A GET in the user's other session").hangUp();
      await t.settle();
      (await staying.probe("POST")).expect(200, "A POST after the client closed its GET stream");
      (await staying.post("{")).expect(400, "A body that is no JSON");
      await staying.probe("PUT");
      (await staying.probe("POST")).expect(200, "A POST after a PUT in the session");
    },
  },
  {
    id: "session-token",
    title: "A request in a session is checked like any other",
    category: "security",
    about: "2 serveMcp",
    rule: legacy(
      `${AUTHORIZATION}#token-requirements`,
      "Every request carries a token, even when it is part of a session.",
    ),
    nudge: "Does a request that names a session pass the gate too? And may its token be a new one?",
    outline: "Authenticate before you look at the session. Store the user in it, not the token.",
    async run(t) {
      const deployment = new Deployment(t);
      const client = await deployment.connect("legacy", undefined, {
        exp: deployment.seconds + 60,
      });
      const inSession = { ...NO_TOKEN, [SESSION_ID]: client.sessionId };
      for (const method of METHODS) {
        const reply = await client.probe(method, inSession);
        client.challenged(reply, 401, `A ${method} with a session id and no token`, READ);
      }
      const unread = await client.probe(
        "POST",
        bearer(deployment.token(client.user, { scope: WRITE })),
      );
      client.challenged(unread, 403, `A POST in a session, with a token without ${READ},`, READ);
      for (const headers of [{ origin: "https://other.test" }, { host: "other.test" }]) {
        const reply = await client.probe("POST", headers);
        reply.expect(403, `A POST in a session, with the foreign ${show(headers)},`);
      }
      await deployment.passTime(61);
      client.challenged(await client.probe("POST"), 401, "An expired token in its session", READ);
      t.about = "3";
      client.useToken({ client_id: t.random.name(), scope: READ });
      (await client.probe("POST")).expect(200, "The same user's new token, in the same session,");
    },
  },
  {
    id: "session-owner",
    title: "No user can use another's session",
    category: "security",
    points: 3,
    rule: brief("The id of another user's session gets 404, and the request has no effect."),
    nudge: "Session ids end up in logs and proxies. What could a user do with somebody else's?",
    outline:
      "Store `userOf(authInfo)` with the session. Compare it at every request, before the transport sees that request.",
    async run(t) {
      const deployment = new Deployment(t);
      const owner = await deployment.connect("legacy");
      const other = await deployment.connect("legacy");
      const stolen = { [SESSION_ID]: owner.sessionId };
      const work = await proofreadHalf(t, deployment, owner);
      const deletion = await owner.askedToDelete(work.draft);
      const id = owner.wire.all({ method: ELICIT }).at(-1)?.id;

      const what = "with the id of another user's session";
      const answer = await other.post({ jsonrpc: "2.0", id, result: accept({}) }, stolen);
      answer.expect(404, `An answer ${what}`);
      const cancellation = await other.notify(CANCELLED, { requestId: work.id }, stolen);
      cancellation.expect(404, `A cancellation ${what}`);
      for (const method of METHODS) {
        (await other.probe(method, stolen)).expect(404, `A ${method} ${what}`);
      }

      const initialize = other.compose("initialize", initializeParams());
      (await other.post(initialize, stolen)).expect(404, `initialize ${what}`);

      const stopped = deployment.proofreader.isStopped(work.draft);
      t.assert(!stopped, "Another user's request got 404, but it stopped the owner's call.");
      await owner.answers(deletion, DECLINE);
      deployment.mustHave(owner.user, work.draft, "Another user's answer deleted the draft.");
      await work.finish();
      owner.succeeded(await owner.wire.responseTo(work.id, "tools/call"), "proofread_drafts");
    },
  },
]);
