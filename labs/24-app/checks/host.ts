// The grader as the host of a view. The view's messages go over a wire, so they are recorded.

import {
  anyId,
  containing,
  fieldsOf,
  isObject,
  itemsOf,
  type Json,
  type JsonObject,
  parseJson,
  type Received,
  show,
  type Tester,
  textOf,
  textResult,
  type Wire,
} from "../../../grader/author.ts";
import type { Poll } from "../polls.ts";
import type * as Harness from "./harness.ts";
import { asShown, optionOf, type PollServer, type Setting, tellsOf, withServer } from "./polls.ts";

export const INITIALIZED = "ui/notifications/initialized";
export const TOOL_RESULT = "ui/notifications/tool-result";
export const CANCELLED = "ui/notifications/tool-cancelled";
export const CONTEXT_CHANGED = "ui/notifications/host-context-changed";
export const MODEL_CONTEXT = "ui/update-model-context";
export const VOTE = { method: "tools/call", params: { name: "vote" } };

const WAITING = "Waiting for the poll";

type Frame = Received<ReturnType<typeof Harness.openView>>;

export class Host {
  readonly wire: Wire;
  readonly frame: Frame;
  readonly server: PollServer;
  private readonly t: Tester;

  /** Reads the view from the server, and starts its script. */
  static async load(t: Tester, server: PollServer): Promise<Host> {
    const about = t.about;
    t.about = "3";
    const { html } = await t.transcript.routine(() => server.readView());
    t.about = about;
    const wire = t.wire("client", { name: "view" });
    const frame = await t.harness<typeof Harness>().openView(html, (json, targetOrigin) => {
      wire.receive(json);
      try {
        mustArrive(t, parseJson(textOf(json)), targetOrigin);
      } catch (failure) {
        t.abort(failure);
      }
    });
    t.cleanUp(frame.close);
    const host = new Host(t, server, wire.connect(frame.fromHost), frame);
    await frame.start();
    return host;
  }

  private constructor(t: Tester, server: PollServer, wire: Wire, frame: Frame) {
    this.t = t;
    this.server = server;
    this.wire = wire;
    this.frame = frame;
    wire.on(MODEL_CONTEXT, () => ({}));
    // A check answers the votes itself.
    wire.on("tools/call", ({ params }) => {
      if (params?.name === "show_poll")
        return server.callTool("show_poll", fieldsOf(params.arguments));
      t.match(params?.name, "vote", "The name of the tool that the view calls");
    });
  }

  expectInitialize(): Promise<JsonObject> {
    return this.wire.next({ method: "ui/initialize" }, "your view to send ui/initialize");
  }

  async accept(initialize: JsonObject, hostContext: object = {}): Promise<JsonObject> {
    this.wire.reply(initialize, {
      protocolVersion: "2026-01-26",
      hostInfo: { name: "mcplab", version: "1.0.0" },
      hostCapabilities: { serverTools: {}, updateModelContext: { text: {} } },
      hostContext,
    });
    return this.wire.next({ method: INITIALIZED }, `your view to send ${INITIALIZED}`);
  }

  handshake(hostContext?: object): Promise<unknown> {
    return this.t.transcript.routine(async () => {
      await this.accept(await this.expectInitialize(), hostContext);
      await this.t.settle();
    });
  }

  /** The model calls show_poll, and the view is told of the call and of its result. */
  async showPoll(poll: Poll): Promise<void> {
    const result = await this.t.transcript.routine(() => this.server.show(poll));
    this.wire.notify("ui/notifications/tool-input", { arguments: { poll_id: poll.id } });
    this.wire.notify(TOOL_RESULT, result);
  }

  /** A result that is not from the server, for a poll that no tool could have made. */
  sendPoll(poll: Poll): void {
    this.wire.notify(TOOL_RESULT, { ...textResult(poll.question), structuredContent: poll });
  }

  /** Nothing that happens here is about the poll, so none of it may remove a message. */
  async passTimeAndChangeTheme(): Promise<void> {
    this.wire.notify(CONTEXT_CHANGED, { theme: "dark" });
    await this.wire.result("ping");
    await this.passTime();
  }

  async passTime(): Promise<void> {
    await this.t.settle();
    this.t.note("A long time passes.");
    await this.frame.runLongTimers();
    await this.t.settle();
  }

  /** What a person would see once the view is at rest. */
  async look() {
    await this.t.settle();
    const page = await this.frame.look();
    const text = asShown(textOf(page?.text));
    this.t.note(`The view shows: ${text}`);
    const planted =
      "Some data has become an element or an attribute of the page. It must stay text.";
    this.t.assert(!page?.hasPlantedMarkup, planted);
    const slip = /\bundefined\b|\[object Object\]/.exec(text)?.[0];
    this.t.assert(!slip, `The view shows the word ${slip}, which is in no data.`);
    return { text, theme: page?.theme, rows: itemsOf(page?.rows) };
  }

