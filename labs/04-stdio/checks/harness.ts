import { PassThrough } from "node:stream";
import type { Message } from "../../01-json-rpc/messages.ts";
import { frame, LineReader } from "../framing.ts";
import { readMessages } from "../streams.ts";

export { environmentWith, launch } from "./harness-client.ts";

/** A Buffer does as well as its text, both for a stream and for `JSON.parse`. */
const decoded = (value: unknown) => (Buffer.isBuffer(value) ? value.toString() : value);

export function framed(message: object): unknown {
  return decoded(frame(message as Message));
}

/** What each of `count` readers makes of each chunk. They take turns. */
export function readLines(chunks: Uint8Array[], count: number): unknown[][] {
  const readers = Array.from({ length: count }, () => new LineReader());
  return chunks.map((chunk) =>
    readers
      .map((reader) => reader.push(Buffer.from(chunk)))
      .map((lines) => (Array.isArray(lines) ? lines.map(decoded) : lines)),
  );
}

/** A stream that `readMessages` reads. */
export function openStream() {
  const input = new PassThrough();
  const [delivered, refused]: [unknown[], unknown[]] = [[], []];
  readMessages(
    input,
    (message) => void delivered.push(message),
    (reply) => void refused.push(reply),
  );
  return {
    write: (chunk: Uint8Array | string) => void input.write(chunk),
    end: () => void input.end(),
    seen: () => ({ delivered, refused }),
  };
}
