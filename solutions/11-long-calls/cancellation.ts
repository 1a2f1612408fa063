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

/**
 * Wraps an Accept: a client can call a request off, and a request that is over sends nothing more.
 */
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
    // #region TODO 8: Pass the request to `this.inner`, and keep it in `this.running` meanwhile.
    // Keep the `extras`, but replace two of them:
    //  - `signal` fires when your controller aborts, or `extras.signal` does (`AbortSignal.any`).
    //  - `send` uses `extras.send ?? this.send` until the request is finished, then goes silent.
    // Its response finishes it, and so does `cancel`; a signal alone does not. Resolve as soon as
    // it is finished, even if a handler ignores its signal and runs on.
    return new Promise((resolve, reject) => {
      const controller = new AbortController();
      const signal = extras.signal
        ? AbortSignal.any([extras.signal, controller.signal])
        : controller.signal;

      let finished = false;
      const send: Send = (message) => {
        if (!finished) (extras.send ?? this.send)(message);
      };
      const finish = (response?: Response) => {
        // The handler of a cancelled request may return much later, when the id is another's.
        if (finished) return;
        finished = true;
        this.running.delete(request.id);
        resolve(response);
      };

      this.running.set(request.id, { controller, finish });
      this.inner.handle(request, { ...extras, signal, send }).then(finish, reject);
    });
    // #endregion
  }

  private cancel(id: unknown): void {
    // #region TODO 8: Finish that request with no response, and tell its handler to stop.
    // What the handler says as it stops must not be sent either.
    // An id that is not running is no error: the answer and the cancellation crossed on the wire.
    const request = this.running.get(id);
    request?.finish();
    request?.controller.abort();
    // #endregion
  }

  /** Tells every handler to stop. A last answer still goes out: stdout outlives stdin. */
  close(): void {
    for (const { controller } of this.running.values()) controller.abort();
    this.inner.close();
  }
}

/** Wraps a Transport: tells the other end about each request whose caller has stopped waiting. */
export function withCancelNotices(transport: Transport): Transport {
  /** For each unanswered request, by id: the function that stops listening to its signal. */
  const unanswered = new Map<unknown, () => void>();

  function follow(request: Request, signal: AbortSignal): void {
    // #region TODO 9: When the signal fires, send CANCELLED with the request's id as `requestId`.
    // Never cancel `initialize`, nor a request that has been answered: register in `unanswered`.
    // A cancelled request may never be answered, so `forget` it yourself.
    // If the notice cannot be sent, the other end has gone: swallow that failure.
    if (request.method === "initialize") return;
    const cancel = () => {
      forget(request.id);
      // The signal's reason is the host's own business, so it stays on this side.
      transport.send(notification(CANCELLED, { requestId: request.id })).catch(() => {});
    };
    signal.addEventListener("abort", cancel);
    unanswered.set(request.id, () => signal.removeEventListener("abort", cancel));
    // #endregion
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
