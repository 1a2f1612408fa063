import type { IncomingMessage } from "node:http";
import { parse } from "../01-json-rpc/jsonrpc.ts";
import type { Message } from "../01-json-rpc/messages.ts";
import { Refusal } from "./exchange.ts";
import { JSON_TYPE, mediaType } from "./media.ts";

/** Reads the one message that a POST carries. */
export async function readMessage(request: IncomingMessage, maxBytes: number): Promise<Message> {
  // TODO 2: Return the message in the body, or throw a Refusal.
  // A body whose media type is not JSON_TYPE gets 415. A body that is not a message gets 400, with
  // the JSON-RPC error from lab 01's `parse`. `mediaType` is given, and `readBody` is below.
  throw new Error("TODO 2");
}

function readBody(request: IncomingMessage, maxBytes: number): Promise<string> {
  // TODO 2: Return the whole body, which is UTF-8 text.
  // A sender must not be able to fill your memory: refuse with 413 as soon as more than `maxBytes`
  // bytes have come, and keep none of the rest. A body need not have a Content-Length, and may
  // never end. If the sender disconnects before the end, refuse with 400.
  throw new Error("TODO 2");
}
