import { type Era, isObject, type JsonObject, parseJson, textOf, VERSIONS } from "../wire/json.ts";
import { EVENT_STREAM, mediaType, POST_HEADERS } from "./bodies.ts";
import type { Conversation } from "./conversation.ts";
import type { Fetch } from "./fetch.ts";
import {
  describeHead,
  describeMcpHead,
  type HeaderChanges,
  mergeHeaders,
  mirroredHeaders,
  SESSION_HEADER,
  VERSION_HEADER,
} from "./headers.ts";
import { HttpReply } from "./http-reply.ts";
import { initializeParams, Wire } from "./wire.ts";

export interface HttpOptions {
  /** In place of the endpoint's own. It may be a whole URL. */
  path?: string | URL;
  headers?: HeaderChanges;
  /** A string is sent as it is, and anything else as JSON. */
  body?: object | string;
  /** Closes the connection, also before the head of the reply has come. */
  signal?: AbortSignal;
}

/**
 * The client's end of Streamable HTTP. It speaks 2026-07-28 once `wire.meta` is set.
 * What is sent on `wire` is posted, and all that comes back is read into it.
 */
export class HttpClient {
  readonly wire: Wire;
  readonly url: URL;
  /** Every reply so far. */
  readonly replies: HttpReply[] = [];
  /** What the handshake settled, for every later request. */
  session: HeaderChanges = {};
  /** A user's own headers, for every request to this origin. They are never recorded. */
  secretHeaders: Record<string, string> = {};
  private readonly conversation: Conversation;
  private readonly fetch: Fetch;
  private lastId: number;

  constructor(conversation: Conversation, url: string, fetch: Fetch) {
    this.conversation = conversation;
    this.url = new URL(url);
    this.fetch = fetch;
    this.wire = new Wire(conversation, "server").connect(async (text) =>
      (await this.exchange("POST", text, {})).readToEnd(),
    );
    // Far from the ids that the wire gives out.
    this.lastId = conversation.random.int(100_000, 900_000);
  }

  /** Sends any HTTP request, and waits for the head of the reply. The body is left unread. */
  send(method: string, options: HttpOptions = {}): Promise<HttpReply> {
    const { body } = options;
    const text = typeof body === "object" ? JSON.stringify(body) : body;
    return this.exchange(method, text, options, (sent) => this.wire.sent(sent));
  }

  post(message: object | string, headers?: HeaderChanges): Promise<HttpReply> {
    return this.send("POST", { body: message, headers });
  }

  notify(method: string, params?: object, headers?: HeaderChanges): Promise<HttpReply> {
    return this.post({ jsonrpc: "2.0", method, params }, headers);
  }

  /** A request with a fresh id. A `_meta` among the params takes the place of `wire.meta`. */
  compose(method: string, params?: object) {
    const { meta } = this.wire;
    const withMeta = meta ? { _meta: meta, ...params } : params;
    return { jsonrpc: "2.0", id: ++this.lastId, method, params: withMeta };
  }

  /** Posts a request, and waits for the response to it, whatever the status. */
  async request(
    method: string,
    params?: object,
    headers?: HeaderChanges,
  ): Promise<{ response: JsonObject; reply: HttpReply }> {
    const request = this.compose(method, params);
    const reply = await this.post(request, headers);
    const arrival = this.wire.responseTo(request.id, method);
    const response = await Promise.race([arrival, reply.readToEnd().then(nextTurn)]);
    if (response) return { response, reply };
    const missing = `The reply to ${method} has the status ${reply.status}, and no response to it.`;
    return this.conversation.fail(reply.unfinishedEvent ?? missing, reply.refusal);
  }

  /** The first half of the handshake. It keeps the session, and returns the server's result. */
  initialize(capabilities: object = {}, headers?: HeaderChanges): Promise<JsonObject> {
    return this.conversation.transcript.routine(async () => {
      this.session = {};
      const params = initializeParams(capabilities);
      const { response, reply } = await this.request("initialize", params, headers);
      reply.expectMessages("initialize");
      const { result } = response;
      if (!isObject(result)) return this.conversation.fail("initialize should succeed.", response);
      this.session = {
        [SESSION_HEADER]: reply.header(SESSION_HEADER),
        [VERSION_HEADER]: textOf(result.protocolVersion) || VERSIONS.legacy,
      };
      return result;
    });
  }

  /** Plays the client's opening in either era, and returns what the server said of itself. */
  async open(era: Era = "legacy", capabilities: object = {}): Promise<JsonObject> {
    if (era === "modern") return this.wire.open(era, capabilities);
    const result = await this.initialize(capabilities);
    await this.conversation.transcript.routine(() => this.notify("notifications/initialized"));
    return result;
  }

  /** For an official client, which writes its own headers. What crosses is recorded and judged. */
  readonly recordedFetch: Fetch = async (url, init = {}) => {
    const { method = "GET", body } = init;
    const headers = Object.fromEntries(new Headers(init.headers));
    this.conversation.note(describeMcpHead(`${method} ${new URL(url).pathname}`, headers));
    if (typeof body === "string") this.wire.sent(body);
    const response = await this.fetch(url, init);
    const request = { method, message: parseJson(textOf(body)), hangUp() {} };
    this.received(request, response.clone()).readToEnd();
    return response;
  };

  /** As `send`, but the body is recorded only by `record`. */
  protected async exchange(
    method: string,
    body: string | undefined,
    { path = this.url, headers, signal }: HttpOptions,
    record?: (body: string) => void,
  ): Promise<HttpReply> {
    const { conversation } = this;
    const [url, message] = [new URL(path, this.url), parseJson(body ?? "")];
    const isPost = method === "POST";
    const usual = isPost ? POST_HEADERS : { accept: EVENT_STREAM };
    const ofEra = isPost && this.wire.meta ? mirroredHeaders(message) : undefined;
    const secrets = url.origin === this.url.origin ? this.secretHeaders : undefined;
    const shown = mergeHeaders(ofEra, this.session, headers);
    conversation.note(describeHead(`${method} ${url.pathname}`, shown));
    if (body !== undefined) record?.(body);

    const connection = new AbortController();
    function hangUp(): void {
      conversation.note("the client closes its connection");
      connection.abort();
    }
    signal?.addEventListener("abort", hangUp);
    const response = await this.fetch(url, {
      method,
      headers: mergeHeaders(usual, secrets, shown, headers),
      body,
      signal: connection.signal,
    });
    return this.received({ method, message, hangUp }, response);
  }

  private received(request: HttpReply["request"], response: Response): HttpReply {
    const firstLine = `HTTP ${response.status} ${mediaType(response) ?? ""}`.trim();
    this.conversation.note(describeMcpHead(firstLine, Object.fromEntries(response.headers)));
    const reply = new HttpReply(this.conversation, this.wire, request, response);
    this.replies.push(reply);
    return reply;
  }
}

/** A response that came with the end of its body wins a race against this. */
function nextTurn(): Promise<undefined> {
  return new Promise((resolve) => setImmediate(resolve, undefined));
}
