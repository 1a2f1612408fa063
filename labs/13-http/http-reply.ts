import type { ServerResponse } from "node:http";
import type { Message, Response } from "../01-json-rpc/messages.ts";
import { writeJson } from "./exchange.ts";
import { EVENT_STREAM } from "./media.ts";

/** How often a quiet stream shows that it is alive. Proxies close a silent connection. */
const HEARTBEAT_MS = 25_000;

/** An HTTP response that stays open and carries any number of messages. */
export interface EventStream {
  write(message: Message): void;
  end(): void;
}

/**
 * The answer to one posted request. It is plain JSON if there is only the response to send, and
 * becomes an event stream as soon as anything has to go out before the response.
 */
export class Reply {
  private readonly response: ServerResponse;
  private readonly open: (response: ServerResponse) => EventStream;
  private stream?: EventStream;
  private finished = false;

  constructor(response: ServerResponse, open = openStream) {
    this.response = response;
    this.open = open;
  }

  /** Ends the reply. A request that was cancelled has no `answer`. */
  finish(answer: Response | undefined, status = 200): void {
    // TODO 3: Send the answer as a JSON body with this status, and finish the reply.
    // `writeJson` is given.
    // From TODO 4 on: if the reply is already a stream, the answer is its last event. A reply with
    // no answer is a stream too, and ends without one. A stream always has the status 200.
    throw new Error("TODO 3");
  }

  /** Sends what belongs to the request but is not its response: progress, a log, a question. */
  send(message: Message): void {
    // TODO 4: Send the message at once, as an event of this reply's stream.
    // A reply has at most one stream, which `this.open` opens. A message that comes after `finish`
    // is dropped.
    throw new Error("TODO 4");
  }
}

/** One server-sent event. */
export function formatEvent(message: Message, id?: string): string {
  // TODO 4: Return the text of one event, with the message as its data.
  // The brief shows the format. The event has an id only if one is given.
  throw new Error("TODO 4");
}

export function openStream(response: ServerResponse): EventStream {
  startEvents(response);
  return {
    write: (message) => void response.write(formatEvent(message)),
    end: () => void response.end(),
  };
}

/** Sends the headers of an event stream at once, so that the client knows that it is open. */
export function startEvents(response: ServerResponse): void {
  if (response.destroyed) return;
  response.writeHead(200, {
    "Content-Type": EVENT_STREAM,
    "Cache-Control": "no-cache",
    // Asks a proxy not to hold events back until its buffer is full.
    "X-Accel-Buffering": "no",
  });
  response.flushHeaders();
  // A line that starts with a colon is a comment.
  const heartbeat = setInterval(
    () => response.writableEnded || response.write(":\n\n"),
    HEARTBEAT_MS,
  );
  response.on("close", () => clearInterval(heartbeat));
}
