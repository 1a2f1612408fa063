// Given: the interfaces of the HTTP server. Lab 14 puts a second Endpoint beside yours, and lab 17
// puts one in front of it.
//
//   node:http -> checkSender -> Endpoint (one per path) -> Connection

import type { IncomingMessage, ServerResponse } from "node:http";
import { errorResponse } from "../01-json-rpc/jsonrpc.ts";
import { ErrorCode, type ErrorResponse, type Message } from "../01-json-rpc/messages.ts";
import type { Extras } from "../02-server/seams.ts";

/** One HTTP request, and its response. */
export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** Takes the name in lower case. */
  header(name: string): string | undefined;
  /**
   * The message in the body. It is read only once, even if this is called again. Rejects with a
   * Refusal.
   */
  message(): Promise<Message>;
  /** What a guard wants the handler to find in its context. */
  extras?: Extras;
  /** Who is asking, if a guard knows. */
  user?: string;
}

/** Answers an exchange, or throws a Refusal. */
export type Endpoint = (exchange: Exchange) => Promise<void>;

/** Path to endpoint. */
export type Routes = Record<string, Endpoint>;

/** An HTTP error in the form of an exception. Throw it, and the server sends it. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly status: number;
  readonly reply: ErrorResponse;
  readonly headers: Record<string, string>;

  /** `why` is the JSON-RPC error for the body, or just the text of one. */
  constructor(status: number, why: string | ErrorResponse, headers: Record<string, string> = {}) {
    super(typeof why === "string" ? why : why.error.message);
    this.status = status;
    this.reply =
      typeof why === "string" ? errorResponse(undefined, ErrorCode.InvalidRequest, why) : why;
    this.headers = headers;
  }
}

export function writeJson(response: ServerResponse, status: number, value: object): void {
  const body = JSON.stringify(value);
  response.writeHead(status, {
    "Content-Type": "application/json",
    "Content-Length": Buffer.byteLength(body),
  });
  response.end(body);
}
