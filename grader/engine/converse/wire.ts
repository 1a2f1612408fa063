import { handled } from "../run/channel.ts";
import {
  type Era,
  fieldsOf,
  isObject,
  type JsonObject,
  META,
  show,
  textOf,
  VERSIONS,
} from "../wire/json.ts";
import { Judge, type Role } from "../wire/judge.ts";
import type { WireRuleId } from "../wire/rules.ts";
import type { Conversation } from "./conversation.ts";
import { Failure } from "./failure.ts";
import { type Matched, matches, type Pattern } from "./match.ts";

export interface WireOptions {
  /** Tells connections apart in the transcript. */
  name?: string;
  /** Rules that this one conversation breaks on purpose. */
  waive?: WireRuleId[];
  /** The ids of its requests are higher. For a connection that earlier requests have used. */
  idsAbove?: number;
}

interface Waiter {
  accepts(message: JsonObject): boolean;
  resolve(message: JsonObject): void;
  reject(failure: Failure): void;
}

const GRADER = { name: "mcplab", version: "1.0.0" };
export const MAX_MESSAGES = 10_000;

/** The grader's end of one connection. It records and judges all that the student's end sends. */
export class Wire {
  /** Every message from the student's end so far. */
  readonly heard: JsonObject[] = [];
  /** When set, it goes into the `_meta` of every request, under that request's own keys. */
  meta?: Record<string, unknown>;
  /** Hears each message too. For putting an official SDK on this end. */
  onMessage?: (message: JsonObject) => void;
  onEnd?: () => void;
  /** The part that the student's code plays. */
  readonly role: Role;
  private readonly conversation: Conversation;
  private readonly options: WireOptions;
  private readonly judge: Judge;
  private readonly unclaimed = new Set<JsonObject>();
  private readonly waiters = new Set<Waiter>();
  private readonly scripts = new Map<string, (request: JsonObject) => unknown>();
  private write: (text: string) => unknown = () => {};
  private ended?: Failure;
  private received = 0;
  private nextId: number;

  constructor(conversation: Conversation, role: Role, options: WireOptions = {}) {
    this.conversation = conversation;
    this.role = role;
    this.options = options;
    this.judge = new Judge(role);
    this.nextId = (options.idsAbove ?? 0) + conversation.random.int(1, 900);
    // An official SDK that still waits on this wire would keep the process alive for a minute.
    conversation.cleanUp(() => this.onEnd?.());
  }

  get isOver(): boolean {
    return this.conversation.isOver;
  }

  /** Says how text reaches the student's end. */
  connect(write: (text: string) => unknown): this {
    this.write = write;
    return this;
  }

  /** Takes text from the student's end. */
  readonly receive = (raw: unknown): void => {
    if (++this.received > MAX_MESSAGES) {
      const flood = `Your ${this.role} floods the wire: over ${MAX_MESSAGES} messages in one check.`;
      this.conversation.abort(new Failure(flood, { hung: true }));
      return;
    }
    const where = { role: this.role, wire: this.options.name };
    const { value: message, position: culprit } = this.conversation.read(raw, where);
    for (const finding of this.judge.said(typeof raw === "string" ? raw : show(raw))) {
      if (this.options.waive?.includes(finding.rule)) continue;
      this.conversation.violations.push({ ...finding, culprit });
    }
    if (!isObject(message)) return;

    this.heard.push(message);
    this.onMessage?.(message);
    const script = message.id !== undefined && this.scripts.get(textOf(message.method));
    const waiter = [...this.waiters].find((each) => each.accepts(message));
    if (waiter) waiter.resolve(message);
    else if (script) this.play(script, message);
    else this.unclaimed.add(message);
  };

  /** Nothing more will come. Whatever waits, now or later, fails with this. */
  end(failure: Failure): void {
    this.ended = failure;
    this.onEnd?.();
    for (const waiter of this.waiters) waiter.reject(failure);
  }

  /** Records text that reaches the student's end by another way, such as in pieces. */
  sent(text: string): void {
    const role = this.role === "server" ? "client" : "server";
    this.conversation.transcript.add({ from: "grader", text, role, wire: this.options.name });
    this.judge.heard(text);
  }

  /** Sends any text, or any value as JSON, as it is. */
  sendRaw(message: unknown): void {
    const text = typeof message === "string" ? message : JSON.stringify(message);
    this.sent(text);
    Promise.resolve(this.write(text)).catch(this.conversation.abort);
  }

  notify(method: string, params?: object): void {
    this.sendRaw({ jsonrpc: "2.0", method, params });
  }

  /** A request as `send` would send it. */
  compose<Id>(method: string, params: object | undefined, id: Id) {
    const _meta = { ...this.meta, ...fieldsOf(fieldsOf(params)._meta) };
    return { jsonrpc: "2.0", id, method, params: this.meta ? { ...params, _meta } : params };
  }

  /** Sends a request without waiting, and returns its id. */
  send(method: string, params?: object, id: string | number = this.nextId++): string | number {
    this.sendRaw(this.compose(method, params, id));
    return id;
  }

  /** The whole response, whichever kind it is. */
  request(method: string, params?: object, id?: string | number): Promise<JsonObject> {
    return this.responseTo(this.send(method, params, id), method);
  }

