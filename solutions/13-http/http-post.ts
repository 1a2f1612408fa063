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

/** Sends one message. Resolves when the reply's headers have come, with its body unread. */
export async function post(url: string, message: Message, options: PostOptions): Promise<Response> {
  // #region TODO 9: POST the message as JSON, and return the reply.
  // Use the `fetch`, the headers and the signal in `options`. The server chooses the form of the
  // reply, so the request must accept both JSON_TYPE and EVENT_STREAM. A reply with an error status
  // is thrown as an HttpFailure (`HttpFailure.from`).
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
  // #region TODO 9: Yield the messages of a reply, in either of its two forms.
  // A body whose media type is EVENT_STREAM is read by `readEvents`, which keeps the bookmark. Any
  // other body must be one message. Throw if it is not.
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
  // #region TODO 10: Yield the message in each event, and skip events whose data is not a message.
  // The network may split the body at any byte. `eventParser` is a given transform stream from text
  // to events. `bookmark.lastEventId` is always the last id that any event had, so that the stream
  // can be resumed from there.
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
