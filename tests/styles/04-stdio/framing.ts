import { StringDecoder } from "node:string_decoder";
import type { Message } from "../01-json-rpc/messages.ts";

export function frame(message: Message): string {
  return JSON.stringify(message).concat("\n");
}

/** Puts lines back together. A pipe delivers bytes in chunks that respect no boundary. */
export class LineReader {
  private readonly decoder = new StringDecoder("utf8");
  /** Text that has arrived since the last newline. */
  private partial = "";

  push(chunk: Buffer): string[] {
    const lines = (this.partial + this.decoder.write(chunk)).split(/\r?\n/);
    this.partial = lines.pop() ?? "";
    return lines.filter((line) => /\S/.test(line));
  }
}
