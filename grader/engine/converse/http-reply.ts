import { isObject, type Json, type JsonObject, nestsTooDeeply, parseJson } from "../wire/json.ts";
import {
  type BodyPart,
  bodyParts,
  EVENT_STREAM,
  JSON_TYPE,
  mediaType,
  unfinishedEvent,
} from "./bodies.ts";
import type { Conversation } from "./conversation.ts";
import { MAX_MESSAGES, type Wire } from "./wire.ts";

/** The HTTP request that a reply is to. */
export interface SentRequest {
  method: string;
  /** The value of its body. */
  message: Json;
  hangUp(): void;
}

/**
 * An HTTP response whose head has come. Read its body in one of three ways: message by message with
 * `next` and `messages`, all by itself with `readToEnd`, or as `text`.
 * `what` always names the request: "A call without a session id".
 */
export class HttpReply {
  readonly request: SentRequest;
  readonly status: number;
  readonly type?: string;
  /** The events, or else the one body, that have been read so far. */
  readonly parts: BodyPart[] = [];
  /** An error with no id that `readToEnd` met: the request was turned away before it was read. */
  refusal?: JsonObject;
  private readonly conversation: Conversation;
  private readonly wire: Wire;
  private readonly response: Response;
  private readonly unread: AsyncGenerator<BodyPart>;
  /** The text of a stream since its last event. */
  private rest = "";
  private ended?: Promise<true>;

  constructor(conversation: Conversation, wire: Wire, request: SentRequest, response: Response) {
    this.conversation = conversation;
    this.wire = wire;
    this.request = request;
    this.response = response;
    this.status = response.status;
    this.type = mediaType(response);
    this.unread = this.read();
    conversation.stallCauses.push(() => this.unfinishedEvent);
  }

  get ok(): boolean {
    return this.response.ok;
  }

  get lastEventId(): string | undefined {
    return this.parts.findLast(({ id }) => id !== undefined)?.id;
  }

  /** Says so, if the stream stops at a message that is not a whole event. */
  get unfinishedEvent(): string | undefined {
    return unfinishedEvent(this.rest);
  }

  header(name: string): string | undefined {
    return this.response.headers.get(name) ?? undefined;
  }

  /** Fails unless it has this status, and this media type if one is given. */
  expect(status: number, what: string, type?: string): this {
    const { conversation } = this;
    if (this.status !== status) {
      conversation.fail(`${what} should get ${status}, but got ${this.status}.`);
    }
    if (type && this.type !== type) {
      const got = this.type ? `${this.type} as its Content-Type` : "no Content-Type";
      conversation.fail(`${what} should get ${type}, but got ${got}.`);
    }
    return this;
  }

  /** Fails unless it has the status 200 and is JSON or an event stream. */
  expectMessages(what: string): this {
    return this.expect(200, what, this.type === EVENT_STREAM ? EVENT_STREAM : JSON_TYPE);
  }

  /** A body that is no message. It is neither recorded nor judged. */
  text(): Promise<string> {
    return this.conversation.blame(this.response.text(), "Reading the body");
  }

  /** The next message, whatever the status, or undefined at the end of the body. */
  async next(awaited: string): Promise<Json> {
    const { conversation, wire } = this;
    const reading = conversation.blame(this.unread.next(), "Reading");
    const { value, done } = await conversation.until(reading, awaited);
    if (done) return this.unfinishedEvent ? conversation.fail(this.unfinishedEvent) : undefined;
    const heard = wire.heard.length;
    wire.receive(value.data);
    // The wire's own object is the one that a failure can point at in the transcript.
    return wire.heard[heard] ?? parseJson(value.data) ?? (value.data as Json);
  }

  /** Every message that is still to come in a reply of status 200, in either form. */
  async messages(what: string): Promise<Json[]> {
    this.expectMessages(what);
    const messages: Json[] = [];
    while (true) {
      const message = await this.next(`the end of the reply to ${what}`);
      if (message === undefined) return messages;
      messages.push(message);
    }
  }

  /** Gives each message to the wire as it comes, and records the rest. It never rejects. */
  readToEnd(): Promise<true> {
    this.ended ??= (async () => {
      try {
        for await (const part of this.unread) this.take(part);
      } catch {
        // A body that breaks off shows as a message that never comes.
      }
      return true as const;
    })();
    return this.ended;
  }

  hangUp(): void {
    this.request.hangUp();
  }

  private async *read(): AsyncGenerator<BodyPart> {
    const parts = bodyParts(this.response, (rest) => {
      this.rest = rest;
    });
    for await (const part of parts) {
      if (this.parts.push(part) > 2 * MAX_MESSAGES) return;
      if (part.data !== "" || this.type !== EVENT_STREAM) yield part;
    }
  }

  private take({ data, event = "message" }: BodyPart): void {
    if (data === "") return;
    const value = parseJson(data);
    // What is too deep to read may be a message too. The wire says why it cannot be used.
    if (this.isMessage(value, event) || nestsTooDeeply(data)) {
      this.wire.receive(data);
      return;
    }
    if (this.status >= 400 && isObject(value) && isObject(value.error)) this.refusal = value;
    this.conversation.transcript.add({ from: "student", role: "server", text: data }, value);
  }

  /** An error page is no message, and HTTP may turn a request away without learning its id. */
  private isMessage(value: Json, event: string): boolean {
    const askedId = this.request.message?.id;
    if (!this.ok) return value?.id != null && (value.jsonrpc !== undefined || value.id === askedId);
    if (this.type === EVENT_STREAM) return event === "message";
    return isObject(value) && (askedId !== undefined || "jsonrpc" in value);
  }
}
