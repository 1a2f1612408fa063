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
    const under = this.agreed;
    try {
      await this.deliver(message, options?.signal);
    } catch (error) {
      const named = under?.sessionId && !(isRequest(message) && message.method === "initialize");
      if (!named || !(error instanceof HttpFailure) || error.status !== 404) throw error;
      await this.renew(under);
      if (isResponse(message) || isNotification(message)) throw error;
      await this.deliver(message, options?.signal);
    }
  }

  private async receive(request: Request, reply: Response, source: Source): Promise<void> {
    for await (const message of follow(reply, source)) {
      const mine = isResponse(message) && message.id === request.id;
      if (mine && request.method === "initialize") this.remember(request, message, reply);
      this.receiver?.message(message);
      if (mine) return;
    }
    throw new Error("The server hung up on me");
  }

  private remember(initialize: Request, answer: RpcResponse, reply: Response): void {
    if ("error" in answer) return;
    this.agreed = {
      sessionId: reply.headers.get("mcp-session-id") ?? undefined,
      protocolVersion: answer.result.protocolVersion as string,
      initialize,
    };
  }

  private headers(agreed: Agreement): Record<string, string> {
    const headers: Record<string, string> = { "mcp-protocol-version": agreed.protocolVersion };
    if (agreed.sessionId) headers["mcp-session-id"] = agreed.sessionId;
    return headers;
  }

  private async shakeHandsAgain({ initialize }: Agreement): Promise<void> {
    for (const step of [initialize, notification("notifications/initialized")])
      await this.deliver(step);
  }

  private async sayGoodbye(agreed: Agreement): Promise<void> {
    if (agreed.sessionId)
      await this.fetch(this.url, { headers: this.headers(agreed), method: "DELETE" });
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
