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

type MakeLink = (transport: Transport) => Link;

/**
 * Wraps an Accept: gives handlers a `context.ask` that works. With lab 11, pass `longCallLink` to
 * cancel questions that time out, and put `withCancellation` outside this wrapper.
 */
export function withAsking(accept: Accept, makeLink: MakeLink = (way) => new Peer(way)): Accept {
  return (send) => new Asking(accept(send), send, makeLink);
}

class Asking implements Connection {
  private readonly inner: Connection;
  /** A server that asks is a caller like any client, so it uses the client's Peer. */
  private readonly link: Link;
  /** Gives that link the responses, and tells it when the connection ends. */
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
    // TODO 1: Deliver each message, and give each request an `ask` that works.
    // The client's responses are for `this.receiver` alone. All other messages are for
    // `this.inner`, with their `extras`. A request's handler reaches `this.ask` through `ask` in
    // those extras.
    throw new Error("TODO 1");
  }

  private async ask(
    method: string,
    params: JsonObject | undefined,
    extras: Extras,
  ): Promise<JsonObject> {
    // TODO 1: Send the question over `this.link`, and return the client's result.
    // It belongs to one call: it is sent through that call's `extras.send`, and the wait ends when
    // `extras.signal` fires (see `RequestOptions`). If the client answers with an error, the
    // handler gets an exception with that message. It must not be an RpcError, whose code would
    // become the error of the client's own call.
    throw new Error("TODO 1");
  }

  close(): void {
    this.receiver?.closed(new Error("The client left without answering"));
    this.inner.close();
  }
}
