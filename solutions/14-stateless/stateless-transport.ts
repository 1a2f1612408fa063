import {
  isRequest,
  isResponse,
  type JsonObject,
  type Message,
  type Request,
} from "../01-json-rpc/messages.ts";
import type { Tool } from "../02-server/protocol.ts";
import type { Receiver, RequestOptions, Transport } from "../03-client/links.ts";
import { type Fetch, HttpFailure } from "../13-http/fetching.ts";
import { type HttpClientOptions, HttpTransport } from "../13-http/http-client.ts";
import { post, readReply } from "../13-http/http-post.ts";
import { readMarks } from "./header-marks.ts";
import { mirrored, toHeader } from "./mirror.ts";
import { claimsModern } from "./modern.ts";

/** The client's end of Streamable HTTP in both eras. What is not modern goes through lab 13. */
export class DualEraHttpTransport implements Transport {
  readonly alwaysReplies = true;
  private readonly url: string;
  private readonly fetch: Fetch;
  private readonly legacy: Transport;
  private readonly closing = new AbortController();
  /** The tools that the server has listed. Their schemas say which headers a call needs. */
  private readonly tools = new Map<string, Tool>();
  private receiver?: Receiver;
  /** The era of the latest request. */
  private modern = false;

  constructor(url: string, options: HttpClientOptions = {}) {
    this.url = url;
    this.fetch = options.fetch ?? fetch;
    this.legacy = new HttpTransport(url, options);
  }

  private headers(request: Request): Record<string, string> {
    // #region TODO B6: Return the headers that repeat parts of this request's body.
    // `mirrored` finds the values, and `toHeader` gives the text of each. `this.tools` has the
    // tools that the server has listed. A value that is absent gets no header.
    const headers: Record<string, string> = {};
    for (const [name, value] of mirrored(request, (tool) => this.tools.get(tool))) {
      if (value !== undefined) headers[name] = toHeader(value);
    }
    return headers;
    // #endregion
  }

  private learnTools(listed: Tool[]): Tool[] {
    // #region TODO B7: Return the usable tools, and keep those in `this.tools`.
    // A tool is unusable if `readMarks` finds a problem in its `inputSchema`. It is left out, with
    // a warning on stderr, and the other tools still work.
    return listed.filter((tool) => {
      const { problem } = readMarks(tool.inputSchema);
      if (problem) console.error(`Left out the tool ${JSON.stringify(tool.name)}: ${problem}`);
      else this.tools.set(tool.name, tool);
      return !problem;
    });
    // #endregion
  }

  /** A wrapped `fetch` with no `tokenFor` may send any token, so no two requests count as alike. */
  authContext(): unknown {
    if (this.fetch.tokenFor) return this.fetch.tokenFor(this.url);
    return this.fetch === fetch ? undefined : Symbol("unknown credentials");
  }

  start(receiver: Receiver): void {
    this.receiver = receiver;
    this.legacy.start(receiver);
  }

  async send(message: Message, options?: RequestOptions): Promise<void> {
    if (isRequest(message)) this.modern = claimsModern(message);
    if (!this.modern) return this.legacy.send(message, options);
    // Only requests are sent. The abort that closes a request's stream has cancelled it already.
    if (isRequest(message)) await this.exchange(message, options?.signal);
  }

  async close(): Promise<void> {
    await this.legacy.close();
    this.closing.abort();
  }

  /** No session and no resuming: if the reply breaks off, the request is lost. */
  private async exchange(request: Request, signal?: AbortSignal): Promise<void> {
    const reply = await post(this.url, request, {
      fetch: this.fetch,
      headers: this.headers(request),
      signal: signal ? AbortSignal.any([signal, this.closing.signal]) : this.closing.signal,
    }).catch(unwrap);

    for await (const message of readReply(reply)) {
      const answers = isResponse(message) && message.id === request.id;
      if (answers && "result" in message && request.method === "tools/list") {
        this.screen(message.result);
      }
      this.receiver?.message(message);
      if (answers) return;
    }
    throw new Error(`The reply to ${request.method} ended without a response`);
  }

  private screen(result: JsonObject): void {
    if (Array.isArray(result.tools)) result.tools = this.learnTools(result.tools);
  }
}

/** 400 and 404 carry this era's protocol errors, which callers should meet just as on stdio. */
function unwrap(failure: unknown): never {
  const isProtocolError = failure instanceof HttpFailure && [400, 404].includes(failure.status);
  throw isProtocolError ? (failure.error ?? failure) : failure;
}
