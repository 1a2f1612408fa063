import {
  isRequest,
  isResponse,
  type JsonObject,
  type Message,
  type Response,
  RpcError,
} from "../01-json-rpc/messages.ts";
import type { Accept, Connection, Extras, Send } from "../02-server/seams.ts";
import type { Link, Receiver, Transport } from "../03-client/links.ts";
import { Peer } from "../03-client/peer.ts";

declare module "../03-client/links.ts" {
  interface RequestOptions {
    /** For a server's question: the way to the client, if not the connection's usual one. */
    via?: Send;
  }
}

type MakeLink = (transport: Transport) => Link;

/**
 * Server: gives handlers a `context.ask` that works. With lab 11, pass `longCallLink` to time
 * questions out and withdraw them, and put `withCancellation` outside this wrapper.
 */
export function withAsking(accept: Accept, makeLink: MakeLink = (way) => new Peer(way)): Accept {
  return (send) => new Asking(accept(send), send, makeLink);
}

class Asking implements Connection {
  private readonly inner: Connection;
  /** A server that asks is a caller like any client, so it uses the client's Peer. */
  private readonly link: Link;
  /** How that link hears of responses, and of the end. */
  private receiver?: Receiver;

  constructor(inner: Connection, send: Send, makeLink: MakeLink) {
    this.inner = inner;
    this.link = makeLink({
      start: (receiver) => {
        this.receiver = receiver;
      },
      send: async (message, options) => (options?.via ?? send)(message),
      close: async () => {},
    });
  }

  async handle(message: Message, extras: Extras = {}): Promise<Response | undefined> {
    if (isResponse(message)) return void this.receiver?.message(message);
    if (!isRequest(message)) return this.inner.handle(message, extras);
    return this.inner.handle(message, { ...extras, ask: (m, p) => this.ask(m, p, extras) });
  }

  private async ask(
    method: string,
    params: JsonObject | undefined,
    extras: Extras,
  ): Promise<JsonObject> {
    return this.link
      .request(method, params, { signal: extras.signal, via: extras.send })
      .catch((e) => {
        throw e instanceof RpcError ? new Error(e.message, { cause: e }) : e;
      });
  }

  close(): void {
    this.receiver?.closed(new Error("The client left without answering"));
    this.inner.close();
  }
}
