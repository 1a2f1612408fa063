import { notification } from "../01-json-rpc/jsonrpc.ts";
import {
  isNotification,
  isRequest,
  isResponse,
  type Message,
  type Request,
  type Response,
} from "../01-json-rpc/messages.ts";
import type { Accept, Connection, Extras, Send } from "../02-server/seams.ts";
import type { Transport } from "../03-client/links.ts";

const CANCELLED = "notifications/cancelled";

interface Running {
  /** Aborting it tells the handler to stop. */
  controller: AbortController;
  /** Ends the request with this response, or with none. */
  finish(response?: Response): void;
}

/** Server: a client can call a request off, and a request that is over sends nothing more. */
export function withCancellation(accept: Accept): Accept {
  return (send) => new Cancellable(accept(send), send);
}

class Cancellable implements Connection {
  private readonly inner: Connection;
  private readonly send: Send;
  /** By request id. A Map keeps 7 and "7" apart, as the protocol does. */
  private readonly running = new Map<unknown, Running>();

  constructor(inner: Connection, send: Send) {
    this.inner = inner;
    this.send = send;
  }

  handle(message: Message, extras: Extras = {}): Promise<Response | undefined> {
    if (isRequest(message) && message.method !== "initialize") return this.run(message, extras);
    if (isNotification(message) && message.method === CANCELLED) {
      this.cancel(message.params?.requestId);
    }
    return this.inner.handle(message, extras);
  }

  private run(request: Request, extras: Extras): Promise<Response | undefined> {
    return new Promise((resolve, reject) => {
      const controller = new AbortController();
      let over = false;
      const finish = (response?: Response) => {
        if (over) return;
        over = true;
        this.running.delete(request.id);
        resolve(response);
      };
      this.running.set(request.id, { controller, finish });
      const signal = AbortSignal.any([
        controller.signal,
        ...(extras.signal ? [extras.signal] : []),
      ]);
      const send: Send = (message) => {
        if (!over) (extras.send ?? this.send)(message);
      };
      this.inner.handle(request, { ...extras, send, signal }).then(finish, (error) => {
        reject(error);
        finish();
      });
    });
  }

  private cancel(id: unknown): void {
    const call = this.running.get(id);
    call?.finish();
    call?.controller.abort(new Error("Called off"));
  }

  /** Tells every handler to stop. A last answer still goes out: stdout outlives stdin. */
  close(): void {
    for (const { controller } of this.running.values()) controller.abort();
    this.inner.close();
  }
}

/** Client: tells the other end about each request whose caller has stopped waiting. */
export function withCancelNotices(transport: Transport): Transport {
  /** For each unanswered request, by id: the function that stops listening to its signal. */
  const unanswered = new Map<unknown, () => void>();

  function follow(request: Request, signal: AbortSignal): void {
    if (request.method === "initialize") return;
    const tell = async () => {
      forget(request.id);
      try {
        await transport.send(
          notification(CANCELLED, { reason: "Lost interest", requestId: request.id }),
        );
      } catch {
        // The server has gone.
      }
    };
    signal.addEventListener("abort", tell);
    unanswered.set(request.id, () => signal.removeEventListener("abort", tell));
  }

  function forget(id: unknown): void {
    unanswered.get(id)?.();
    unanswered.delete(id);
  }

  return {
    start(receiver) {
      transport.start({
        message(message) {
          if (isResponse(message)) forget(message.id);
          receiver.message(message);
        },
        closed(reason) {
          for (const id of unanswered.keys()) forget(id);
          receiver.closed(reason);
        },
      });
    },
    async send(message, options) {
      if (!isRequest(message) || !options?.signal) return transport.send(message, options);
      follow(message, options.signal);
      return transport.send(message, options).catch((error) => {
        forget(message.id);
        throw error;
      });
    },
    close: () => transport.close(),
  };
}