  responseTo(id: string | number, method: string): Promise<JsonObject> {
    return this.next({ id, method: undefined }, `an answer to ${method} with the id ${show(id)}`);
  }

  /** The result of a request that must succeed. */
  result(method: string, params?: object, id?: string | number): Promise<JsonObject> {
    return handled(
      this.request(method, params, id).then((response) => {
        if (isObject(response.result)) return response.result;
        const got = response.error ? `the error ${show(response.error)}` : "no result object";
        const advice = "error" in response || "result" in response ? "" : " Is a `return` missing?";
        return this.conversation.fail(
          `${method} should succeed here, but it got ${got}.${advice}`,
          response,
        );
      }),
    );
  }

  /** The result of a request that must succeed, and fit the pattern. */
  async gives<P>(method: string, params: object | undefined, pattern: P): Promise<Matched<P>> {
    const result = await this.result(method, params);
    return this.conversation.match(result, pattern, `The result of ${method}`);
  }

  /** The error of a request that must be refused, with this code if one is given. */
  error(method: string, params: object | undefined, code?: number): Promise<JsonObject> {
    return handled(
      this.request(method, params).then((response) => {
        const { error } = response;
        if (isObject(error) && (code === undefined || error.code === code)) return error;
        const wanted = code === undefined ? "an error" : `the error ${code}`;
        const got = error ? show(error.code) : "a result";
        return this.conversation.fail(
          `This ${method} should get ${wanted}, but got ${got}.`,
          response,
        );
      }),
    );
  }

  /** Plays the client's opening in either era, and returns what the server said of itself. */
  open(era: Era = "legacy", capabilities: object = {}): Promise<JsonObject> {
    return this.conversation.transcript.routine(async () => {
      if (era === "modern") {
        this.meta = modernMeta(capabilities);
        return this.result("server/discover");
      }
      const result = await this.result("initialize", initializeParams(capabilities));
      this.notify("notifications/initialized");
      return result;
    });
  }

  /** Waits for a message that fits and that nothing has taken yet. It may have come already. */
  next<P>(pattern: P, what: string): Promise<JsonObject & Matched<P>>;
  next(pattern: Pattern, what: string): Promise<JsonObject> {
    const accepts = (message: JsonObject) => matches(message, pattern);
    const early = [...this.unclaimed].find(accepts);
    if (early && this.unclaimed.delete(early)) return Promise.resolve(early);
    if (this.ended) return handled(Promise.reject(this.ended));
    const arrival = new Promise<JsonObject>((resolve, reject) => {
      const waiter: Waiter = {
        accepts,
        reject,
        resolve: (message) => {
          this.waiters.delete(waiter);
          resolve(message);
        },
      };
      this.waiters.add(waiter);
    });
    return this.conversation.until(arrival, what);
  }

  /** Waits for a request or notification of this method. If `params` is given, its params must fit. */
  expect(method: string, params?: Pattern): Promise<JsonObject> {
    const arrival = this.next({ method }, `your ${this.role} to send ${method}`);
    if (params === undefined) return arrival;
    return handled(
      arrival.then((message) => {
        this.conversation.match(message, { params }, `This ${method}`);
        return message;
      }),
    );
  }

  reply(request: Record<string, unknown>, result: object): void {
    this.sendRaw({ jsonrpc: "2.0", id: request.id, result });
  }

  refuse(request: Record<string, unknown>, code: number, message: string, data?: unknown): void {
    this.sendRaw({ jsonrpc: "2.0", id: request.id, error: { code, message, data } });
  }

  /** Answers every such request with what `script` gives, unless that is undefined. */
  on(method: string, script: (request: JsonObject) => unknown): this {
    this.scripts.set(method, script);
    for (const message of this.unclaimed) {
      if (message.method !== method || message.id === undefined) continue;
      this.unclaimed.delete(message);
      this.play(script, message);
    }
    return this;
  }

  /** The messages so far that fit. Call `settle` first if some may be on their way. */
  all<P>(pattern: P): (JsonObject & Matched<P>)[];
  all(pattern: Pattern): JsonObject[] {
    return this.heard.filter((message) => matches(message, pattern));
  }

  /** Fails the check if such a message is anywhere in the whole conversation, before or after. */
  never(pattern: Pattern, message: string): void {
    this.conversation.atEnd(() => {
      const [found] = this.all(pattern);
      if (found) this.conversation.fail(message, found);
    });
  }

  private play(script: (request: JsonObject) => unknown, request: JsonObject): void {
    (async () => script(request))()
      .then((result) => isObject(result) && this.reply(request, result))
      .catch(this.conversation.abort);
  }
}

export function initializeParams(
  capabilities: object = {},
  protocolVersion: string = VERSIONS.legacy,
) {
  return { protocolVersion, capabilities, clientInfo: GRADER };
}

/** The `_meta` that every request of revision 2026-07-28 carries. */
export function modernMeta(capabilities: object = {}): Record<string, unknown> {
  return {
    [META.protocolVersion]: VERSIONS.modern,
    [META.clientCapabilities]: capabilities,
    [META.clientInfo]: GRADER,
  };
}
