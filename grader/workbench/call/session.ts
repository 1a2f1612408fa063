// One open conversation with a server, for a person. The terminal and the web page are fronts on it.

import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../engine/converse/failure.ts";
import type { HeaderChanges } from "../../engine/converse/headers.ts";
import {
  type Era,
  fieldsOf,
  isId,
  isObject,
  itemsOf,
  type JsonObject,
  META,
  parseJson,
  show,
  textOf,
  VERSIONS,
} from "../../engine/wire/json.ts";
import {
  type Connection,
  needsToken,
  outcome,
  type Reply,
  unanswered,
} from "../connect/connection.ts";
import { Connector, type Target } from "../connect/connector.ts";
import { endFinding } from "../connect/ending.ts";
import { openEra, openNewestEra } from "../connect/eras.ts";
import { FatalBreach, type Observer } from "../connect/log.ts";
import { GRACE_MS, within } from "../connect/waiting.ts";
import type { Finding } from "../findings.ts";
import { LISTS, type ListName } from "../lists.ts";
import { Patience } from "./patience.ts";
import type { Listing } from "./surface.ts";

const MAX_PAGES = 200;
const MAX_ROUNDS = 50;
/** For the refusal of a line that has no id to wait for. */
const RAW_WAIT_MS = 250;
const ELICIT = "elicitation/create";

export interface Request {
  method: string;
  params: Record<string, unknown>;
  headers?: HeaderChanges;
}

/** One of the three is there. */
export interface Outcome {
  result?: JsonObject;
  error?: JsonObject;
  /** Why there is neither, as a sentence. */
  problem?: string;
}

export interface SessionOptions extends Observer {
  /** By default, the newest that the server speaks. */
  era?: Era;
  /** How long the server may be silent, in milliseconds. */
  timeout: number;
  /** The extensions that the client declares. */
  extensions?: object;
  notified?(method: string, params: JsonObject): void;
  /** Gets a person's answer to an elicitation. The signal aborts when it is no longer wanted. */
  elicit(params: JsonObject, signal: AbortSignal): Promise<object>;
}

/** The server cannot be talked to, or no longer. */
export class Unusable extends Error {
  readonly findings: Finding[];

  constructor(findings: Finding[]) {
    super(findings.map(({ message }) => message).join(" "));
    this.findings = findings;
  }
}

export class Session {
  readonly connection: Connection;
  /** What the server said of itself. */
  readonly greeting: JsonObject;
  private readonly options: SessionOptions;
  private readonly patience: Patience;
  private readonly listings = new Map<ListName, Promise<Listing>>();
  /** The server's own requests that wait for the person, by id. */
  private readonly questions = new Map<unknown, AbortController>();
  private lastQuestion: Promise<unknown> = Promise.resolve();

  static async open(target: Target, options: SessionOptions): Promise<Session> {
    const capabilities = { elicitation: { form: {}, url: {} }, extensions: options.extensions };
    const connector = new Connector(target, options.timeout, { capabilities, observer: options });
    const greeting = await (options.era
      ? openEra(connector, options.era)
      : openNewestEra(connector));
    if (!greeting) {
      await connector.close();
      throw new Unusable(connector.findings());
    }
    const session = new Session(greeting, options);
    if (session.connection.era === "legacy") await session.endHandshake();
    return session;
  }

  private constructor({ connection, result }: Reply, options: SessionOptions) {
    this.connection = connection;
    this.greeting = fieldsOf(result);
    this.options = options;
    this.patience = new Patience(options.timeout);
    connection.wire.onMessage = (message) => this.hear(message);
  }

  get revision(): string {
    return this.connection.era === "modern"
      ? VERSIONS.modern
      : textOf(this.greeting.protocolVersion);
  }

  get serverInfo(): JsonObject {
    return fieldsOf(this.greeting.serverInfo ?? this.greeting._meta?.[META.serverInfo]);
  }

  /** It is fetched once, and again after the server or `forgetLists` says that it may have changed. */
  list(list: ListName): Promise<Listing> {
    const listing = this.listings.get(list) ?? this.fetchList(list);
    this.listings.set(list, listing);
    return listing;
  }

  forgetLists(): void {
    this.listings.clear();
  }