  /** The view shows these texts, and no longer says that it waits. */
  async mustSay(...parts: string[]): Promise<string> {
    const { text } = await this.look();
    this.mustHave(text, parts);
    return text;
  }

  /** Gives the text of the whole view. */
  async mustShow(poll: Poll, mayVote: boolean | "either" = !poll.closed): Promise<string> {
    const { t } = this;
    const { text, rows } = await this.look();
    this.mustHave(text, [poll.question]);
    t.match(rows.length, poll.options.length, "The number of <li> elements, one for each option,");
    for (const [at, option] of poll.options.entries()) {
      const [row, name] = [rows[at], `<li> number ${at + 1}`];
      const said = asShown(textOf(row?.text));
      const wanted = `the label ${show(asShown(option.label))} and its ${option.votes} votes`;
      t.assert(tellsOf(said, option), `${name} should show ${wanted}, but shows ${show(said)}.`);
      t.match(
        row?.pictures,
        option.picture ? [option.picture] : [],
        `The list of pictures in ${name}`,
      );
      if (mayVote === "either") continue;
      const why = mayVote ? "The poll is open" : "The poll is closed";
      const buttons = `${mayVote ? "one" : "no"} enabled button, but it has ${show(row?.enabledButtons)}`;
      t.assert(
        row?.enabledButtons === Number(mayVote),
        `${why}, so ${name} should have ${buttons}.`,
      );
    }
    return text;
  }

  /** Clicks an option's button, and gives the votes that the view sends because of it. */
  async click(at: number): Promise<JsonObject[]> {
    await this.t.settle();
    const before = this.wire.all(VOTE).length;
    this.t.note(`The user clicks the button in <li> number ${at + 1}.`);
    await this.frame.click(at);
    await this.t.settle();
    return this.wire.all(VOTE).slice(before);
  }

  /** A click that must send one vote for that option. It is not answered yet. */
  async startVote(poll: Poll, at: number): Promise<JsonObject> {
    const votes = await this.click(at);
    const count = `The click should send one tools/call of vote, but it sent ${votes.length}.`;
    this.t.assert(votes.length === 1, count, votes[1]);
    const params = { arguments: { poll_id: poll.id, option_id: optionOf(poll, at).id } };
    return this.t.match(votes[0], { id: anyId, params }, "This tools/call");
  }

  /** Passes a vote on to the server, and its result back. */
  async finishVote(request: JsonObject, poll: Poll, at: number): Promise<void> {
    this.wire.reply(request, await this.t.transcript.routine(() => this.server.vote(poll, at)));
  }

  async vote(poll: Poll, at: number): Promise<void> {
    await this.finishVote(await this.startVote(poll, at), poll, at);
  }

  private mustHave(text: string, parts: string[]): void {
    for (const part of parts) this.t.match(text, containing(asShown(part)), "The view's text");
    this.t.assert(!text.includes(WAITING), `The view still says "${WAITING}".`);
  }
}

function mustArrive(t: Tester, message: Json, targetOrigin: Json): void {
  t.assert(
    isObject(message),
    "postMessage takes the message as an object. A host ignores a string.",
  );
  const origin = `The target origin of postMessage is ${show(targetOrigin)}`;
  t.assert(targetOrigin === "*", `${origin}, so the host would not get this. It should be "*".`);
}

type Converse = (t: Tester, host: Host, polls: PollServer["polls"]) => Promise<unknown>;

export function todosUpTo(last: number): string[] {
  return Array.from({ length: last }, (_, at) => String(at + 1));
}

/** Loads the view, in a check that needs the TODOs up to `lastTodo`. */
export function withNewView(lastTodo: number, converse: Converse, setting?: Setting) {
  return withServer(
    todosUpTo(lastTodo),
    async (t, server) => converse(t, await Host.load(t, server), server.polls),
    setting,
  );
}

/** The same, past the handshake. */
export function withView(lastTodo: number, converse: Converse, setting?: Setting) {
  const afterHandshake: Converse = async (t, host, polls) => {
    t.about = "4 connect";
    await host.handshake();
    t.about = undefined;
    await converse(t, host, polls);
  };
  return withNewView(lastTodo, afterHandshake, setting);
}

/** The same, with the first poll on show. */
export function withPollShown(lastTodo: number, converse: Converse, setting?: Setting) {
  const afterShowing: Converse = async (t, host, polls) => {
    await t.transcript.routine(() => host.showPoll(polls[0]));
    await converse(t, host, polls);
  };
  return withView(lastTodo, afterShowing, setting);
}
