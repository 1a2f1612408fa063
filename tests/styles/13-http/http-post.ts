import { EventSourceParserStream } from "eventsource-parser/stream";
import { parse } from "../01-json-rpc/jsonrpc.ts";
import type { Message } from "../01-json-rpc/messages.ts";
import { type Fetch, HttpFailure } from "./fetching.ts";
import { EVENT_STREAM, JSON_TYPE, mediaType } from "./media.ts";

export interface PostOptions {
  fetch: Fetch;
  /** Sent beside the two that every POST has. */
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** How far a stream has been read, and how long its server wants a client to wait. */
export interface Bookmark {
  lastEventId?: string;
  retryMs?: number;
}

/** Sends one message. Resolves when the head of the reply has come, with its body unread. */
export async function post(url: string, message: Message, options: PostOptions): Promise<Response> {
  const headers = new Headers(options.headers);
  headers.set("accept", `${EVENT_STREAM}, ${JSON_TYPE}`);
  headers.set("content-type", `${JSON_TYPE}; charset=utf-8`);
  const { fetch, signal } = options;
  const reply = await fetch(url, {
    method: "POST",
    body: JSON.stringify(message),
    headers,
    signal,
  });
  if (reply.ok) return reply;
  throw await HttpFailure.from(reply);
}

/** Yields the messages in the reply to a request, each as soon as it has arrived. */
export async function* readReply(reply: Response, bookmark?: Bookmark): AsyncGenerator<Message> {
  if (mediaType(reply.headers.get("content-type")) === EVENT_STREAM) {
    if (reply.body) yield* readEvents(reply.body, bookmark);
    return;
  }
  const parsed = parse(await reply.text());
  if (!parsed.ok) throw new SyntaxError("The server sent gibberish");
  yield parsed.message;
}

async function* readEvents(body: ReadableStream, bookmark: Bookmark = {}): AsyncGenerator<Message> {
  const events = body.pipeThrough(new TextDecoderStream()).pipeThrough(eventParser(bookmark));
  for await (const { id, data } of events) {
    bookmark.lastEventId = id ?? bookmark.lastEventId;
    const parsed = parse(data);
    if (parsed.ok) yield parsed.message;
  }
}

/** Turns text into events, each with `data` and perhaps an `id`. */
function eventParser(bookmark: Bookmark): EventSourceParserStream {
  return new EventSourceParserStream({
    onRetry(ms) {
      bookmark.retryMs = ms;
    },
  });
}
