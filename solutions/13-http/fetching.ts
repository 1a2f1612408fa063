// Given: the interface that the HTTP client uses. Lab 17 adds authorization by wrapping a Fetch.

import { parse } from "../01-json-rpc/jsonrpc.ts";
import { RpcError } from "../01-json-rpc/messages.ts";

/** The part of the global `fetch` that this library uses. */
export interface Fetch {
  (url: string, init?: RequestInit): Promise<Response>;
  /** The token that a request to `url` would carry now. Lab 14's cache keeps tokens apart by it. */
  tokenFor?(url: string): string | undefined;
}

/** A reply with an error status. */
export class HttpFailure extends Error {
  override readonly name = "HttpFailure";
  readonly status: number;
  /** The JSON-RPC error in the body, if there was one. */
  readonly error?: RpcError;

  constructor(status: number, error?: RpcError) {
    super(error ? `HTTP ${status}: ${error.message}` : `HTTP ${status}`);
    this.status = status;
    this.error = error;
  }

  static async from(reply: Response): Promise<HttpFailure> {
    const parsed = parse(await reply.text());
    if (!parsed.ok || !("error" in parsed.message)) return new HttpFailure(reply.status);
    const { code, message, data } = parsed.message.error;
    return new HttpFailure(reply.status, new RpcError(code, message, data));
  }
}
