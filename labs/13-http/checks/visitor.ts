// The grader as an HTTP client of the student's server. Lab 17 uses it too.

import { fetchIn, type Json, type Tester, type Wire } from "../../../grader/author.ts";
import { bodyParts, mediaType } from "../../../grader/engine/converse/bodies.ts";
import { parseJson } from "../../../grader/engine/wire/json.ts";
import { EVENT_STREAM, INITIALIZED, initialize, JSON_TYPE, POST_HEADERS } from "./messages.ts";

export type Headers = Record<string, string>;

export class Visitor {
  readonly wire: Wire;
  private readonly t: Tester;
  private readonly url: string;

  constructor(t: Tester, url: string) {
    this.t = t;
    this.url = url;
    this.wire = t.wire("server");
  }

  /** A body that is a string is sent as it is. */
  async send(method: string, path: string, headers: Headers = {}, body?: Json): Promise<Answer> {
    const { t, wire } = this;
    const text = typeof body === "object" ? JSON.stringify(body) : body;
    t.note(describe(method, path, headers));
    if (text !== undefined) wire.sent(text);
    const usual = method === "POST" ? POST_HEADERS : { accept: EVENT_STREAM };
    const hangUp = new AbortController();
    const init = { method, headers: { ...usual, ...headers }, body: text, signal: hangUp.signal };
    return new Answer(t, wire, await fetchIn(t)(new URL(path, this.url), init), hangUp);
  }

  post(message: Json, headers?: Headers): Promise<Answer> {
    return this.send("POST", "/mcp", headers, message);
  }

  /** Opens a session, and returns the headers that later requests need. */
  open(headers: Headers = {}): Promise<Headers> {
    return this.t.transcript.routine(async () => {
      const answer = await this.post(initialize(this.t), headers);
      await answer.messages("initialize");
      const id = answer.header("mcp-session-id");
      if (!id) this.t.fail("The reply to initialize has no Mcp-Session-Id header.");
      return { ...headers, "mcp-session-id": id, "mcp-protocol-version": "2025-11-25" };
    });
  }

  /** The same, and finishes the handshake. */
  async join(headers?: Headers): Promise<Headers> {
    const session = await this.open(headers);
    await this.t.transcript.routine(() => this.post(INITIALIZED, session));
    return session;
  }
}

/** One line for the transcript. */
export function describe(method: string, place: string, headers: Headers): string {
  const shown = Object.entries(headers)
    .filter(([name]) => !(name in POST_HEADERS))
    .map(([name, value]) => `${name}: ${value.length > 48 ? `${value.slice(0, 24)}…` : value}`);
  return [`${method} ${place}`, ...shown].join("  ");
}

/** An HTTP response from the student's server. `what` always names the request that it is to. */
export class Answer {
  readonly status: number;
  readonly type: string;
  lastEventId?: string;
  private readonly t: Tester;
  private readonly wire: Wire;
  private readonly response: Response;
  private readonly connection: AbortController;
  private readonly texts: AsyncGenerator<string>;

  constructor(t: Tester, wire: Wire, response: Response, connection: AbortController) {
    this.t = t;
    this.wire = wire;
    this.response = response;
    this.connection = connection;
    this.status = response.status;
    this.type = mediaType(response) ?? "no type";
    this.texts = this.read();
  }

  header(name: string): string | undefined {
    return this.response.headers.get(name) ?? undefined;
  }

  expect(status: number, what: string, type?: string): this {
    const { t } = this;
    t.assert(this.status === status, `${what} should get ${status}, but got ${this.status}.`);
    if (type) t.assert(this.type === type, `${what} should get ${type}, but got ${this.type}.`);
    return this;
  }

  text(): Promise<string> {
    return this.t.blame(this.response.text(), "Reading the body");
  }

  /** The next message, or undefined at the end of the body. */
  async next(awaited: string): Promise<Json> {
    const { value, done } = await this.t.until(this.t.blame(this.texts.next(), "Reading"), awaited);
    if (done) return undefined;
    this.wire.receive(value);
    return parseJson(value) ?? value;
  }

  /** Every message that is still to come in a reply of status 200, in either form. */
  async messages(what: string): Promise<Json[]> {
    this.expect(200, what, this.type === EVENT_STREAM ? EVENT_STREAM : JSON_TYPE);
    const messages: Json[] = [];
    while (true) {
      const message = await this.next(`the end of the reply to ${what}`);
      if (message === undefined) return messages;
      messages.push(message);
    }
  }

  hangUp(): void {
    this.t.note("the connection breaks");
    this.connection.abort();
  }

  private async *read(): AsyncGenerator<string> {
    for await (const { id, data } of bodyParts(this.response)) {
      this.lastEventId = id ?? this.lastEventId;
      if (data !== "" || this.type !== EVENT_STREAM) yield data;
    }
  }
}
