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
 * Wraps an Accept: a client can cancel a request, and a request that is over sends nothing more.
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
    // #region TODO 8: Let `this.inner` handle the request, in a way that `cancel` and `close` can stop.
    // A request is finished by its response or by `cancel`, and by nothing else. It is in
    // `this.running` until then. This promise resolves as soon as it is finished, even if the
    // handler continues. `this.inner` gets all the `extras`, but with two changes. Its `signal`
    // fires when the request is told to stop, and also when `extras.signal` fires. Its `send`
    // delivers as usual (by `extras.send`, or else `this.send`), but drops messages once the
    // request is finished.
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
        // The handler of a cancelled request may return much later, when another request has the id.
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
    // Nothing that the handler sends while it stops may reach the client. An id that is not running
    // is ignored: the response may have been sent before the cancellation arrived.
    const request = this.running.get(id);
    request?.finish();
    request?.controller.abort();
    // #endregion
  }

  /** Tells every handler to stop. Responses are still sent, since stdout may still be open. */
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
    // #region TODO 9: When the signal fires, tell the other end that this request is CANCELLED.
    // `initialize` is never cancelled, and neither is a request that has been answered: see how the
    // code below uses `unanswered` and `forget`. A cancelled request may never be answered, and
    // must leave no entry or listener behind. If the notification cannot be sent, that is not an
    // error.
    if (request.method === "initialize") return;
    const cancel = () => {
      forget(request.id);
      // The signal's reason may be private to the host, so it is not sent.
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
