import { brief, type Check, deferred, legacy, type Tester } from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import {
  answerTo,
  call,
  errorFor,
  initialize,
  log,
  notification,
  request,
  toolAnswer,
} from "./messages.ts";
import { SENDING } from "./replies.ts";
import { startHttpServer } from "./server.ts";

export const SESSIONS = "basic/transports#session-management";
export const VERSION_HEADER = "basic/transports#protocol-version-header";

/** Two random UUIDs differ in about 29 places, and two counts in one or two. */
function areFarApart(one: string, other: string): boolean {
  return [...one].filter((letter, at) => letter !== other[at]).length >= 8;
}

async function firstIdAfterReset(t: Tester): Promise<string> {
  const undo = await t.harness<typeof Harness>().resetRandomAndTime();
  try {
    const client = await (await startHttpServer(t)).initialized();
    return client.session["mcp-session-id"] ?? "";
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
    about: "5",
    rule: legacy(
      SESSIONS,
      "The id comes with the initialize result: visible ASCII, and hard to guess.",
    ),
    hints: {
      nudge: "Headers can be set only before the body is written.",
      outline: "Await handle, make an id with randomUUID, setHeader, and then finish a new Reply.",
    },
    async run(t) {
      const { client, find } = await startHttpServer(t);
      const ids: string[] = [];
      for (const opening of [initialize(t), initialize(t)]) {
        const reply = await client.post(opening);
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
      const [first, second] = [await firstIdAfterReset(t), await firstIdAfterReset(t)];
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
    about: "5",
    rule: brief("If initialize is answered with an error, its session is closed and gets no id."),
    hints: {
      nudge: "Who would ever end a session whose client was turned away?",
      outline: 'Keep the session only if "result" in answer. Otherwise call session.close().',
    },
    async run(t) {
      const { client, script, connections } = await startHttpServer(t);
      const opening = initialize(t);
      const refusal = errorFor(t, opening);
      script.on.set("initialize", () => refusal);
      const reply = await client.post(opening);
      t.match(
        await reply.messages("initialize"),
        [{ error: refusal.error }],
        "The reply to initialize",
      );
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
    about: "6 delete",
    rule: legacy(SESSIONS, "Once a session has ended, requests with its id get 404."),
    hints: {
      nudge: "Who may end a session? find already knows.",
      outline: "this.find(exchange), this.end(id), and then response.writeHead(204).end().",
    },
    async run(t) {
      const { initialized, connections } = await startHttpServer(t);
      for (const [connection, client] of [await initialized(), await initialized()].entries()) {
        const end = (headers = {}) => client.send("DELETE", { headers });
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
    about: "6 find",
    rule: legacy(SESSIONS, "No session id gets 400. An id that the server does not know gets 404."),
    hints: {
      nudge: "A client starts a new session on one of these statuses only.",
      outline: "Read the header, look it up in this.byId, and throw a Refusal for each miss.",
    },
    async run(t) {
      const { client, openSession, find } = await startHttpServer(t);
      const [first, second] = [await openSession(), await openSession()];
      for (const [id, connection] of t.random.shuffle([0, 1, 0]).entries()) {
        const asked = { ...call(t), id };
        const reply = await (connection === 0 ? first : second).post(asked);
        const messages = await reply.messages(`A call with the id ${id}`);
        t.assert(find(asked)?.connection === connection, "A call missed its own session.");
        t.match(messages, [find(asked)?.answer], "The reply to the call");
      }
      (await client.post(call(t))).expect(400, "A call without a session id");
      const unknown = { "mcp-session-id": t.random.name() };
      (await first.post(call(t), unknown)).expect(404, "A call with an unknown session id");
    },
  },
  {
    id: "accepted",
    title: "Notifications and responses get 202 and no body",
    category: "transport",
    points: 2,
    about: "7",
    rule: legacy(SENDING, "An accepted notification or response gets 202, with no body."),
    hints: {
      nudge: "Nothing answers these in JSON-RPC, but HTTP still owes a status.",
      outline:
        "If it is no request: hand it to the connection, then response.writeHead(202).end().",
    },
    async run(t) {
      const { openSession, handled } = await startHttpServer(t);
      const client = await openSession();
      for (const [what, message] of [
        ["A notification", notification(`notifications/${t.random.name()}`)],
        ["A response", answerTo(request(t, "ping"), {})],
      ] as const) {
        const body = await (await client.post(message)).expect(202, what).text();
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
    about: "7",
    rule: brief("What a request sends through extras.send goes out in the reply to that request."),
    hints: {
      nudge: "Two calls of one session are open at once. How does a log line find its POST?",
      outline: "Make a Reply per request, and pass { ...extras, send: (m) => reply.send(m) }.",
    },
    async run(t) {
      const { openSession, script } = await startHttpServer(t);
      const client = await openSession();
      const calls = [call(t), call(t)].map((asked) => ({
        asked,
        line: log(t),
        answer: toolAnswer(t, asked),
      }));
      const both = deferred();
      let running = 0;
      script.on.set("tools/call", async ({ id }, send) => {
        if (++running === calls.length) both.put();
        await both.value;
        const own = calls.find(({ asked }) => asked.id === id);
        if (!own) return t.fail("A call reached the connection with another id than it came with.");
        await send(own.line);
        return own.answer;
      });
      const replies = await Promise.all(calls.map(({ asked }) => client.post(asked)));
      for (const [index, { line, answer }] of calls.entries()) {
        t.match(await replies[index]?.messages("A call"), [line, answer], "The call's stream");
      }
    },
  },
  {
    id: "session-owner",
    title: "A session serves only the user who opened it",
    category: "security",
    points: 2,
    about: "6 find",
    rule: brief("A guard's extras reach the connection, and another user's session is a 404."),
    hints: {
      nudge: "In this check, a guard sets exchange.user and exchange.extras from X-User.",
      outline:
        "Compare session.user with exchange.user in find, and pass extras on in open and post.",
    },
    async run(t) {
      const { openSession, find, handled } = await startHttpServer(t);
      const user = t.random.name();
      const client = await openSession({ "x-user": user });
      t.match(handled[0]?.extras, { user }, "The extras that came with initialize");
      const asked = call(t);
      await (await client.post(asked)).messages("The owner's call");
      t.match(find(asked)?.extras, { user }, "The extras that reached the connection");
      const callBy = (other?: string) => client.post(call(t), { "x-user": other });
      (await callBy(t.random.name())).expect(404, "A call by another user");
      (await callBy(undefined)).expect(404, "A call by no user");
    },
  },
  {
    id: "version-header",
    title: "An unsupported MCP-Protocol-Version gets 400",
    category: "lifecycle",
    points: 2,
    about: "6 find",
    rule: legacy(VERSION_HEADER, "An invalid or unsupported version header gets 400."),
    hints: {
      nudge: "Absent is not the same as unsupported. And does find call checkVersion?",
      outline: "If the header is there and HANDSHAKE_VERSIONS lacks it, throw a Refusal.",
    },
    async run(t) {
      const client = await (await startHttpServer(t)).openSession();
      const under = (version?: string) => client.post(call(t), { "mcp-protocol-version": version });
      await (await under("2025-11-25")).messages("A call under the agreed version");
      await (await under(undefined)).messages("A call without the version header");
      for (const version of [`${t.random.int(2090, 2099)}-01-01`, t.random.name()]) {
        (await under(version)).expect(400, `A call under the version ${version}`);
      }
    },
  },
];
