import type { Readable, Writable } from "node:stream";
import { parse } from "../01-json-rpc/jsonrpc.ts";
import type { ErrorResponse, Message } from "../01-json-rpc/messages.ts";
import type { Receiver } from "../03-client/links.ts";
import { frame, LineReader } from "./framing.ts";

/** Reads messages from a stream. The caller decides what happens to a line that is not one. */
export function readMessages(
  input: Readable,
  deliver: Receiver["message"],
  refuse: (reply: ErrorResponse) => void,
): void {
  // TODO 3: Read the messages that arrive on `input`, in order, however its chunks are cut.
  // A message goes to `deliver`. For any other line, `refuse` gets the refusal from `parse`, and
  // reading continues.
  throw new Error("TODO 3");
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
