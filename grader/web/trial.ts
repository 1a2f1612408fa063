// The conversation behind a lab's "Try it" panel. It lasts across requests, so the server keeps its state.

import { type Deferred, deferred } from "../engine/converse/deferred.ts";
import { UsageError } from "../engine/course/errors.ts";
import type { JsonObject } from "../engine/wire/json.ts";
import { requestFor } from "../workbench/call/request.ts";
import { type Outcome, Session, Unusable } from "../workbench/call/session.ts";
import { type Listing, surfaceOf } from "../workbench/call/surface.ts";
import type { Target } from "../workbench/connect/connector.ts";
import { within } from "../workbench/connect/waiting.ts";
import { type Mask, maskFor } from "../workbench/secrets.ts";
import type { Moment } from "../workbench/tap/recording.ts";

const TIMEOUT_MS = 30_000;
const MAX_MOMENTS = 2000;
const SOURCES = { grader: "client", student: "server", note: "note" } as const;

export class Trial {
  readonly mask: Mask;
  /** Absent until the server has started, and again once it has gone. */
  session?: Session;
  listings: Listing[] = [];
  /** What has happened since the last call began. */
  moments: Moment[] = [];
  outcome?: Outcome;
  /** An elicitation that waits for `answer`. */
  question?: { params: JsonObject; answer: Deferred<object> };
  private readonly target: Target;
  private start = performance.now();
  private running = new AbortController();
  private needsPerson = deferred();
  private isClosed = false;

  constructor(target: Target) {
    this.target = target;
    this.mask = maskFor(target);
  }

  /** Resolves when there is an outcome or a question. With no name, it only lists. */
  call(name?: string, words: string[] = []): Promise<void> {
    this.running.abort();
    const running = new AbortController();
    const needsPerson = deferred();
    [this.running, this.needsPerson] = [running, needsPerson];
    [this.moments, this.outcome, this.question] = [[], undefined, undefined];
    this.start = performance.now();
    const work = this.attempt(name, words, running.signal).then((outcome) => {
      if (this.running !== running) return;
      this.outcome = outcome;
      this.needsPerson.put();
    });
    return Promise.race([work, needsPerson.value]);
  }

  /** Resolves as `call` does. */
  async answer(response: object): Promise<void> {
    if (!this.question) return;
    this.needsPerson = deferred();
    this.question.answer.put(response);
    this.question = undefined;
    await within(this.running.signal, this.needsPerson.value);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.running.abort();
    await this.session?.close();
  }

  private async attempt(
    name: string | undefined,
    words: string[],
    signal: AbortSignal,
  ): Promise<Outcome | undefined> {
    try {
      const session = this.session ?? (await this.open());
      const outcome =
        name === undefined
          ? undefined
          : await session.send(await requestFor(session, name, words), signal);
      this.listings = await surfaceOf(session);
      return outcome;
    } catch (error) {
      if (error instanceof UsageError) return { problem: error.message };
      await this.session?.close();
      this.session = undefined;
      return { problem: error instanceof Unusable ? error.message : `The call ended: ${error}` };
    }
  }

  private async open(): Promise<Session> {
    const session = await Session.open(this.target, {
      timeout: TIMEOUT_MS,
      entry: ({ from, text }, findings) => this.record(SOURCES[from], text, findings),
      stderr: (line) => this.record("stderr", line, []),
      elicit: (params, signal) => this.ask(params, signal),
    });
    // Two requests may have started one each.
    if (this.session || this.isClosed) await session.close();
    this.session ??= session;
    return this.session;
  }

  private async ask(params: JsonObject, signal: AbortSignal): Promise<object> {
    const question = { params, answer: deferred<object>() };
    this.question = question;
    this.needsPerson.put();
    const answer = await within(signal, question.answer.value);
    if (this.question === question) this.question = undefined;
    return answer ?? { action: "cancel" };
  }

  private record(from: Moment["from"], text: string, findings: Moment["findings"]): void {
    const ms = Math.round(performance.now() - this.start);
    if (this.moments.length < MAX_MOMENTS)
      this.moments.push({ ms, from, text: this.mask(text), findings });
  }
}
