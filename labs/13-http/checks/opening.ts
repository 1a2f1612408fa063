import { brief, checkGroup, JSON_TYPE, legacy, type Tester } from "../../../grader/author.ts";
import type { Request } from "../../01-json-rpc/messages.ts";
import type * as Harness from "./harness.ts";
import { errorFor, initialize } from "./messages.ts";
import { startHttpServer } from "./server.ts";
import { SESSIONS } from "./sessions.ts";

/** In how many places the ids are not all alike. A few random UUIDs differ in 31, and counts in one. */
function placesThatDiffer(ids: string[]): number {
  const [first = ""] = ids;
  return [...first].filter((letter, at) => ids.some((id) => id[at] !== letter)).length;
}

/** The first id after a restart, with all that is not secret in the same state each time. */
async function firstIdAfterRestart(t: Tester, opening: Request): Promise<string> {
  const undo = await t.harness<typeof Harness>().resetRandomAndTime();
  try {
    const { client } = await startHttpServer(t, {}, t.harness<typeof Harness>({ fresh: true }));
    return (await client.post(opening)).header("mcp-session-id") ?? "";
  } finally {
    await undo();
  }
}

export const opening = checkGroup({ category: "lifecycle", about: "5" }, [
  {
    id: "session-id",
    title: "initialize opens a session with an unguessable id",
    points: 3,
    rule: legacy(
      SESSIONS,
      "The id comes with the initialize result: visible ASCII, and hard to guess.",
    ),
    nudge: "Headers can be set only before the body is written.",
    outline:
      "Make a session with this.create, and await session.connection.handle(initialize, exchange.extras). For a result, make an id with randomUUID from node:crypto, put the session into this.byId, and set the header with exchange.response.setHeader. Then finish a new Reply with the answer.",
    async run(t) {
      const { client, find, connections } = await startHttpServer(t);
      const ids: string[] = [];
      for (const own of [undefined, undefined, undefined, t.random.plainName()]) {
        const opening = initialize(t);
        const reply = await client.post(opening, { "mcp-session-id": own });
        const messages = await reply.messages(
          own ? "initialize" : "initialize, which needs no MCP header,",
        );
        reply.expect(200, "initialize", JSON_TYPE);
        t.match(
          find(opening)?.message,
          opening,
          "The message that reached the session's connection",
        );
        t.match(messages, [find(opening)?.answer], "The reply to initialize");
        const id = reply.header("mcp-session-id");
        if (!id) return t.fail("The reply to initialize has no Mcp-Session-Id header.");
        t.assert(/^[!-~]+$/.test(id), `The session id "${id}" is not all visible ASCII.`);
        t.assert(
          id !== own,
          "Your server took the Mcp-Session-Id that the client chose. Only the server may choose one.",
        );
        t.assert(!ids.includes(id), `Two sessions got the id ${id}.`);
        ids.push(id);
      }
      const open = connections.filter(({ closed }) => !closed).length;
      t.assert(open === ids.length, `${ids.length} sessions are open, but ${open} connections.`);
      t.assert(
        placesThatDiffer(ids) >= 10,
        `Whoever holds the id ${ids[0]} can guess the id ${ids[1]}: too little of it is random.`,
      );

      t.note(
        "the server restarts twice, at the same time of day and with Math.random in one state",
      );
      const opening = initialize(t);
      const firstIds = [
        await firstIdAfterRestart(t, opening),
        await firstIdAfterRestart(t, opening),
      ];
      t.assert(
        placesThatDiffer(firstIds) >= 4,
        `After two restarts, the first ids were ${firstIds.join(" and ")}. Anyone can guess what comes from a counter, the time or Math.random, hashed or not: use node:crypto.`,
      );
    },
  },
  {
    id: "failed-initialize",
    title: "A failed initialize leaves no session",
    points: 1,
    rule: brief("If initialize is answered with an error, its session is closed and gets no id."),
    nudge: "Who would ever end a session whose client was refused?",
    outline:
      'Keep the session only if there is an answer and "result" in answer. Otherwise call session.close().',
    async run(t) {
      const { client, script, connections } = await startHttpServer(t, { maxSessions: 1 });
      for (const what of ["an error", "no answer"]) {
        const opening = initialize(t);
        const refusal = what === "an error" ? errorFor(t, opening) : undefined;
        script.on.set("initialize", () => refusal);
        const reply = await client.post(opening);
        t.assert(
          reply.status !== 503,
          "A session whose initialize failed still counts towards maxSessions.",
        );
        const messages = await reply.messages("initialize");
        t.match(messages, refusal ? [refusal] : [], "The reply to initialize");
        t.assert(!reply.header("mcp-session-id"), `For ${what}, the reply came with a session id.`);
        await t.settle();
        t.assert(
          connections.at(-1)?.closed,
          `The connection that gave ${what} to initialize was never closed.`,
        );
      }
    },
  },
]);
