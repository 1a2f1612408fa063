import { notification } from "../01-json-rpc/jsonrpc.ts";
import {
  isNotification,
  isRequest,
  isResponse,
  type Message,
  type Request,
  type Response as RpcResponse,
} from "../01-json-rpc/messages.ts";
import type { Receiver, RequestOptions, Transport } from "../03-client/links.ts";
import { type Clock, systemClock, within } from "../04-stdio/clock.ts";
import { type Fetch, HttpFailure } from "./fetching.ts";
import { post } from "./http-post.ts";
import { follow, getStream, keepListening, type Source } from "./resume.ts";

/** How long to wait for what is only a courtesy: the standing stream, and the goodbye. */
const PATIENCE_MS = 2000;

export interface HttpClientOptions {
  fetch?: Fetch;
  clock?: Clock;
  /** Runs when a new session has replaced a lost one. What the old one said may be stale. */
  renewed?: () => void;
}

/** What the answer to `initialize` settled. */
interface Agreement {
  initialize: Request;
  protocolVersion: string;
  /** Absent if the server keeps no sessions. */
  sessionId?: string;
}

/** The client's end of Streamable HTTP as of 2025-11-25. */
export class HttpTransport implements Transport {
  private readonly url: string;
  private readonly fetch: Fetch;
  private readonly clock: Clock;
  private readonly renewed?: () => void;
  private readonly closing = new AbortController();
  private receiver?: Receiver;
  private agreed?: Agreement;
  /** The handshake that replaces a lost session, while it is under way. */
  private renewal?: Promise<void>;

  constructor(url: string, options: HttpClientOptions = {}) {
    this.url = url;
    this.fetch = options.fetch ?? fetch;
    this.clock = options.clock ?? systemClock;
    this.renewed = options.renewed;
  }

  start(receiver: Receiver): void {
    this.receiver = receiver;
  }

  /** For a request, this resolves only when the response has been delivered. */
  async send(message: Message, options?: RequestOptions): Promise<void> {
    // #region TODO 9: `this.deliver` the message, with the caller's signal.
    // From TODO 12 on: a 404 (an HttpFailure) to a POST that carried a session id means that the
    // session is gone. Await `this.renew` with the agreement that the message was sent under.
    // A request never ran, so deliver it once more. A notification or a response belongs to the
    // old session, so throw its 404 after the renewal. Repeat nothing else.
    const used = this.agreed;
    try {
      await this.deliver(message, options?.signal);
    } catch (error) {
      const lost = error instanceof HttpFailure && error.status === 404;
      if (!lost || !used?.sessionId) throw error;
      await this.renew(used);
      if (!isRequest(message)) throw error;
      await this.deliver(message, options?.signal);
    }
    // #endregion
  }

  private async receive(request: Request, reply: Response, source: Source): Promise<void> {
    // #region TODO 9: Give `this.receiver` each message in `follow(reply, source)`, as it comes.
    // Return after the response to this request. If the reply ends without it, throw, or the
    // call would wait for ever.
    // From TODO 11 on: `this.remember` the response to `initialize` before you hand it on.
    for await (const message of follow(reply, source)) {
      const answers = isResponse(message) && message.id === request.id;
      if (answers && request.method === "initialize") this.remember(request, message, reply);
      this.receiver?.message(message);
      if (answers) return;
    }
    throw new Error(`The reply to ${request.method} ended without a response`);
    // #endregion
  }

  private remember(initialize: Request, answer: RpcResponse, reply: Response): void {
    // #region TODO 11: If the answer is a result, fill in `this.agreed`.
    // The version is the one that the server answered with. The session id is in a header.
    if (!("result" in answer)) return;
    this.agreed = {
      initialize,
      protocolVersion: String(answer.result.protocolVersion),
      sessionId: reply.headers.get("mcp-session-id") ?? undefined,
    };
    // #endregion
  }

  private headers(agreed: Agreement): Record<string, string> {
    // #region TODO 11: Return MCP-Protocol-Version, and Mcp-Session-Id if the server gave one.
    return {
      "MCP-Protocol-Version": agreed.protocolVersion,
      ...(agreed.sessionId && { "Mcp-Session-Id": agreed.sessionId }),
    };
    // #endregion
  }

  private async shakeHandsAgain({ initialize }: Agreement): Promise<void> {
    // #region TODO 12: `this.deliver` the same `initialize` again, then `notifications/initialized`.
    await this.deliver(initialize);
    await this.deliver(notification("notifications/initialized"));
    // #endregion
  }

  private async sayGoodbye(agreed: Agreement): Promise<void> {
    // #region TODO 13: If there is a session, end it: send DELETE, with `this.headers`.
    if (!agreed.sessionId) return;
    const reply = await this.fetch(this.url, {
      method: "DELETE",
      headers: this.headers(agreed),
      signal: this.closing.signal,
    });
    await reply.body?.cancel();
    // #endregion
  }

  async close(): Promise<void> {
    const { agreed, receiver } = this;
    this.agreed = this.receiver = undefined;
    receiver?.closed();
    // A server that refuses the goodbye, or has gone, will let the session expire.
    if (agreed) await within(this.clock, PATIENCE_MS, this.sayGoodbye(agreed)).catch(() => {});
    this.closing.abort();
  }

  private async deliver(message: Message, signal?: AbortSignal): Promise<void> {
    const opens = isRequest(message) && message.method === "initialize";
    const source: Source = {
      url: this.url,
      fetch: this.fetch,
      clock: this.clock,
      headers: this.agreed && !opens ? this.headers(this.agreed) : {},
      signal: signal ? AbortSignal.any([signal, this.closing.signal]) : this.closing.signal,
    };
    const reply = await post(this.url, message, source);
    if (isRequest(message)) return this.receive(message, reply, source);

    await reply.body?.cancel();
    if (isNotification(message) && message.method === "notifications/initialized") {
      await this.listen(source);
    }
  }

  /** Opens the standing stream before the first call, or the server's first news would be lost. */
  private async listen(source: Source): Promise<void> {
    const opening = getStream(source);
    void keepListening(opening, source, (message) => this.receiver?.message(message));
    await within(this.clock, PATIENCE_MS, opening).catch(() => {});
  }

  /** Replaces a lost session once, however many calls find out that it is gone. */
  private async renew(lost: Agreement): Promise<void> {
    if (this.agreed === lost) {
      this.renewal ??= this.shakeHandsAgain(lost)
        .then(this.renewed)
        .finally(() => {
          this.renewal = undefined;
        });
    }
    await this.renewal;
  }
}
