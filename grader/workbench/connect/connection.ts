// One connection, on either transport. Unlike a check, its user takes silence for an answer.

import type { HeaderChanges } from "../../engine/converse/headers.ts";
import type { HttpReply } from "../../engine/converse/http-reply.ts";
import { satisfying } from "../../engine/converse/match.ts";
import type { Entry } from "../../engine/converse/transcript.ts";
import { modernMeta, type Wire } from "../../engine/converse/wire.ts";
import { type Era, isObject, type Json, type JsonObject, show } from "../../engine/wire/json.ts";
import { errorRule } from "../findings.ts";
import type { Http } from "./http.ts";
import { FatalBreach, type Log } from "./log.ts";
import type { Stdio } from "./stdio.ts";
import { GRACE_MS, seconds, within } from "./waiting.ts";

const PROMPT_MS = 250;
/** More time-outs than this, and the report would be long in coming. */
const MAX_TIMEOUTS = 3;

export const unanswered = errorRule("unanswered", "json-rpc", {
  says: "Every request gets a response.",
  link: "https://www.jsonrpc.org/specification#response_object",
});

export interface AskOptions {
  id?: string | number;
  headers?: HeaderChanges;
  /** Leaves out the `_meta` of the modern era. */
  withoutMeta?: boolean;
  /** It takes no work to answer, so the wait can end soon after a later request is answered. */
  trivial?: boolean;
  /** Ends the wait, in place of the time limit. Over HTTP it also closes the stream. */
  signal?: AbortSignal;
}

/** What came of a request. */
export interface Reply {
  connection: Connection;
  method: string;
  /** Undefined if none came. */
  response?: JsonObject;
  result?: JsonObject;
  error?: Json;
  http?: HttpReply;
  exchange: Entry[];
}

export class Connection {
  readonly log: Log;
  readonly wire: Wire;
  /** How long to wait for one answer, in milliseconds. */
  readonly timeout: number;
  readonly stdio?: Stdio;
  readonly http?: Http;
  /** What this client declares. */
  readonly capabilities: object;
  private answeredMethod?: string;
  private readonly usedIds = new Set<unknown>();
  private lastId = 0;
  private timeouts = 0;

  constructor(log: Log, transport: Stdio | Http, timeout: number, capabilities = {}) {
    this.log = log;
    this.capabilities = capabilities;
    this.timeout = timeout;
    this.wire = transport.wire;
    if ("url" in transport) this.http = transport;
    else this.stdio = transport;
    this.wire.onMessage = (message) => {
      if (typeof message.method !== "string" || message.id == null || this.era === "modern") return;
      if (message.method === "ping") this.wire.reply(message, {});
      else this.wire.refuse(message, -32601, "This client declared no capabilities.");
    };
  }

  get era(): Era {
    return this.wire.meta ? "modern" : "legacy";
  }

  set era(era: Era) {
    this.wire.meta = era === "modern" ? modernMeta(this.capabilities) : undefined;
  }

  /** A method that costs the server little, and that it answers. */
  get cheapMethod(): string {
    return this.answeredMethod ?? (this.era === "modern" ? "server/discover" : "ping");
  }

  freshId(): number {
    this.usedIds.add(looseId(++this.lastId));
    return this.lastId;
  }

  /** Sends any text, or any value as JSON. Over HTTP it waits for the head of the response. */
  async post(
    message: object | string,
    headers?: HeaderChanges,
    signal?: AbortSignal,
  ): Promise<HttpReply | undefined> {
    const text = typeof message === "string" ? message : JSON.stringify(message);
    this.wire.sent(text);
    this.stdio?.write(`${text}\n`);
    return this.http && this.whileOpen(this.http.attempt("POST", { headers, signal }, text));
  }

  notify(method: string, params?: object): Promise<HttpReply | undefined> {
    return this.post({ jsonrpc: "2.0", method, params });
  }

