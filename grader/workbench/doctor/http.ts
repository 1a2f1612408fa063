// The client's end of Streamable HTTP, with every header under a probe's control.

import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import {
  type BodyPart,
  bodyParts,
  EVENT_STREAM,
  mediaType,
  POST_HEADERS,
} from "../../engine/converse/bodies.ts";
import { toResponse } from "../../engine/converse/fetch.ts";
import { MAX_MESSAGES, Wire } from "../../engine/converse/wire.ts";
import { isObject, type Json, parseJson } from "../../engine/wire/json.ts";
import { type Chart, Halt } from "./chart.ts";
import { seconds, within } from "./waiting.ts";

export interface HttpTarget {
  url: string;
  /** The user's own. They may be secret, so they are never recorded. */
  headers: Record<string, string>;
}

/** By name in lower case. Undefined leaves one out. */
export type Headers = Record<string, string | undefined>;

export interface Answer {
  method: string;
  status: number;
  type?: string;
  header(name: string): string | undefined;
  /** The body so far. */
  parts: BodyPart[];
  /** Resolves when the body has ended. */
  ended: Promise<true>;
  /** An error with no id, which is how a request is turned away before it is read. */
  refusal?: Json;
  hangUp(): void;
}

const REASONS: Record<string, string> = {
  ECONNREFUSED: "nothing listens there",
  ENOTFOUND: "there is no such host",
  ECONNRESET: "the connection was dropped",
  EPROTO: "it does not speak TLS. Try http://",
};

export class Http {
  readonly wire: Wire;
  readonly url: URL;
  readonly answers: Answer[] = [];
  /** What the handshake settled, for every later request. */
  session: Headers = {};
  private readonly chart: Chart;
  private readonly target: HttpTarget;
  private readonly timeout: number;
  private readonly client: typeof http | typeof https;
  private readonly agent: http.Agent;

  constructor(chart: Chart, target: HttpTarget, timeout: number) {
    this.chart = chart;
    this.target = target;
    this.timeout = timeout;
    this.url = new URL(target.url);
    this.client = this.url.protocol === "https:" ? https : http;
    this.agent = new this.client.Agent({ keepAlive: true });
    // The wire itself writes only the answers to the server's own requests.
    this.wire = new Wire(chart, "server").connect((text) => this.send("POST", {}, text));
  }

  /** Resolves with the head of the response, or undefined if none comes. Redirects are not followed. */
  async send(
    method: string,
    changes: Headers = {},
    body?: string,
    url = this.url,
  ): Promise<Answer | undefined> {
    const { chart, agent } = this;
    const shown = Object.entries({ ...this.session, ...changes }).filter(
      ([, value]) => value !== undefined,
    );
    const usual = method === "POST" ? POST_HEADERS : { accept: EVENT_STREAM };
    const headers = { ...usual, ...this.target.headers, ...Object.fromEntries(shown) };
    chart.note([`${method} ${url.pathname}`, ...shown.map((pair) => pair.join(": "))].join("  "));

    const request = this.client.request(url, { method, headers, agent });
    request.on("error", () => {}).end(body);
    const head = once(request, "response").then(([message]: IncomingMessage[]) =>
      toResponse(message as IncomingMessage),
    );
    const response = await within(this.timeout, head).catch(({ code, message }) => {
      throw new Halt(
        "unreachable",
        `${method} ${url.origin}${url.pathname} failed: ${REASONS[code] ?? message}.`,
      );
    });
    if (!response) {
      chart.note(`no HTTP response in ${seconds(this.timeout)}`);
      request.destroy();
      return undefined;
    }
    const type = mediaType(response);
    chart.note(`HTTP ${response.status} ${type ?? ""}`.trim());
    if (response.status === 429) {
      throw new Halt(
        "rate-limited",
        "The server limits requests, so its later answers would prove nothing.",
      );
    }
    const answer: Answer = {
      method,
      status: response.status,
      type,
      header: (name) => response.headers.get(name) ?? undefined,
      parts: [],
      ended: Promise.resolve().then(() => this.read(response, answer, body)),
      hangUp: () => request.destroy(),
    };
    this.answers.push(answer);
    return answer;
  }

  close(): void {
    this.agent.destroy();
  }

  private async read(response: Response, answer: Answer, sent = ""): Promise<true> {
    const admit = this.chart.meter();
    const metered = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, stream) => (admit(chunk) ? stream.enqueue(chunk) : stream.terminate()),
    });
    const body = new Response(response.body?.pipeThrough(metered), { headers: response.headers });
    const expectsMessage = response.ok && parseJson(sent)?.id !== undefined;
    try {
      for await (const part of bodyParts(body)) {
        if (answer.parts.push(part) > 2 * MAX_MESSAGES) break;
        if (part.data !== "") this.take(part, answer, expectsMessage);
      }
    } catch {
      // A body that breaks off shows as a message that never comes.
    }
    return true;
  }

  /** An error page is no message, and HTTP may turn a request away without learning its id. */
  private take(
    { data, event = "message" }: BodyPart,
    answer: Answer,
    expectsMessage: boolean,
  ): void {
    const message = parseJson(data);
    const isMessage =
      answer.status >= 300
        ? message?.jsonrpc !== undefined && message.id != null
        : answer.type === EVENT_STREAM
          ? event === "message"
          : isObject(message) && (expectsMessage || "jsonrpc" in message);
    if (isMessage) {
      this.wire.receive(data);
      return;
    }
    if (answer.status >= 400 && isObject(message?.error)) answer.refusal = message;
    this.chart.transcript.add({ from: "student", role: "server", text: data }, message);
  }
}
