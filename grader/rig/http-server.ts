// The grader as the HTTP server of the student's client, over sockets or behind a relayed fetch.

import { text } from "node:stream/consumers";
import { EVENT_STREAM, JSON_TYPE } from "../engine/converse/bodies.ts";
import { describeHead, describeMcpHead } from "../engine/converse/headers.ts";
import { serveHttp } from "../engine/converse/http.ts";
import { mismatch, type Pattern } from "../engine/converse/match.ts";
import type { Sent } from "../engine/converse/received.ts";
import type { Tester } from "../engine/converse/tester.ts";
import type { Wire } from "../engine/converse/wire.ts";
import { fieldsOf, type Json, parseJson, textOf } from "../engine/wire/json.ts";
import type { FetchHandler, RelayedRequest } from "./harness/relayed-fetch.ts";

type Chunk = string | Uint8Array;
type Handler = (request: HttpRequest) => unknown;

interface ResponseWriter {
  head(status: number, headers: Record<string, string>): unknown;
  write(chunk: Chunk): unknown;
  end(): unknown;
  isAborted(): unknown;
}

/** One HTTP request from the student's client, and the ways to answer it. */
export class HttpRequest {
  readonly method: string;
  readonly url: string;
  /** By name in lower case. */
  readonly headers: Record<string, string>;
  readonly body: string;
  /** The value of the body. */
  readonly message: Json;
  isAnswered = false;
  private readonly t: Tester;
  private readonly response: ResponseWriter;
  private readonly wire?: Wire;

  constructor(t: Tester, request: RelayedRequest, response: ResponseWriter, wire?: Wire) {
    this.t = t;
    this.response = response;
    this.wire = wire;
    this.method = request.method;
    this.url = request.url;
    this.headers = request.headers;
    this.body = request.body;
    this.message = parseJson(request.body);
  }

  /** Fails unless the header fits. Undefined means absent. `what` names the request: "a later POST". */
  expectHeader(name: string, pattern: Pattern, what: string): void {
    const difference = mismatch(
      this.headers[name.toLowerCase()],
      pattern,
      `The ${name} header of ${what}`,
    );
    if (!difference) return;
    this.t.note(describeHead(`in full, that was ${this.method} ${this.url}`, this.headers));
    this.t.fail(`${difference}.`);
  }

  /** Answers with a body that is not recorded. */
  respond(status: number, body = "", headers: Record<string, string> = {}): void {
    this.head(status, "text/plain", headers);
    if (body) this.response.write(body);
    this.end();
  }

  /** Answers with one message. */
  json(message: object, headers: Record<string, string> = {}): void {
    const body = JSON.stringify(message);
    this.head(200, `${JSON_TYPE}; charset=utf-8`, headers);
    this.write([body], [message]);
    this.end();
  }

  /** Starts an event stream and leaves it open. Without `chunks`, each message is one event. */
  stream(messages: object[], chunks?: Chunk[], headers?: Record<string, string>): void {
    this.head(200, `${EVENT_STREAM}; charset=utf-8`, headers);
    this.more(messages, chunks);
  }

  more(messages: object[], chunks: Chunk[] = messages.map(asEvent)): void {
    this.write(chunks, messages);
  }

  end(): void {
    this.response.end();
  }

  /** Whether the client has given this request up. */
  async isAborted(): Promise<boolean> {
    return (await this.response.isAborted()) === true;
  }

  private head(status: number, type: string, headers: Record<string, string> = {}): void {
    this.isAnswered = true;
    const { "content-type": _, ...shown } = headers;
    this.t.note(describeHead(`answered ${status}`, shown));
    this.response.head(status, { "content-type": type, ...headers });
  }

  private write(chunks: Chunk[], messages: object[]): void {
    for (const message of messages) this.wire?.sent(JSON.stringify(message));
    for (const chunk of chunks) this.response.write(chunk);
  }
}

export const asEvent = (message: object) => `data: ${JSON.stringify(message)}\n\n`;

/** Each body goes to the wire, or is only recorded if there is none. */
function accept(t: Tester, request: HttpRequest, handle: Handler, wire?: Wire): void {
  if (request.body && wire) wire.receive(request.body);
  else if (request.body) t.note(request.body);
  (async () => handle(request))().catch(t.abort);
}

/** The other end of a harness's `relayedFetch`. It gets every request, to whatever URL. */
export function answerFetch(t: Tester, handle: Handler, wire?: Wire): Sent<FetchHandler> {
  return (sent, response) => {
    const [method, url] = [textOf(sent?.method), textOf(sent?.url)];
    const head = { method, url, headers: textFields(sent?.headers), body: textOf(sent?.body) };
    t.note(describeMcpHead(`${method} ${url}`, head.headers));
    accept(t, new HttpRequest(t, head, response, wire), handle, wire);
  };
}

/** The same on a port in the sandbox, for a client that uses the real `fetch`. Returns the URL. */
export async function answerHttp(t: Tester, handle: Handler, wire?: Wire): Promise<string> {
  const origin = await serveHttp(t, async (request, response) => {
    const { method = "", url = "" } = request;
    const body = await text(request).catch(() => undefined);
    // The client has left in the middle of its request.
    if (body === undefined) return;
    const writer: ResponseWriter = {
      head: (status, headers) => response.writeHead(status, headers),
      write: (chunk) => response.write(chunk),
      end: () => response.end(),
      isAborted: () => response.closed && !response.writableEnded,
    };
    const head = { method, url, headers: textFields(request.headers), body };
    accept(t, new HttpRequest(t, head, writer, wire), handle, wire);
  });
  return `${origin}/mcp`;
}

function textFields(value: unknown): Record<string, string> {
  const fields = Object.entries(fieldsOf(value));
  return Object.fromEntries(fields.map(([name, each]) => [name, textOf(each)]));
}
