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

export async function* bodyParts(response: Response): AsyncGenerator<BodyPart> {
  if (!response.body || mediaType(response) !== EVENT_STREAM) {
    return yield { data: await response.text() };
  }
  const events: BodyPart[] = [];
  let retry: number | undefined;
  const parser = createParser({
    onEvent: (event) => events.push(event),
    onRetry: (wait) => {
      retry = wait;
    },
  });
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    parser.feed(chunk);
    for (const event of events.splice(0)) yield { ...event, retry };
  }
}

export function base64Header(value: string): string {
  return `=?base64?${Buffer.from(value).toString("base64")}?=`;
}
