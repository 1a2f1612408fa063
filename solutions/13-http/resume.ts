// Given: reads a stream across broken connections. The server's side of this is replay.ts.

import type { Message } from "../01-json-rpc/messages.ts";
import type { Clock } from "../04-stdio/clock.ts";
import { type Fetch, HttpFailure } from "./fetching.ts";
import { type Bookmark, readReply } from "./http-post.ts";
import { EVENT_STREAM } from "./media.ts";

/** The wait before reconnecting, unless the server names its own with `retry`. */
const RETRY_MS = 1000;

/** How many reconnections in a row may fail before the stream counts as lost. */
const MAX_FAILURES = 3;

/** Where a stream comes from, and so where to get the rest of it. */
export interface Source {
  url: string;
  fetch: Fetch;
  headers: Record<string, string>;
  clock: Clock;
  signal: AbortSignal;
}

/** Opens the GET stream or, given an event's id, the rest of that event's stream. */
export async function getStream(source: Source, lastEventId?: string): Promise<Response> {
  const { url, fetch, headers, signal } = source;
  const reply = await fetch(url, {
    headers: {
      ...headers,
      Accept: EVENT_STREAM,
      ...(lastEventId && { "Last-Event-ID": lastEventId }),
    },
    signal,
  });
  if (!reply.ok) throw await HttpFailure.from(reply);
  return reply;
}

/** Like `readReply`, but when a stream whose events have ids breaks off, it fetches the rest. */
export async function* follow(first: Response, source: Source): AsyncGenerator<Message> {
  const bookmark: Bookmark = {};
  let reply: Response | undefined = first;
  let failures = 0;
  while (true) {
    try {
      reply ??= await getStream(source, bookmark.lastEventId);
      failures = 0;
      yield* readReply(reply, bookmark);
      if (!bookmark.lastEventId) return;
    } catch (error) {
      if (!bookmark.lastEventId) throw error;
      const refused = error instanceof HttpFailure && error.status < 500;
      // No HttpFailure leaves here: a 404 would look like a request that never ran, and this one
      // did.
      if (refused || ++failures > MAX_FAILURES) {
        throw new Error("The stream broke off, and cannot be resumed", { cause: error });
      }
    }
    reply = undefined;
    await pause(bookmark.retryMs ?? RETRY_MS, source);
  }
}

/** Hands on what the GET stream carries, and opens it again whenever the server ends it. */
export async function keepListening(
  opening: Promise<Response>,
  source: Source,
  deliver: (message: Message) => void,
): Promise<void> {
  try {
    for (let reply = await opening; ; reply = await getStream(source)) {
      for await (const message of follow(reply, source)) deliver(message);
      await pause(RETRY_MS, source);
    }
  } catch {
    // A server need not offer this stream (405), and calls work without it.
  }
}

function pause(ms: number, { clock, signal }: Source): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const callOff = clock.after(ms, () => {
      signal.removeEventListener("abort", giveUp);
      resolve();
    });
    function giveUp(): void {
      callOff();
      reject(signal.reason);
    }
    signal.addEventListener("abort", giveUp, { once: true });
  });
}
