import type { Readable, Writable } from "node:stream";
import { parse } from "../01-json-rpc/jsonrpc.ts";
import type { ErrorResponse, Message } from "../01-json-rpc/messages.ts";
import type { Receiver } from "../03-client/links.ts";
import { frame, LineReader } from "./framing.ts";

/** Reads messages from a stream. The caller decides what becomes of a line that is not one. */
export function readMessages(
  input: Readable,
  deliver: Receiver["message"],
  refuse: (reply: ErrorResponse) => void,
): void {
  const reader = new LineReader();
  input.on("data", (chunk) => {
    for (const parsed of reader.push(chunk).map((line) => parse(line))) {
      if (parsed.ok) deliver(parsed.message);
      else refuse(parsed.reply);
    }
  });
}

/** Resolves once the system has taken the bytes, so that exiting afterwards loses nothing. */
export function writeMessage(output: Writable, message: Message): Promise<void> {
  // Messages that are ready in the same tick leave in one system call.
  output.cork();
  process.nextTick(() => output.uncork());
  return new Promise((resolve, reject) => {
    output.write(frame(message), (error) => (error ? reject(error) : resolve()));
  });
}
