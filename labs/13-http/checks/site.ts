// The student's server, with the grader on both sides of it: as its client, and as its connections.

import { once } from "node:events";
import { text } from "node:stream/consumers";
import { dial, type Json, type Tester } from "../../../grader/author.ts";
import type * as Harness from "./harness.ts";
import { POST_HEADERS, toolAnswer, welcome } from "./messages.ts";
import { Visitor } from "./visitor.ts";

/** A message that has reached a connection. */
export interface Handled {
  connection: number;
  message: Json;
  extras: Json;
  /** What the connection answered, unless a check has taken over. */
  answer?: Json;
}

type Options = Parameters<typeof Harness.serve>[1];

export async function startSite(t: Tester, options: Options = {}) {
  const script = {
    /** Takes over from the usual answers, for requests of this method. */
    on: new Map<string, (handled: Handled, done: Harness.Done) => unknown>(),
    onReply: (_levers: Harness.ReplyLevers): unknown => undefined,
    onReading: (_refusal: () => Promise<unknown>): unknown => undefined,
  };
  const handled: Handled[] = [];
  const connections: { send(message: Json): unknown; closed: boolean }[] = [];
  const play = (part: () => unknown) => void (async () => part())().catch(t.abort);

  const backstage: Harness.Backstage = {
    opened: (_connection, send) => void connections.push({ send, closed: false }),
    closed: (connection) => void Object.assign(connections[connection] ?? {}, { closed: true }),
    reply: (levers) => play(() => script.onReply(levers)),
    reading: (refusal) => play(() => script.onReading(refusal)),
    handle(connection, message: Json, extras, done) {
      const entry: Handled = { connection, message, extras };
      handled.push(entry);
      const takeOver = script.on.get(message?.method);
      if (takeOver) return play(() => takeOver(entry, done));
      if (message?.method === "initialize") entry.answer = welcome(message);
      if (message?.method === "tools/call") entry.answer = toolAnswer(t, message);
      play(() => done(entry.answer));
    },
  };
  const { url, close, advance } = await t.harness<typeof Harness>().serve(backstage, options);
  t.cleanUp(close);

  return {
    url,
    script,
    handled,
    connections,
    advance,
    visitor: new Visitor(t, url),
    /** How this request or response reached a connection, if it did. */
    find: ({ id }: Json) => handled.find(({ message }) => message?.id === id),
  };
}

/** Starts a POST whose body has an unannounced length. */
export function startPost(t: Tester, url: string, path: string) {
  const posting = process.getBuiltinModule("node:http").request(new URL(path, url), {
    method: "POST",
    headers: { ...POST_HEADERS, connection: "keep-alive" },
    createConnection: () => dial(t, Number(new URL(url).port)) as never,
  });
  return posting.on("error", () => {});
}

/** Posts a body to /read, in exactly these chunks. */
export async function postChunks(t: Tester, url: string, chunks: Buffer[], ending = true) {
  const posting = startPost(t, url, "/read");
  for (const chunk of chunks) posting.write(chunk);
  if (ending) posting.end();
  const size = Buffer.concat(chunks).length;
  const what = `a POST of ${size} bytes in ${chunks.length} chunks${ending ? "" : ", and more to come"}`;
  const [response] = await t.blame(once(posting, "response"), `The reply to ${what}`);
  t.note(`${what} → ${response.statusCode}`);
  return { status: response.statusCode, body: await t.blame(text(response), "Reading the body") };
}
