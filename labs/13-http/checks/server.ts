// The student's server, with the grader on both sides of it: as its client, and as its connections.

import { Readable } from "node:stream";
import {
  anyId,
  fetchIn,
  type HeaderChanges,
  type HttpClient,
  httpClient,
  JSON_TYPE,
  type Json,
  type Received,
  type Sent,
  type Tester,
  VERSIONS,
} from "../../../grader/author.ts";
import type { Message, RequestId, Response } from "../../01-json-rpc/messages.ts";
import type * as Harness from "./harness.ts";
import { INITIALIZED, initialize, initializeAnswer, toolAnswer } from "./messages.ts";

/** A message that has reached a connection. */
interface Handled {
  connection: number;
  message: Json;
  extras: Json;
  /** What the connection answered. */
  answer?: Response;
}

/** Answers a request that has reached a connection. `send` is the one in its extras. */
type Responder = (
  request: { id: RequestId },
  send: (message: Message) => unknown,
) => Response | undefined | Promise<Response>;

type Options = Omit<Parameters<typeof Harness.serve>[1], "clock">;

export async function startHttpServer(
  t: Tester,
  options: Options = {},
  harness = t.harness<typeof Harness>(),
) {
  const script = {
    /** How the connections answer, by method. */
    on: new Map<unknown, Responder>([
      ["initialize", (request) => initializeAnswer(t, request)],
      ["tools/call", (request) => toolAnswer(t, request)],
    ]),
    onReply: (_reply: Received<Harness.ReplyControls>): unknown => undefined,
    onReading: (_refusal: () => Promise<Json>): unknown => undefined,
  };
  const handled: Handled[] = [];
  const connections: { send(message: Message): unknown; closed: boolean }[] = [];
  const play = (part: () => unknown) => void (async () => part())().catch(t.abort);

  const handlers: Sent<Harness.Handlers> = {
    opened: (send) => void connections.push({ send, closed: false }),
    closed: (index) => void Object.assign(connections[Number(index)] ?? {}, { closed: true }),
    aborted: () =>
      play(() =>
        t.fail("The signal in a request's extras fired. A broken connection cancels nothing."),
      ),
    reply: (reply) => play(() => script.onReply(reply)),
    reading: (refusal) => play(() => script.onReading(refusal)),
    handle: (index, message, extras, send, done) =>
      play(async () => {
        const entry: Handled = { connection: Number(index), message, extras };
        handled.push(entry);
        entry.answer = await script.on.get(message?.method)?.(
          t.match(message, { id: anyId }, "What reached the connection"),
          typeof send === "function" ? send : () => t.fail("The extras of a request have no send."),
        );
        await done(entry.answer);
      }),
  };
  const { url, close, advance } = await harness.serve(handlers, options);
  t.cleanUp(close);

  /** A new client that has sent initialize. It sends these headers every time. */
  function initialized(headers?: HeaderChanges): Promise<HttpClient> {
    return t.transcript.routine(async () => {
      // Not `client.initialize`: a wrong body should fail only the checks that are about it.
      const client = httpClient(t, url);
      const reply = await client.post(initialize(t), headers);
      await reply.messages("initialize");
      const id = reply.header("mcp-session-id");
      t.assert(id, "The reply to initialize has no Mcp-Session-Id header.");
      client.session = {
        ...headers,
        "mcp-session-id": id,
        "mcp-protocol-version": VERSIONS.legacy,
      };
      return client;
    });
  }

  return {
    script,
    handled,
    connections,
    advance,
    /** A client with no session. */
    client: httpClient(t, url),
    initialized,
    /** The same, and it has finished the handshake. */
    async openSession(headers?: HeaderChanges): Promise<HttpClient> {
      const client = await initialized(headers);
      await t.transcript.routine(() => client.post(INITIALIZED));
      return client;
    },
    /** How this request or response reached a connection, if it did. */
    find: ({ id }: { id: RequestId }) => handled.find(({ message }) => message?.id === id),
  };
}

/** Posts a body of unannounced length, in exactly these chunks. Null ends it. `more` adds to them. */
export function postChunks(t: Tester, url: URL, chunks: (Buffer | null)[], signal?: AbortSignal) {
  const body = new Readable({ objectMode: true, read() {} });
  const more = (...later: (Buffer | null)[]) => {
    for (const chunk of later) body.push(chunk);
  };
  more(...chunks);
  const bytes = chunks.filter((chunk) => chunk !== null);
  const rest = chunks.includes(null) ? "" : ", and more to come";
  t.note(`a POST of ${Buffer.concat(bytes).length} bytes in ${bytes.length} chunks${rest}`);
  const headers = { "content-type": JSON_TYPE };
  return Object.assign(fetchIn(t)(url, { method: "POST", headers, body, signal }), { more });
}
