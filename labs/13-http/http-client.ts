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

/** How long to wait for the two optional requests: the GET stream, and the DELETE. */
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
    // TODO 9: Send the message, in a way that the caller's signal can abort.
    // `this.deliver` is given.
    // From TODO 12 on: a 404 (an HttpFailure) to a POST that carried a session id means that the
    // session is lost. `this.renew` replaces it, given the Agreement under which the message was
    // sent. A request has not run, so it is then sent once more. A notification or a response
    // belongs to the old session, so it fails with its 404 after the renewal. Nothing else is
    // repeated.
    throw new Error("TODO 9");
  }

  private async receive(request: Request, reply: Response, source: Source): Promise<void> {
    // TODO 9: Give `this.receiver` each message of the reply, as it arrives.
    // The given `follow` yields them. The response to this request is the last one to wait for. If
    // the reply ends without it, throw, or the call would wait for ever.
    // From TODO 11 on: the response to `initialize` also goes to `this.remember`. What was agreed
    // must apply to every message that the receiver sends after it has seen that response.
    throw new Error("TODO 9");
  }

  private remember(initialize: Request, answer: RpcResponse, reply: Response): void {
    // TODO 11: Keep in `this.agreed` what a successful `initialize` has settled.
    // The server decides both the version and the session id. An error response changes nothing.
    throw new Error("TODO 11");
  }

  private headers(agreed: Agreement): Record<string, string> {
    // TODO 11: Return the headers that every request after `initialize` carries.
    // They are MCP-Protocol-Version, and Mcp-Session-Id if the server gave one.
    throw new Error("TODO 11");
  }

  private async shakeHandsAgain({ initialize }: Agreement): Promise<void> {
    // TODO 12: Open a new session, with a complete handshake and the same `initialize`.
    // `this.deliver` sends each message.
    throw new Error("TODO 12");
  }

  private async sayGoodbye(agreed: Agreement): Promise<void> {
    // TODO 13: If there is a session, end it with an HTTP DELETE.
    // It carries the same MCP headers as any other request. Return when the server has replied.
    throw new Error("TODO 13");
  }

  async close(): Promise<void> {
    const { agreed, receiver } = this;
    this.agreed = this.receiver = undefined;
    receiver?.closed();
    // A server that refuses the DELETE, or has gone, will let the session expire.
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

  /**
   * Opens the GET stream before the first call, or the server's first notifications would be lost.
   */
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
