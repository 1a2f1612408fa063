// Given: event streams that outlive their connection. Each event has an id. A client that was cut
// off sends a GET with the last id that it saw, and gets the rest of that stream, and of no other.

import type { ServerResponse } from "node:http";
import { Refusal } from "./exchange.ts";
import { type EventStream, formatEvent, startEvents } from "./http-reply.ts";

/** How many of a session's events are kept for clients that come back. */
const KEPT_EVENTS = 200;

/** How long a client should wait before it comes back. */
const RETRY_MS = 1000;

interface Line {
  /** The connection that carries the stream just now. Writing to a dead one does nothing. */
  response: ServerResponse;
  ended: boolean;
}

/** The streams of one session. */
export class ResumableStreams {
  private readonly kept: { id: string; text: string; line: Line }[] = [];
  private count = 0;

  open(response: ServerResponse): EventStream {
    const line: Line = { response, ended: false };
    startEvents(response);
    response.write(`retry: ${RETRY_MS}\n\n`);
    return {
      write: (message) => {
        const id = String(++this.count);
        const text = formatEvent(message, id);
        this.kept.push({ id, text, line });
        if (this.kept.length > KEPT_EVENTS) this.kept.shift();
        if (!line.ended) line.response.write(text);
      },
      end() {
        line.ended = true;
        line.response.end();
      },
    };
  }

  resume(lastEventId: string, response: ServerResponse): void {
    const at = this.kept.findIndex(({ id }) => id === lastEventId);
    const line = this.kept[at]?.line;
    // Not 404, which would tell the client that its whole session is gone.
    if (!line) throw new Refusal(400, "That event is not known, or no longer kept");
    const missed = this.kept.slice(at + 1).filter((event) => event.line === line);
    if (line.ended && missed.length === 0) throw new Refusal(410, "That stream has ended");

    line.response.end();
    line.response = response;
    startEvents(response);
    for (const { text } of missed) response.write(text);
    if (line.ended) response.end();
  }
}
