import {
  brief,
  type Check,
  deferred,
  type Json,
  legacy,
  type Tester,
} from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { answerTo, call, INITIALIZED, initialize, log, request, toolAnswer } from "./messages.ts";
import { SENDING } from "./replies.ts";
import { startSite } from "./site.ts";

export const SESSIONS = "basic/transports#session-management";
export const VERSION_HEADER = "basic/transports#protocol-version-header";

/** Two random UUIDs differ in about 29 places, and two counts in one or two. */
function areFarApart(one: string, other: string): boolean {
  return [...one].filter((letter, at) => letter !== other[at]).length >= 8;
}

async function firstIdAfterRewind(t: Tester): Promise<string> {
  const undo = await t.harness<typeof Harness>().rewindChance();
  try {
    const { visitor } = await startSite(t);
    return (await visitor.open())["mcp-session-id"] ?? "";
  } finally {
    await undo();
  }
}

export const sessions: Check[] = [
  {
    id: "session-id",
    title: "initialize opens a session with an unguessable id",
    category: "lifecycle",
    points: 3,
    rule: legacy(
      SESSIONS,
      "The id comes with the initialize result: visible ASCII, and hard to guess.",
    ),
    hints: {
      nudge: "Headers can be set only before the body is written.",
      outline: "Await handle, make an id with randomUUID, setHeader, and then finish a new Reply.",
    },
    async run(t) {
      const { visitor, find } = await startSite(t);
      const ids: string[] = [];
      for (const opening of [initialize(t), initialize(t)]) {
        const reply = await visitor.post(opening);
        const messages = await reply.messages("initialize, which needs no MCP header,");
        t.assert(find(opening), "initialize never reached the session's connection.");
        t.match(messages, [find(opening)?.answer], "The reply to initialize");
        const id = reply.header("mcp-session-id");
        if (!id) return t.fail("The reply to initialize has no Mcp-Session-Id header.");
        t.assert(/^[!-~]+$/.test(id), `The session id "${id}" is not all visible ASCII.`);
        ids.push(id);
      }
      const [one = "", other = ""] = ids;
      t.assert(areFarApart(one, other), `Whoever holds the id ${one} can guess the id ${other}.`);

      t.note("two more servers start, at the same time of day and with Math.random in one state");
      const [first, second] = [await firstIdAfterRewind(t), await firstIdAfterRewind(t)];
      t.assert(
        areFarApart(first, second),
        `Two servers gave out ${first} and ${second}. Anyone can guess what comes from a counter, the time or Math.random: use node:crypto.`,
      );
    },
  },
  {
    id: "failed-initialize",
    title: "A failed initialize leaves no session",
    category: "lifecycle",
    points: 1,
    rule: brief("If initialize is answered with an error, its session is closed and gets no id."),
    hints: {
      nudge: "Who would ever end a session whose client was turned away?",
      outline: 'Keep the session only if "result" in answer. Otherwise call session.close().',
    },
    async run(t) {
      const { visitor, script, connections } = await startSite(t);
      const opening = initialize(t);
      const error = { code: -32602, message: t.random.text() };
      script.on.set("initialize", (_, done) => done({ jsonrpc: "2.0", id: opening.id, error }));
      const reply = await visitor.post(opening);
      t.match(await reply.messages("initialize"), [{ error }], "The reply to initialize");
      t.assert(!reply.header("mcp-session-id"), "The error came with a session id.");
      await t.settle();
      t.assert(connections[0]?.closed, "The connection that refused initialize was never closed.");
    },
  },
  {
    id: "delete",
    title: "DELETE ends that session and no other",
    category: "lifecycle",
    points: 2,
    rule: legacy(SESSIONS, "Once a session has ended, requests with its id get 404."),
    hints: {
      nudge: "Who may end a session? find already knows.",
      outline: "this.find(exchange), this.end(id), and then response.writeHead(204).end().",
    },
    async run(t) {
      const { visitor, connections } = await startSite(t);
      const sessions = [await visitor.open(), await visitor.open()];
      for (const [connection, session] of sessions.entries()) {
        const end = (more = {}) => visitor.send("DELETE", "/mcp", { ...session, ...more });
        (await end({ "x-user": t.random.name() })).expect(404, "A DELETE by another user");
        const { status } = await end();
        t.assert(status >= 200 && status < 300, `The DELETE should succeed, but got ${status}.`);
        (await end()).expect(404, "A request in the deleted session");
        t.assert(connections[connection]?.closed, "The session's connection was never closed.");
      }
    },
  },
  {
    id: "session-routing",
    title: "Each request reaches its own session",
    category: "lifecycle",
    points: 3,
    rule: legacy(SESSIONS, "No session id gets 400. An id that the server does not know gets 404."),
    hints: {
      nudge: "A client starts a new session on one of these statuses only.",
      outline: "Read the header, look it up in this.byId, and throw a Refusal for each miss.",
    },
    async run(t) {
      const { visitor, find } = await startSite(t);
      const joined = [await visitor.join(), await visitor.join()];
      for (const [id, connection] of t.random.shuffle([0, 1, 0]).entries()) {
        const asked = { ...call(t), id };
        const reply = await visitor.post(asked, joined[connection]);
        const messages = await reply.messages(`A call with the id ${id}`);
        t.assert(find(asked)?.connection === connection, "A call missed its own session.", asked);
        t.match(messages, [find(asked)?.answer], "The reply to the call");
      }
      (await visitor.post(call(t))).expect(400, "A call without a session id");
      const unknown = { ...joined[0], "mcp-session-id": t.random.name() };
      (await visitor.post(call(t), unknown)).expect(404, "A call with an unknown session id");
    },
  },
  {
    id: "accepted",
    title: "Notifications and responses get 202 and no body",
    category: "transport",
    points: 2,
    rule: legacy(SENDING, "An accepted notification or response gets 202, with no body."),
    hints: {
      nudge: "Nothing answers these in JSON-RPC, but HTTP still owes a status.",
      outline:
        "If it is no request: hand it to the connection, then response.writeHead(202).end().",
    },
    async run(t) {
      const { visitor, handled } = await startSite(t);
      const session = await visitor.join();
      for (const [what, message] of [
        ["A notification", { ...INITIALIZED, method: `notifications/${t.random.name()}` }],
        ["A response", answerTo(request(t, "ping"), {})],
      ]) {
        const body = await (await visitor.post(message, session)).expect(202, what).text();
        t.assert(body === "", `${what} got a 202 with a body.`);
        await t.settle();
        t.match(handled.at(-1)?.message, message, "What last reached the connection");
      }
    },
  },
  {
    id: "own-stream",
    title: "Calls run side by side, each on its own stream",
    category: "transport",
    points: 3,
    rule: brief("What a request sends through extras.send goes out in the reply to that request."),
    hints: {
      nudge: "Two calls of one session are open at once. How does a log line find its POST?",
      outline: "Make a Reply per request, and pass { ...extras, send: (m) => reply.send(m) }.",
    },
    async run(t) {
      const { visitor, script } = await startSite(t);
      const session = await visitor.join();
      const calls = [call(t), call(t)];
      const expected = new Map<string, Json[]>(
        calls.map((it) => [it.id, [log(t), toolAnswer(t, it)]]),
      );
      const both = deferred();
      let running = 0;
      script.on.set("tools/call", async ({ message, extras }, done) => {
        t.assert(typeof extras?.send === "function", "The extras of a request have no send.");
        if (++running === calls.length) both.put();
        await both.value;
        const [line, answer] = expected.get(message.id) ?? [];
        await extras.send(line);
        await done(answer);
      });
      const replies = await Promise.all(calls.map((asked) => visitor.post(asked, session)));
      for (const [index, reply] of replies.entries()) {
        t.match(await reply.messages("A call"), expected.get(calls[index].id), "The call's stream");
      }
    },
  },
  {
    id: "session-owner",
    title: "A session serves only the user who opened it",
    category: "security",
    points: 2,
    rule: brief("A guard's extras reach the connection, and another user's session is a 404."),
    hints: {
      nudge: "In this check, a guard sets exchange.user and exchange.extras from X-User.",
      outline:
        "Compare session.user with exchange.user in find, and pass extras on in open and post.",
    },
    async run(t) {
      const { visitor, find, handled } = await startSite(t);
      const user = t.random.name();
      const { "x-user": _, ...anonymous } = await visitor.join({ "x-user": user });
      t.match(handled[0]?.extras, { user }, "The extras that came with initialize");
      const asked = call(t);
      await (await visitor.post(asked, { ...anonymous, "x-user": user })).messages(
        "The owner's call",
      );
      t.match(find(asked)?.extras, { user }, "The extras that reached the connection");
      const thief = await visitor.post(call(t), { ...anonymous, "x-user": t.random.name() });
      thief.expect(404, "A call by another user");
      (await visitor.post(call(t), anonymous)).expect(404, "A call by no user");
    },
  },
  {
    id: "version-header",
    title: "An unsupported MCP-Protocol-Version gets 400",
    category: "lifecycle",
    points: 2,
    rule: legacy(VERSION_HEADER, "An invalid or unsupported version header gets 400."),
    hints: {
      nudge: "Absent is not the same as unsupported. And does find call checkVersion?",
      outline: "If the header is there and HANDSHAKE_VERSIONS lacks it, throw a Refusal.",
    },
    async run(t) {
      const { visitor } = await startSite(t);
      const { "mcp-protocol-version": _, ...bare } = await visitor.join();
      const under = (version: string) =>
        visitor.post(call(t), { ...bare, "mcp-protocol-version": version });
      await (await under("2025-11-25")).messages("A call under the agreed version");
      await (await visitor.post(call(t), bare)).messages("A call without the version header");
      for (const version of [`${t.random.int(2090, 2099)}-01-01`, t.random.name()]) {
        (await under(version)).expect(400, `A call under the version ${version}`);
      }
    },
  },
];
