// The conversation behind a lab's "Try it" panel. It lasts across requests, so the server keeps its state.

import { type Deferred, deferred } from "../engine/converse/deferred.ts";
import { UsageError } from "../engine/course/errors.ts";
import type { JsonObject } from "../engine/wire/json.ts";
import { requestFor } from "../workbench/call/request.ts";
import { type Outcome, type Request, Session, Unusable } from "../workbench/call/session.ts";
import { type Listing, surfaceOf } from "../workbench/call/surface.ts";
import type { Target } from "../workbench/connect/connector.ts";
import { within } from "../workbench/connect/waiting.ts";
import { type Mask, maskFor } from "../workbench/secrets.ts";
import type { Moment } from "../workbench/tap/recording.ts";
import { isVisibleTo, openView, VIEW_EXTENSION, type ViewHost } from "./view-host.ts";

const TIMEOUT_MS = 30_000;
const MAX_MOMENTS = 2000;
const SOURCES = { grader: "client", student: "server", note: "note" } as const;

export const NOT_FOR_MODEL =
  'Its visibility lacks "model", so a host does not offer it to the model.';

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
  /** The view of the last call, if its tool has one, or else why that cannot be shown. */
  view?: ViewHost;
  viewProblem?: string;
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
    [this.view, this.viewProblem] = [undefined, undefined];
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
          : await this.send(session, await requestFor(session, name, words), signal);
      this.listings = await surfaceOf(session);
      return outcome;
    } catch (error) {
      if (error instanceof UsageError) return { problem: error.message };
      await this.session?.close();
      this.session = undefined;
      return { problem: error instanceof Unusable ? error.message : `The call ended: ${error}` };
    }
  }

  /** The panel calls a tool as a model would, and shows its view as a host would. */
  private async send(session: Session, request: Request, signal: AbortSignal): Promise<Outcome> {
    if (request.method !== "tools/call") return session.send(request, signal);
    const tools = async () => (await session.list("tools")).definitions;
    const tool = (await tools()).find(({ name }) => name === request.params.name);
    if (!isVisibleTo("model", tool)) throw new UsageError(NOT_FOR_MODEL);
    const outcome = await session.send(request, signal);
    if (!tool || !outcome.result) return outcome;

    // A view outlives its server, and must get an answer then too.
    const server = {
      tools: () => tools().catch(() => []),
      send: (asked: Request) =>
        session.send(asked, signal).catch((error: Error) => ({ problem: error.message })),
    };
    const call = { tool, arguments: request.params.arguments, result: outcome.result };
    const view = await openView(server, call);
    if (signal.aborted) return outcome;
    if (typeof view === "string") this.viewProblem = view;
    else this.view = view;
    return outcome;
  }

  private async open(): Promise<Session> {
    const session = await Session.open(this.target, {
      timeout: TIMEOUT_MS,
      extensions: VIEW_EXTENSION,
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
    if (this.view) {
      this.record("note", "This page cancels a question that a view's call brings.", []);
      return { action: "cancel" };
    }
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
