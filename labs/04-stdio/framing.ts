import { StringDecoder } from "node:string_decoder";
import type { Message } from "../01-json-rpc/messages.ts";

export function frame(message: Message): string {
  // TODO 1: Turn the message into the text that stdio carries: one line of JSON.
  // The reader knows that a message is complete only by the "\n" at its end.
  throw new Error("TODO 1");
}

/** Puts lines back together. A pipe delivers bytes in chunks of any size. */
export class LineReader {
  private readonly decoder = new StringDecoder("utf8");
  /** Text that has arrived since the last newline. */
  private partial = "";

  push(chunk: Buffer): string[] {
    // TODO 2: Return the lines that this chunk completes, without their "\n".
    // The stream is UTF-8, and a chunk may end at any byte. A line that has only white space is
    // skipped. A "\r" at the end of a line may stay. The two fields above are for you to use.
    throw new Error("TODO 2");
  }
}
