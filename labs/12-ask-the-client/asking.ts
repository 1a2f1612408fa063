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
 * time questions out and withdraw them, and put `withCancellation` outside this wrapper.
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
    // TODO 1: A response goes to `this.receiver`, and everything else to `this.inner`.
    // Each side numbers its own requests, so one id may be in use in both directions at once: go
    // by the kind of message. To a request's `extras`, add an `ask` that calls `this.ask`.
    throw new Error("TODO 1");
  }

  private async ask(
    method: string,
    params: JsonObject | undefined,
    extras: Extras,
  ): Promise<JsonObject> {
    // TODO 1: Make the request on `this.link`, and return the client's result.
    // The question belongs to one call: it travels `via` that call's `extras.send`, and its
    // `extras.signal` ends the wait. Turn an RpcError into a plain Error with the same message.
    // Left alone, the client's code would come back to it as the verdict on its own call.
    throw new Error("TODO 1");
  }

  close(): void {
    this.receiver?.closed(new Error("The client left without answering"));
    this.inner.close();
  }
}
