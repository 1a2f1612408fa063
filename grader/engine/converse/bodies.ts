// Reads the messages in an HTTP response, be it one JSON body or an event stream.

import { createParser } from "eventsource-parser";

export const JSON_TYPE = "application/json";
export const EVENT_STREAM = "text/event-stream";
export const POST_HEADERS = { "content-type": JSON_TYPE, accept: `${JSON_TYPE}, ${EVENT_STREAM}` };

/** An event of a stream, or else a whole body. */
export interface BodyPart {
  data: string;
  id?: string;
  event?: string;
  /** The wait that the stream has asked for before a reconnection, in milliseconds. */
  retry?: number;
}

export function mediaType(response: Response): string | undefined {
  return response.headers.get("content-type")?.split(";")[0]?.trim().toLowerCase();
}

/** `onRest` hears the text of a stream that has come since its last event. */
export async function* bodyParts(
  response: Response,
  onRest: (text: string) => void,
): AsyncGenerator<BodyPart> {
  if (!response.body || mediaType(response) !== EVENT_STREAM) {
    return yield { data: await response.text() };
  }
  const events: BodyPart[] = [];
  let retry: number | undefined;
  let rest = "";
  const parser = createParser({
    onEvent: (event) => events.push(event),
    onRetry: (wait) => {
      retry = wait;
    },
  });
  const decoder = new TextDecoder();
  for await (const bytes of response.body) {
    const chunk = decoder.decode(bytes, { stream: true });
    parser.feed(chunk);
    rest += chunk;
    if (events.length > 0) rest = rest.split(/\n\r?\n|\r\r/).at(-1) ?? "";
    onRest(rest);
    for (const event of events.splice(0)) yield { ...event, retry };
  }
}

/** Why a message in this text, which follows a stream's last event, has not reached the client. */
export function unfinishedEvent(rest: string): string | undefined {
  const written = rest.split(/(?<=\n\r?\n)/).find((block) => /^[^:\n].*\{|^\{/m.test(block));
  if (!written) return undefined;
  const bytes = written.length > 100 ? `${written.slice(0, 60)}…${written.slice(-30)}` : written;
  const flaw = /^data:/m.test(written)
    ? "and no empty line after it. A client sees an event only when its empty line has come"
    : 'which is no event. The message must be on a line that starts with "data:"';
  return `Your server wrote ${JSON.stringify(bytes)}, ${flaw}.`;
}

export function base64Header(value: string): string {
  return `=?base64?${Buffer.from(value).toString("base64")}?=`;
}
