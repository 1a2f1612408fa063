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
  // #region TODO 9: POST the message as JSON with `options.fetch`, adding its headers and signal.
  // The server chooses the form of the reply, so Accept lists both JSON_TYPE and EVENT_STREAM.
  // `fetch` does not reject for an error status: throw `await HttpFailure.from(reply)` yourself.
  const { fetch, headers, signal } = options;
  const reply = await fetch(url, {
    method: "POST",
    headers: { ...headers, "Content-Type": JSON_TYPE, Accept: `${JSON_TYPE}, ${EVENT_STREAM}` },
    body: JSON.stringify(message),
    signal,
  });
  if (!reply.ok) throw await HttpFailure.from(reply);
  return reply;
  // #endregion
}

/** Yields the messages in the reply to a request, each as soon as it has arrived. */
export async function* readReply(reply: Response, bookmark?: Bookmark): AsyncGenerator<Message> {
  // #region TODO 9: An EVENT_STREAM (`mediaType`) goes to `readEvents`, with the bookmark.
  // Any other body is one message: `parse` it, and throw if it is none.
  if (reply.body && mediaType(reply.headers.get("content-type")) === EVENT_STREAM) {
    yield* readEvents(reply.body, bookmark);
    return;
  }
  const parsed = parse(await reply.text());
  if (!parsed.ok) throw new Error(`The reply (HTTP ${reply.status}) is not a JSON-RPC message`);
  yield parsed.message;
  // #endregion
}

async function* readEvents(body: ReadableStream, bookmark: Bookmark = {}): AsyncGenerator<Message> {
  // #region TODO 10: Yield the message in each event, and skip events whose data is no message.
  // A chunk may hold several events, part of one, or part of a character. Pipe the body through
  // a TextDecoderStream and then `eventParser(bookmark)`, and loop over that with `for await`.
  // Keep each event's `id`, if it has one, in `bookmark.lastEventId`, also when you skip it.
  const events = body.pipeThrough(new TextDecoderStream()).pipeThrough(eventParser(bookmark));
  for await (const { id, data } of events) {
    if (id !== undefined) bookmark.lastEventId = id;
    const parsed = parse(data);
    if (parsed.ok) yield parsed.message;
  }
  // #endregion
}

/** Turns text into events, each with `data` and perhaps an `id`. */
function eventParser(bookmark: Bookmark): EventSourceParserStream {
  return new EventSourceParserStream({
    onRetry(ms) {
      bookmark.retryMs = ms;
    },
  });
}
