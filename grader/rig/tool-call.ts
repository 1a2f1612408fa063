// A tool call that may ask the user, in either era and over any transport. In 2025-11-25 the server
// sends a request while the call is open. In 2026-07-28 it ends the call, and the client retries.

import type { Conversation } from "../engine/converse/conversation.ts";
import type { HttpClient } from "../engine/converse/http-client.ts";
import { anyObject, oneOf } from "../engine/converse/match.ts";
import type { Wire } from "../engine/converse/wire.ts";
import { fieldsOf, type JsonObject, show } from "../engine/wire/json.ts";
import { ELICIT } from "./questions.ts";

/** The capabilities of a client that shows forms and opens links. */
export const ELICITS_BOTH = { elicitation: { form: {}, url: {} } };
export const DECLINE = { action: "decline" };
export const DISMISS = { action: "cancel" };
export const accept = (content?: object) => ({ action: "accept", content });

/** Fewer than the rounds after which the official SDK gives up by itself. */
const MAX_QUESTIONS = 5;

/** Gives the answer to the params of an elicitation. */
export type User = (question: JsonObject) => object | Promise<object>;
/** An `OpenedServer`, or an `HttpClient` after its `open`. */
type Peer = { wire: Wire } | HttpClient;

/**
 * Sends the call at once. Then let a `User` `finish` it, or go step by step with `question`,
 * `answer` and `response`. In 2025-11-25 nothing says which call a question belongs to, so wait
 * for one call's question before you start another.
 */
export class ToolCall {
  /** The params of each elicitation so far. */
  readonly asked: JsonObject[] = [];
  /** The id of its latest request. */
  id: string | number = 0;
  /** Only in 2026-07-28: the latest `input_required` result. */
  round?: JsonObject;
  private readonly t: Conversation;
  private readonly peer: Peer;
  private readonly params: { name: string };
  /** What has been asked and not answered, oldest first, each with the way to answer it. */
  private readonly open: { question: JsonObject; reply(answer: object): void }[] = [];
  private ended?: JsonObject;
  private rounds = 0;

  /** `more` is for other params of each request, such as `_meta`. */
  constructor(t: Conversation, peer: Peer, name: string, args: object, more: object = {}) {
    const params = { name, arguments: args, ...more };
    this.t = t;
    this.peer = peer;
    this.params = params;
    this.send();
  }

  /** Answers every question, and returns the whole response, whichever kind it is. */
  async finish(user: User): Promise<JsonObject> {
    for (let question = await this.next(); question; question = await this.next()) {
      this.answer(await user(question));
    }
    return this.response("The user has answered");
  }

  /** The params of the question that must come now. `why` is like "This deletes a file". */
  async question(why: string): Promise<JsonObject> {
    const unasked = `${why}, so ${this.params.name} should ask the user. It ended without asking.`;
    return (await this.next()) ?? this.t.fail(unasked, this.ended);
  }

  /** Answers the question that `question` gave. */
  answer(answer: object): void {
    const oldest = this.open.shift();
    if (!oldest) throw new Error("No question is open.");
    oldest.reply(answer);
  }

  /** The whole response, which must come with no more questions. `why` is like "The user declined". */
  async response(why: string): Promise<JsonObject> {
    const question = await this.next();
    const asks = `${why}, so ${this.params.name} should end here. It asks the user ${show(question?.message)}.`;
    return this.ended ?? this.t.fail(asks, this.round ?? question);
  }

  /** Waits for a question, or gives undefined once the call has ended. */
  async next(): Promise<JsonObject | undefined> {
    const { t, peer, params } = this;
    while (this.open.length === 0 && !this.ended) {
      const isOurs = oneOf({ id: this.id, method: undefined }, { method: ELICIT });
      const message: JsonObject = await peer.wire.next(isOurs, `an answer to ${params.name}`);
      if (message.method) this.ask(message.params, (answer) => peer.wire.reply(message, answer));
      else if (message.result?.resultType === "input_required") this.startRound(message.result);
      else this.ended = message;
      const endless = `${params.name} has asked ${MAX_QUESTIONS} times in one call, and asks again.`;
      t.assert(Math.max(this.asked.length, this.rounds) <= MAX_QUESTIONS, endless, message);
    }
    return this.ended ? undefined : this.open[0]?.question;
  }

  private ask(params: unknown, reply: (answer: object) => void): void {
    const question = this.t.match(params, anyObject, `The params of ${ELICIT}`);
    this.asked.push(question);
    this.open.push({ question, reply });
  }

  private startRound(result: JsonObject): void {
    this.round = result;
    this.rounds++;
    const { requestState } = result;
    const requests = Object.entries(fieldsOf(result.inputRequests));
    if (requests.length === 0) this.send({ requestState, inputResponses: undefined });
    const answers: [string, object][] = [];
    for (const [key, request] of requests) {
      this.t.match(request, { method: ELICIT }, `The input request ${show(key)}`);
      this.ask(request?.params, (answer) => {
        if (answers.push([key, answer]) < requests.length) return;
        this.send({ requestState, inputResponses: Object.fromEntries(answers) });
      });
    }
  }

  private send(retry: object = {}): void {
    const { t, peer } = this;
    const params = { ...this.params, ...retry };
    if (!("post" in peer)) {
      this.id = peer.wire.send("tools/call", params);
      return;
    }
    const { id } = peer.compose("tools/call");
    this.id = id;
    // HTTP may turn a request away with no response, and then nothing would end the wait for one.
    peer
      .post(peer.wire.compose("tools/call", params, id))
      .then(async (reply) => {
        await reply.readToEnd();
        const isAnswered = reply.ok || peer.wire.all({ id, method: undefined }).length > 0;
        const missing = `The reply to ${params.name} has the status ${reply.status}, and no response to it.`;
        t.assert(isAnswered, missing, reply.refusal);
      })
      .catch(t.abort);
  }
}
