import { StringDecoder } from "node:string_decoder";
import type { Message } from "../01-json-rpc/messages.ts";

export function frame(message: Message): string {
  // #region TODO 1: One message is one line of JSON, ended by "\n". No headers, no indentation.
  return `${JSON.stringify(message)}\n`;
  // #endregion
}

/** Puts lines back together. A pipe delivers bytes in chunks that respect no boundary. */
export class LineReader {
  private readonly decoder = new StringDecoder("utf8");
  /** Text that has arrived since the last newline. */
  private partial = "";

  push(chunk: Buffer): string[] {
    // #region TODO 2: Return the lines that this chunk completes, without their "\n".
    // A chunk may hold several lines, part of one, or part of a character: `this.decoder.write`
    // holds such bytes back until the rest arrive. Skip lines of nothing but white space.
    // A trailing "\r" may stay.

    // Only the new text is searched, so a long line in many chunks is still read once.
    const lines = this.decoder.write(chunk).split("\n");
    lines[0] = this.partial + lines[0];
    this.partial = lines.pop() ?? "";
    return lines.filter((line) => line.trim() !== "");
    // #endregion
  }
}
