// One connection, on either transport. Unlike a check, a probe takes silence for an answer.

import { setTimeout as sleep } from "node:timers/promises";
import { EVENT_STREAM, JSON_TYPE } from "../../engine/converse/bodies.ts";
import { satisfying } from "../../engine/converse/match.ts";
import type { Entry } from "../../engine/converse/transcript.ts";
import { modernMeta, type Wire } from "../../engine/converse/wire.ts";
import { type Era, isObject, type Json, show } from "../../engine/wire/json.ts";
import { Chart, Halt } from "./chart.ts";
import type { Answer, Headers, Http, HttpTarget } from "./http.ts";
import { mirroredHeaders } from "./mirroring.ts";
import { type Stdio, type StdioTarget, startStdio } from "./stdio.ts";
import { seconds, within } from "./waiting.ts";

export type Target = StdioTarget | HttpTarget;

export interface AskOptions {
  id?: string | number;
  /** Changes to the headers of a correct request. */
  headers?: Headers;
  /** In place of the usual `_meta` of the modern era. */
  meta?: object | null;
  /** It takes no work to answer, so the wait can end soon after a later request is answered. */
  trivial?: boolean;
}

export interface Reply {
  method: string;
  /** Undefined if none came. */
  response?: Json;
  result?: Json;
  error?: Json;
  http?: Answer;
  exchange: Entry[];
}

/** How long an answer may trail the answer to a later request. */
export const STRAGGLER_MS = 1000;
const PROMPT_MS = 250;
/** More time-outs than this, and the report would be long in coming. */
const MAX_TIMEOUTS = 3;

export class Link {
  readonly chart: Chart;
  readonly wire: Wire;
  readonly timeout: number;
  readonly stdio?: Stdio;
  readonly http?: Http;
  /** Requests that cost the server little. The first that it answers at all is kept. */
  heartbeats = ["ping", "tools/list"];
  hasShakenHands = false;
  private readonly usedIds = new Set<string>();
  private lastId = 0;
  private timeouts = 0;

  static async open(target: Target, era: Era, timeout: number): Promise<Link> {
    const chart = new Chart(era);
    if ("command" in target) return new Link(chart, await startStdio(chart, target), timeout);
    const { Http } = await import("./http.ts");
    return new Link(chart, new Http(chart, target, timeout), timeout);
  }

  private constructor(chart: Chart, transport: Stdio | Http, timeout: number) {
    this.chart = chart;
    this.timeout = timeout;
    this.wire = transport.wire;
    if ("url" in transport) this.http = transport;
    else this.stdio = transport;
    this.wire.onMessage = (message) => {
      if (typeof message.method !== "string" || message.id == null || chart.era === "modern")
        return;
      if (message.method === "ping") this.wire.reply(message, {});
      else this.wire.refuse(message, -32601, "This client declared no capabilities.");
    };
  }

  /** Sends any text. Over HTTP it waits for the head of the response. */
  async post(text: string, headers?: Headers): Promise<Answer | undefined> {
    this.wire.sent(text);
    this.stdio?.write(`${text}\n`);
    return this.http?.send("POST", headers, text);
  }

  /** A correct request or notification of this link's era, with its headers. */
  compose(method: string, params: Json, id?: unknown, meta: object | null = modernMeta()) {
    const isModern = this.chart.era === "modern";
    const full =
      isModern && meta && id !== undefined
        ? { ...params, _meta: { ...meta, ...params?._meta } }
        : params;
    const text = JSON.stringify({ jsonrpc: "2.0", id, method, params: full });
    return { text, headers: isModern ? mirroredHeaders(method, full) : {} };
  }

  notify(method: string, params?: object): Promise<Answer | undefined> {
    const { text, headers } = this.compose(method, params);
    return this.post(text, headers);
  }

  get heartbeat(): string {
    return this.heartbeats[0] ?? "ping";
  }

  freshId(): number {
    this.usedIds.add(String(++this.lastId));
    return this.lastId;
  }

