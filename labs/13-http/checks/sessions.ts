import { brief, checkGroup, JSON_TYPE, legacy, VERSIONS } from "../../../grader/author.ts";
import { answerTo, call, errorFor, initializeAnswer, notification, request } from "./messages.ts";
import { startHttpServer } from "./server.ts";

export const SESSIONS = "basic/transports#session-management";
export const VERSION_HEADER = "basic/transports#protocol-version-header";

export const sessions = checkGroup({ category: "lifecycle", points: 2 }, [
  {
    id: "delete",
    title: "DELETE ends that session and no other",
    about: "6 delete",
    rule: legacy(SESSIONS, "Once a session has ended, requests with its id get 404."),
    nudge: "Who may end a session? find already knows.",
    outline:
      "Call this.find(exchange), then this.end with the id in the header, and then response.writeHead(204).end(). TODO 6 in find must be done too.",
    async run(t) {
      const { initialized, connections } = await startHttpServer(t);
      for (const [connection, client] of [await initialized(), await initialized()].entries()) {
        const end = (headers = {}) => client.send("DELETE", { headers });
        (await end({ "x-user": t.random.name() })).expect(404, "A DELETE by another user");
        t.assert(
          !connections[connection]?.closed,
          "A DELETE that was refused, or was for another session, ended this one.",
        );
        (await end()).expect(204, "The owner's DELETE");
        (await end()).expect(404, "A request in the deleted session");
        t.assert(connections[connection]?.closed, "The session's connection was never closed.");
      }
    },
  },
  {
    id: "session-routing",
    title: "Each request reaches its own session",
    points: 3,
    about: "6 find",
    rule: legacy(SESSIONS, "No session id gets 400. An id that the server does not know gets 404."),
    nudge: "A client starts a new session on one of these statuses only.",
    outline:
      "Read the header mcp-session-id, and throw a Refusal with 400 if it is absent. Call this.expire(id), look the id up in this.byId, and refuse with 404 if there is no session or its user is another. Then call checkVersion and session.touch, and return the session.",
    async run(t) {
      const { client, openSession, find, script } = await startHttpServer(t);
      const [first, second] = [await openSession(), await openSession()];
      for (const [id, connection] of t.random.shuffle([0, 1, 0]).entries()) {
        const asked = { ...call(t), id };
        const reply = await (connection === 0 ? first : second).post(asked);
        const messages = await reply.messages(`A call with the id ${id}`);
        reply.expect(200, "A call that sends nothing but its response", JSON_TYPE);
        t.assert(find(asked)?.connection === connection, "A call did not reach its own session.");
        t.match(messages, [find(asked)?.answer], "The reply to the call");
      }
      script.on.set("tools/call", (asked) => errorFor(t, asked, -32601));
      (await first.post(call(t))).expect(200, "A call that is answered with an error", JSON_TYPE);
      const headers = { "mcp-session-id": t.random.name() };
      for (const method of ["POST", "GET", "DELETE"]) {
        const body = method === "POST" ? call(t) : undefined;
        (await client.send(method, { body })).expect(400, `A ${method} without a session id`);
        (await first.send(method, { body, headers })).expect(
          404,
          `A ${method} with an unknown session id`,
        );
      }
    },
  },
  {
    id: "session-owner",
    title: "A session serves only the user who opened it",
    category: "security",
    about: "6 find",
    rule: brief("A guard's extras reach the connection, and another user's session is a 404."),
    nudge: "In this check, a guard sets exchange.user and exchange.extras from X-User.",
    outline:
      "Compare session.user with exchange.user in find, and pass extras on in open and post.",
    async run(t) {
      const { openSession, find, handled } = await startHttpServer(t);
      const user = t.random.name();
      const client = await openSession({ "x-user": user });
      t.about = "5";
      t.match(handled[0]?.extras, { user }, "The extras that came with initialize");
      t.about = "7";
      for (const [what, message] of [
        ["a notification", notification("notifications/roots/list_changed")],
        ["a response", answerTo(request(t, "ping"), {})],
      ] as const) {
        await client.post(message);
        await t.settle();
        t.match(handled.at(-1)?.extras, { user }, `The extras that came with ${what}`);
      }
      const asked = call(t);
      await (await client.post(asked)).messages("The owner's call");
      t.match(find(asked)?.extras, { user }, "The extras that reached the connection");
      t.about = "6 find";
      const callBy = (other?: string) => client.post(call(t), { "x-user": other });
      (await callBy(t.random.name())).expect(404, "A call by another user");
      (await callBy(undefined)).expect(404, "A call by no user");
      const headers = { "x-user": t.random.name() };
      (await client.send("GET", { headers })).expect(404, "A GET by another user");
      (await callBy(user)).expect(200, "After those, the owner's call");
    },
  },
  {
    id: "version-header",
    title: "An unsupported MCP-Protocol-Version gets 400",
    about: "6 checkVersion",
    rule: legacy(VERSION_HEADER, "An invalid or unsupported version header gets 400."),
    nudge: "Absent is not the same as unsupported. And does find call checkVersion?",
    outline: "If the header is there and HANDSHAKE_VERSIONS lacks it, throw a Refusal.",
    async run(t) {
      const { openSession, script } = await startHttpServer(t);
      for (const version of ["2025-06-18", VERSIONS.legacy]) {
        script.on.set("initialize", (asked) => initializeAnswer(t, asked, version));
        const client = await openSession();
        const under = (method: string, given?: string) => {
          const body = method === "POST" ? call(t) : undefined;
          return client.send(method, { body, headers: { "mcp-protocol-version": given } });
        };
        if (version === VERSIONS.legacy) {
          const unsupported = [
            `${t.random.int(2090, 2099)}-01-01`,
            "2025-03-26",
            "2025-07-01",
            t.random.name(),
          ];
          for (const [at, other] of unsupported.entries()) {
            const method = ["POST", "GET", "DELETE"][at] ?? "POST";
            (await under(method, other)).expect(400, `A ${method} under the version ${other}`);
          }
          await (await under("POST")).messages("A call without the version header");
        }
        await (await under("POST", version)).messages(`A call under the agreed version ${version}`);
      }
    },
  },
]);