  /** Sends a request, and sees it through the server's questions. The signal cancels it. */
  async send({ method, params, headers }: Request, signal?: AbortSignal): Promise<Outcome> {
    let answers = {};
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const id = this.connection.freshId();
      const withProgress = { ...params, ...answers, _meta: { progressToken: id } };
      const got = await this.ask({ method, params: withProgress, headers }, signal, id);
      if (this.connection.era === "legacy" || got.result?.resultType !== "input_required")
        return got;

      const { inputRequests, requestState } = got.result;
      const responses: [string, object][] = [];
      for (const [key, asked] of Object.entries(fieldsOf(inputRequests))) {
        if (asked?.method !== ELICIT) {
          return {
            problem: `The server needs ${show(asked?.method)}, which this client does not offer.`,
          };
        }
        responses.push([key, await this.elicit(fieldsOf(asked.params), signal)]);
        if (signal?.aborted) return { problem: "Cancelled." };
      }
      answers = { inputResponses: inputRequests && Object.fromEntries(responses), requestState };
    }
    return { problem: `The server still asks for input after ${MAX_ROUNDS} rounds.` };
  }

  /** Sends a line as it is. It waits for the response to a request, and otherwise for a moment. */
  async sendRaw(text: string, signal?: AbortSignal): Promise<void> {
    const { connection } = this;
    const { id, method } = fieldsOf(parseJson(text));
    const isRequest = isId(id) && method !== undefined;
    await this.orUnusable("after this line", () =>
      this.patience.waitFor(signal, async (limit) => {
        const response = isRequest
          ? connection.wire.responseTo(id, textOf(method))
          : sleep(RAW_WAIT_MS);
        const http = await connection.post(text, undefined, limit);
        const ends: Promise<unknown>[] = http ? [response, http.readToEnd()] : [response];
        await within(limit, connection.whileOpen(Promise.race(ends)));
      }),
    );
  }

  close(): Promise<void> {
    this.dropQuestions();
    return this.connection.close();
  }

  private async endHandshake(): Promise<void> {
    const { connection } = this;
    await this.orUnusable("after initialize", () => connection.notify("notifications/initialized"));
    // A question may come on this stream. Some servers send its head only with the first event.
    const stream = connection.http?.attempt("GET", { signal: new AbortController().signal });
    if (stream)
      await within(
        GRACE_MS,
        stream.catch(() => {}),
      );
  }

  private async fetchList(list: ListName): Promise<Listing> {
    const { method, feature } = LISTS[list];
    const definitions: JsonObject[] = [];
    if (!this.greeting.capabilities?.[feature]) return { list, definitions };
    const cursors = new Set<unknown>();
    for (let cursor: unknown; !cursors.has(cursor) && cursors.size < MAX_PAGES; ) {
      cursors.add(cursor);
      const { result, error, problem } = await this.ask({ method, params: { cursor } });
      if (list === "resourceTemplates" && error?.code === -32601) return { list, definitions };
      if (!result) {
        const refusal = `${method} got the error ${show(error?.code)}: ${textOf(error?.message)}`;
        return { list, definitions, problem: problem ?? refusal };
      }
      definitions.push(...itemsOf(result[list]).filter(isObject));
      cursor = result.nextCursor;
      if (typeof cursor !== "string") return { list, definitions };
    }
    return { list, definitions, problem: `The pages of ${method} do not end.` };
  }

  private ask(
    { method, params, headers }: Request,
    cancel?: AbortSignal,
    id = this.connection.freshId(),
  ): Promise<Outcome> {
    const { connection } = this;
    return this.orUnusable(`before it answered ${method}`, () =>
      this.patience.waitFor(cancel, async (signal) => {
        const reply = await connection.ask(method, params, { id, headers, signal });
        this.dropQuestions();
        if (reply.result) return { result: reply.result };
        if (isObject(reply.error)) return { error: reply.error };
        if (!signal.aborted) return { problem: withoutResponse(reply) };
        // Over HTTP, 2026-07-28 cancels by closing the stream, which the signal has done.
        if (connection.stdio || connection.era === "legacy") {
          await within(GRACE_MS, connection.notify("notifications/cancelled", { requestId: id }));
        }
        return {
          problem: cancel?.aborted ? "Cancelled." : `${method} was cancelled. ${signal.reason}`,
        };
      }),
    );
  }

  private hear(message: JsonObject): void {
    const { wire, era } = this.connection;
    const [method, params] = [textOf(message.method), fieldsOf(message.params)];
    if (!method) return;
    if (message.id === undefined) {
      if (method === "notifications/progress") this.patience.renew();
      if (method === "notifications/cancelled") this.questions.get(params.requestId)?.abort();
      if (method.endsWith("/list_changed")) this.forgetLists();
      // After the observer has seen the message itself.
      queueMicrotask(() => this.options.notified?.(method, params));
    } else if (era === "legacy") {
      if (method === "ping") wire.reply(message, {});
      else if (method === ELICIT) this.answer(message).catch(this.connection.log.abort);
      else wire.refuse(message, -32601, "This client offers only elicitation.");
    }
  }

  private async answer(request: JsonObject): Promise<void> {
    const question = new AbortController();
    this.questions.set(request.id, question);
    const answer = await this.elicit(fieldsOf(request.params), question.signal);
    this.questions.delete(request.id);
    if (!question.signal.aborted) this.connection.wire.reply(request, answer);
  }

  /** A person gets one question at a time, and as long as they like. */
  private elicit(params: JsonObject, signal = new AbortController().signal): Promise<object> {
    const answer = this.lastQuestion.then(() =>
      signal.aborted ? { action: "cancel" } : this.options.elicit(params, signal),
    );
    this.lastQuestion = answer;
    return this.patience.pausedFor(answer);
  }

  private dropQuestions(): void {
    for (const question of this.questions.values()) question.abort();
  }

  private async orUnusable<T>(when: string, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Failure || error instanceof FatalBreach)) throw error;
      this.dropQuestions();
      throw new Unusable([endFinding(this.connection, error, unanswered, when)]);
    }
  }
}

function withoutResponse(reply: Reply): string {
  const challenge = needsToken(reply) && reply.http?.header("www-authenticate");
  const advice = challenge ? ` The server asks for another token: ${challenge}` : "";
  return `${reply.method} got ${outcome(reply)}.${advice}`;
}
