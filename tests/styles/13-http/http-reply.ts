import type { ServerResponse } from "node:http";
import type { Message, Response } from "../01-json-rpc/messages.ts";
import { writeJson } from "./exchange.ts";
import { EVENT_STREAM } from "./media.ts";

/** How often a quiet stream shows that it is alive. Proxies hang up on silence. */
const HEARTBEAT_MS = 25_000;

/** An HTTP response that stays open and carries any number of messages. */
export interface EventStream {
  write(message: Message): void;
  end(): void;
}

/**
 * The answer to one posted request. It is plain JSON if the response is all there is to say, and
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
    this.finished = true;
    if (answer && !this.stream) {
      writeJson(this.response, status, answer);
      return;
    }
    const stream = this.stream ?? this.open(this.response);
    if (answer) stream.write(answer);
    stream.end();
  }

  /** Sends what belongs to the request but is not its response: progress, a log, a question. */
  send(message: Message): void {
    if (this.finished) return;
    if (!this.stream) this.stream = this.open(this.response);
    this.stream.write(message);
  }
}

/** One server-sent event. */
export function formatEvent(message: Message, id?: string): string {
  const lines = ["event: message", `data: ${JSON.stringify(message)}`];
  if (id !== undefined) lines.unshift(`id: ${id}`);
  return `${lines.join("\n")}\n\n`;
}

export function openStream(response: ServerResponse): EventStream {
  startEvents(response);
  return {
    write: (message) => void response.write(formatEvent(message)),
    end: () => void response.end(),
  };
}

/** Sends the head of an event stream at once, so that the client knows that it is open. */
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
