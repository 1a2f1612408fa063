import type { IncomingMessage } from "node:http";
import { parse } from "../01-json-rpc/jsonrpc.ts";
import type { Message } from "../01-json-rpc/messages.ts";
import { Refusal } from "./exchange.ts";
import { JSON_TYPE, mediaType } from "./media.ts";

/** Reads the one message that a POST carries. */
export async function readMessage(request: IncomingMessage, maxBytes: number): Promise<Message> {
  // TODO 2: Read the body with `readBody`, and `parse` it.
  // If the `mediaType` of its Content-Type is not JSON_TYPE, refuse with 415.
  // If it is no message, refuse with 400, and let the Refusal carry the reply from `parse`.
  throw new Error("TODO 2");
}

function readBody(request: IncomingMessage, maxBytes: number): Promise<string> {
  // TODO 2: Collect the "data" chunks, and at the "end" decode them together as UTF-8.
  // Refuse with 413 as soon as more than `maxBytes` have come, and keep none of the rest.
  // Count the bytes yourself: a body need not have a Content-Length, nor ever end.
  // An "error" means that the sender has gone: refuse with 400.
  throw new Error("TODO 2");
}
