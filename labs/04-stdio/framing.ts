import { StringDecoder } from "node:string_decoder";
import type { Message } from "../01-json-rpc/messages.ts";

export function frame(message: Message): string {
  // TODO 1: One message is one line of JSON, ended by "\n". No headers, no indentation.
  throw new Error("TODO 1");
}

/** Puts lines back together. A pipe delivers bytes in chunks that respect no boundary. */
export class LineReader {
  private readonly decoder = new StringDecoder("utf8");
  /** Text that has arrived since the last newline. */
  private partial = "";

  push(chunk: Buffer): string[] {
    // TODO 2: Return the lines that this chunk completes, without their "\n".
    // A chunk may hold several lines, part of one, or part of a character: `this.decoder.write`
    // holds such bytes back until the rest arrive. Skip lines of nothing but white space.
    // A trailing "\r" may stay.
    throw new Error("TODO 2");
  }
}