  /** Sends a request. It throws only if the conversation is over. */
  async ask(method: string, params?: Json, options: AskOptions = {}): Promise<Reply> {
    const { chart, wire } = this;
    const { id = this.freshId(), trivial } = options;
    if (this.timeouts > MAX_TIMEOUTS) {
      throw new Halt(
        "unanswered",
        `${this.timeouts} requests got no response in ${seconds(this.timeout)}, so doctor gave up.`,
      );
    }
    const [start, deadline] = [chart.position, performance.now() + 0.9 * this.timeout];
    const { text, headers } = this.compose(method, params, id, options.meta);
    this.usedIds.add(String(id));
    // The wire rules report an id that has changed its type. There is no need to wait for another.
    const sameId = satisfying("the id", (it) => String(it) === String(id));
    const arrival = this.guard(wire.next({ id: sameId, method: undefined }, method));
    const http = await this.guard(this.post(text, { ...headers, ...options.headers }));

    let response: Json;
    if (this.stdio) response = await (trivial ? this.soon(arrival) : within(this.timeout, arrival));
    else if (http)
      response = await within(this.timeout, Promise.race([arrival, this.endOf(http, id)]));
    if (!response && performance.now() > deadline) this.timeouts++;
    const reply = { method, response, http, exchange: chart.since(start) };
    if (http && (response?.result || (!response && http.status < 300))) this.judgeHead(reply, http);
    return {
      ...reply,
      result: isObject(response?.result) ? response.result : undefined,
      error: response?.error,
    };
  }

  /** Waits until the server has read all that was sent before. Throws if it has stopped answering. */
  async catchUp(): Promise<void> {
    const [first = "ping", second] = this.heartbeats;
    const beat = async (method: string) => {
      const { response, http } = await this.ask(method, {});
      return response || (http && http.status !== 200) ? method : undefined;
    };
    const preferred = this.guard(beat(first));
    const backUp = async (method: string) =>
      (await within(STRAGGLER_MS, preferred)) ??
      Promise.race([preferred, this.guard(beat(method))]);
    const answered = await (second ? backUp(second) : preferred);
    if (!answered) {
      throw new Halt(
        "unanswered",
        `The server has stopped answering: ${first} got nothing in ${seconds(this.timeout)}.`,
      );
    }
    this.heartbeats = [answered];
  }

  /** Responses that answer no request of ours, from this place in `wire.heard` on. */
  strays(from = 0): Json[] {
    return this.wire.heard
      .slice(from)
      .filter(
        ({ id, method }) => method === undefined && (id == null || !this.usedIds.has(String(id))),
      );
  }

  /** Rejects as soon as the conversation is over. */
  guard<T>(promise: Promise<T>): Promise<T> {
    const guarded = Promise.race([this.chart.aborted, promise]);
    guarded.catch(() => {});
    return guarded;
  }

  async close(): Promise<void> {
    await this.stdio?.close();
    if (this.http?.session["mcp-session-id"]) {
      await within(
        STRAGGLER_MS,
        this.http.send("DELETE").catch(() => {}),
      );
    }
    this.http?.close();
    this.chart.abort(new Error("closed"));
  }

  private async soon(arrival: Promise<Json>): Promise<Json> {
    const prompt = await within(PROMPT_MS, arrival);
    if (prompt) return prompt;
    await Promise.race([arrival, this.guard(this.catchUp())]);
    return within(Math.min(STRAGGLER_MS, this.timeout), arrival);
  }

  /** What is left when a body ends with no response. A stream with ids may go on under GET. */
  private async endOf(first: Answer, id: unknown): Promise<Json> {
    const isAnswered = () => this.wire.heard.some((it) => it.id === id && it.method === undefined);
    for (let answer: Answer | undefined = first; answer?.status === 200; ) {
      await answer.ended;
      const last: Json = answer.parts.findLast((part) => part.id);
      if (!last || isAnswered() || this.chart.era === "modern") break;
      await this.guard(sleep(Math.min(last.retry ?? 0, this.timeout), 0, { ref: false }));
      answer = await this.http?.send("GET", { "last-event-id": last.id });
    }
    await first.ended;
    // A response that has arrived wins the race against this.
    await new Promise(setImmediate);
    return first.refusal;
  }

  private judgeHead(reply: Reply, { status, type }: Answer): void {
    if (status !== 200) {
      const message = `A request got the status ${status}. Clients look for a result only under 200.`;
      this.chart.report("request-stream-202", message, reply);
    } else if (type !== JSON_TYPE && type !== EVENT_STREAM) {
      this.chart.report(
        "response-content-type",
        `A request was answered with the Content-Type ${show(type)}.`,
        reply,
      );
    }
  }
}

/** Whether a token is needed for this, or one with more scope. */
export function isLocked({ http }: Reply): boolean {
  return http?.status === 401 || http?.status === 403;
}

/** Finishes the sentence "It got ...". */
export function outcome({ response, result, error, http }: Reply): string {
  if (error) return `the error ${show(error.code)}`;
  if (result) return result.isError ? "a result with isError" : "a result";
  if (response) return "a malformed response";
  return http && http.status !== 200 ? `the status ${http.status} and no response` : "no response";
}