  /** Sends a request. It throws only if the conversation is over. */
  readonly ask = async (
    method: string,
    params?: object,
    options: AskOptions = {},
  ): Promise<Reply> => {
    const { log, wire, timeout } = this;
    const { id = this.freshId(), headers, withoutMeta, trivial, signal } = options;
    if (this.timeouts > MAX_TIMEOUTS) {
      const message = `${this.timeouts} requests got no response in ${seconds(timeout)}, so no more were sent.`;
      throw new FatalBreach(unanswered, message);
    }
    const [start, deadline] = [log.position, performance.now() + 0.9 * timeout];
    this.usedIds.add(looseId(id));
    const sameId = satisfying("the id", (it) => looseId(it) === looseId(id));
    const arrival = this.whileOpen(wire.next({ id: sameId, method: undefined }, method));
    const request = wire.compose(method, params, id);
    const http = await this.post(withoutMeta ? { ...request, params } : request, headers, signal);

    const limit = signal ?? timeout;
    let response: JsonObject | undefined;
    if (!this.http) response = await (trivial ? this.soon(arrival) : within(limit, arrival));
    else if (http) response = await within(limit, Promise.race([arrival, this.http.endOf(http)]));
    if (!response && !signal && performance.now() > deadline) this.timeouts++;

    const exchange = log.since(start);
    if (http && (response ? response.result : http.ok)) this.http?.judgeHead(http, exchange);
    const result = isObject(response?.result) ? response.result : undefined;
    return { connection: this, method, response, result, error: response?.error, http, exchange };
  };

  /** Sends a request that the server is known to answer. */
  askCheaply(options?: AskOptions): Promise<Reply> {
    return this.ask(this.cheapMethod, {}, options);
  }

  /** Waits until the server has read all that was sent before. Throws if it has stopped answering. */
  async catchUp(): Promise<void> {
    const first = this.cheapMethod;
    const ifAnswered = async (method: string) => {
      const id = this.freshId();
      this.log.catchUpIds.add(id);
      const { response, http } = await this.ask(method, {}, { id });
      return response || (http && http.status !== 200) ? method : undefined;
    };
    let answered = this.whileOpen(ifAnswered(first));
    // Some servers ignore ping.
    if (!this.answeredMethod && first === "ping" && !(await within(GRACE_MS, answered))) {
      answered = Promise.race([answered, this.whileOpen(ifAnswered("tools/list"))]);
    }
    this.answeredMethod = await answered;
    if (this.answeredMethod) return;
    const message = `The server has stopped answering: ${first} got nothing in ${seconds(this.timeout)}.`;
    throw new FatalBreach(unanswered, message);
  }

  /** Responses that answer no request of ours, from this place in `wire.heard` on. */
  strayResponses(from = 0): JsonObject[] {
    return this.wire.heard
      .slice(from)
      .filter(({ id, method }) => method === undefined && !this.usedIds.has(looseId(id)));
  }

  /** Rejects as soon as the conversation is over. */
  whileOpen<T>(promise: Promise<T>): Promise<T> {
    const raced = Promise.race([this.log.aborted, promise]);
    raced.catch(() => {});
    return raced;
  }

  async close(): Promise<void> {
    await (this.stdio ?? this.http)?.close();
    this.log.abort(new Error("closed"));
  }

  private async soon(arrival: Promise<JsonObject>): Promise<JsonObject | undefined> {
    const prompt = await within(PROMPT_MS, arrival);
    if (prompt) return prompt;
    await Promise.race([arrival, this.whileOpen(this.catchUp())]);
    return within(Math.min(GRACE_MS, this.timeout), arrival);
  }
}

/** The wire rules report an id that has changed its type. There is no need to wait for another. */
function looseId(id: unknown): unknown {
  return typeof id === "number" ? String(id) : id;
}

/** Whether a token is needed for this, or one with more scope. */
export function needsToken({ http }: Reply): boolean {
  return http?.status === 401 || http?.status === 403;
}

/** Finishes the sentence "It got ...". */
export function outcome({ response, result, error, http }: Omit<Reply, "connection">): string {
  if (error) return `the error ${show(error.code)}`;
  if (result) return result.isError ? "a result with isError" : "a result";
  if (response) return "a malformed response";
  return http && http.status !== 200 ? `the status ${http.status} and no response` : "no response";
}
