import { notification, request } from "../01-json-rpc/jsonrpc.ts";
import {
  ErrorCode,
  isNotification,
  isRequest,
  type JsonObject,
  type Message,
  type Request,
  type RequestId,
  type Response,
  RpcError,
} from "../01-json-rpc/messages.ts";
import type { Awaitable, Listener } from "../02-server/seams.ts";
import { respond } from "../02-server/session.ts";
import type { Link, RequestOptions, Transport } from "./links.ts";

/** Method name to handler, for the requests that the other end may send. */
export type Answers = Map<string, (params: JsonObject) => Awaitable<JsonObject>>;

interface Waiter {
  resolve(result: JsonObject): void;
  reject(error: unknown): void;
}

/** Wraps a Transport: turns a stream of messages into calls that can be awaited. */
export class Peer implements Link {
  private readonly transport: Transport;
  private readonly answers: Answers;
  private readonly listeners = new Set<Listener>();
  private readonly pending = new Map<RequestId, Waiter>();
  private nextId = 1;
  /** Why the connection ended, once it has. */
  private ended?: Error;

  constructor(transport: Transport, answers: Answers = new Map()) {
    this.transport = transport;
    this.answers = answers;
    transport.start({
      message: (message) => this.receive(message),
      closed: (reason) => this.end(reason ?? new Error("The connection closed")),
    });
  }

  async request(
    method: string,
    params?: JsonObject,
    options?: RequestOptions,
  ): Promise<JsonObject> {
    // #region TODO 2: Send a request with a new id, and resolve with its result.
    // `this.expect` and `this.take`, below, keep track of the calls that wait. The response may
    // arrive at any time after sending begins. If sending fails, this call fails with that error,
    // and no other call does. The transport gets the `options`. Their `signal` ends the wait, and
    // nothing is sent if it has already fired.
    if (this.ended) throw this.ended;
    const id = this.nextId++;
    const answer = this.expect(id, options?.signal);
    this.transport
      .send(request(id, method, params), options)
      .catch((error) => this.take(id)?.reject(error));
    return answer;
    // #endregion
  }

  private settle(response: Response): void {
    // #region TODO 2: Resolve or reject the call that this response belongs to, if there is one.
    // The caller gets an error as an RpcError, with its code, message and data.
    if (response.id === undefined || response.id === null) return;
    const waiter = this.take(response.id);
    if ("result" in response) {
      waiter?.resolve(response.result);
    } else {
      const { code, message, data } = response.error;
      waiter?.reject(new RpcError(code, message, data));
    }
    // #endregion
  }

  private answer({ id, method, params = {} }: Request): Promise<Response> {
    // #region TODO 6: Make the response to a request from the server.
    // `ping` gives `{}`. `this.answers` has the handlers of other methods, and any method without
    // one is MethodNotFound. A handler that fails gives the same response as in lab 02's `respond`.
    return respond(id, () => {
      if (method === "ping") return {};
      const handler = this.answers.get(method);
      if (!handler) throw new RpcError(ErrorCode.MethodNotFound, `Unknown method: ${method}`);
      return handler(params);
    });
    // #endregion
  }

  private end(reason: Error): void {
    // #region TODO 7: The connection has ended, so make sure that no call waits for ever.
    // Every pending call fails with `reason`. So does every later `request`, which sends nothing.
    // `this.ended` is there to remember the reason.
    this.ended = reason;
    for (const id of this.pending.keys()) this.take(id)?.reject(reason);
    // #endregion
  }

  notify(method: string, params?: JsonObject): Promise<void> {
    return this.transport.send(notification(method, params));
  }

  watch(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  private receive(message: Message): void {
    if (isRequest(message)) {
      // The send fails only if the other end has closed, and then there is nobody to report it to.
      void this.answer(message).then((response) => this.transport.send(response).catch(() => {}));
    } else if (isNotification(message)) {
      for (const listener of this.listeners) listener(message);
    } else {
      this.settle(message);
    }
  }

  /** Starts waiting for the response to `id`. An abort ends the wait. */
  private expect(id: RequestId, signal?: AbortSignal): Promise<JsonObject> {
    signal?.throwIfAborted();
    const giveUp = () => this.take(id)?.reject(signal?.reason);
    signal?.addEventListener("abort", giveUp);
    return new Promise<JsonObject>((resolve, reject) => {
      this.pending.set(id, { resolve, reject });
    }).finally(() => signal?.removeEventListener("abort", giveUp));
  }

  /** Removes and returns whoever waits for `id`, so that no call is settled twice. */
  private take(id: RequestId): Waiter | undefined {
    const waiter = this.pending.get(id);
    this.pending.delete(id);
    return waiter;
  }
}
