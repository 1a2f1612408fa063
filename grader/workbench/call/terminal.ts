// `call` in a terminal: one request, the listing, or a prompt that stays open.

import { UsageError } from "../../engine/course/errors.ts";
import { color } from "../../engine/report/text.ts";
import type { Era } from "../../engine/wire/json.ts";
import type { Target } from "../connect/connector.ts";
import { maskFor } from "../secrets.ts";
import { suggestion } from "../suggest.ts";
import { splitWords } from "../words.ts";
import { completions } from "./complete.ts";
import { hasFailed, notificationText } from "./describe.ts";
import { elicit } from "./elicit.ts";
import { Keyboard } from "./keyboard.ts";
import { adviceOn, requestFor } from "./request.ts";
import { Screen } from "./screen.ts";
import { Session, Unusable } from "./session.ts";
import { itemsOfListing, surfaceOf } from "./surface.ts";

const INTERRUPTED = 130;
const SHOWN_FINDINGS = 3;
const COMMANDS = [".help", ".list", ".wire", ".exit"];
const HELP = `TOOL NAME=VALUE ...     calls a tool
URI                     reads a resource
/PROMPT NAME=VALUE ...  gets a prompt
{"jsonrpc":"2.0", ...}  is sent as it is
.help NAME              describes a tool or a prompt
.list  .wire  .exit     list again, show or hide every message, leave
Tab completes. Ctrl+C cancels a call.`;

export interface TerminalOptions {
  era?: Era;
  /** In milliseconds. */
  timeout: number;
  wire?: boolean;
  json?: boolean;
}

export class Terminal {
  private readonly target: Target;
  private readonly options: TerminalOptions;
  private readonly screen: Screen;
  private readonly keyboard = new Keyboard();
  private showsWire: boolean;
  private findingsSeen = 0;
  /** What Ctrl+C cancels now. With nothing, it ends the program. */
  private running?: AbortController;

  constructor(target: Target, options: TerminalOptions) {
    this.target = target;
    this.options = options;
    this.showsWire = Boolean(options.wire);
    this.screen = new Screen(maskFor(target), options.json);
    this.screen.around = this.keyboard.around;
  }

  /** Resolves with the exit status. */
  async run(name: string | undefined, words: string[]): Promise<number> {
    const interrupt = () =>
      this.running?.signal.aborted === false ? this.running.abort() : process.exit(INTERRUPTED);
    process.on("SIGINT", interrupt);
    let session: Session | undefined;
    try {
      session = await this.open();
      if (name !== undefined) return await this.call(session, name, words);
      const status = await this.list(session);
      const staysOpen = process.stdin.isTTY && process.stdout.isTTY && !this.options.json;
      return staysOpen ? await this.converse(session) : status;
    } catch (error) {
      if (error instanceof UsageError) throw new UsageError(this.screen.line(error.message));
      if (!(error instanceof Unusable)) throw error;
      for (const finding of error.findings.slice(0, SHOWN_FINDINGS)) {
        // Its stderr has been shown already.
        const exchange = finding.exchange?.filter(({ text }) => !text.startsWith("stderr: "));
        this.screen.finding({ ...finding, exchange });
      }
      return 1;
    } finally {
      this.keyboard.close();
      await session?.close();
      process.off("SIGINT", interrupt);
    }
  }

  private open(): Promise<Session> {
    const { screen, keyboard } = this;
    return Session.open(this.target, {
      ...this.options,
      entry: (entry, findings) => this.showsWire && screen.entry(entry, findings),
      stderr: (line) => screen.aside(`stderr: ${line}`),
      notified: (method, params) =>
        this.showsWire || screen.aside(notificationText(method, params)),
      elicit: (params, signal) => elicit(params, screen, (prompt) => keyboard.ask(prompt, signal)),
    });
  }

  private async list(session: Session): Promise<number> {
    session.forgetLists();
    const listings = await surfaceOf(session);
    this.screen.surface(session, listings);
    this.showNewFindings(session);
    return listings.some(({ problem }) => problem) ? 1 : 0;
  }

  private async call(session: Session, name: string, words: string[]): Promise<number> {
    const request = await requestFor(session, name, words);
    const { value: outcome, wasCancelled } = await this.cancellable((it) =>
      session.send(request, it),
    );
    this.screen.outcome(outcome);
    const advice = hasFailed(outcome) && !outcome.problem && (await adviceOn(session, request));
    if (advice) this.screen.tell(advice);
    this.showNewFindings(session);
    return wasCancelled ? INTERRUPTED : Number(hasFailed(outcome));
  }

  private async converse(session: Session): Promise<number> {
    const { screen, keyboard } = this;
    // A name with a control character in it would be written to the terminal as it is.
    keyboard.complete = async (line) => {
      const [offers, word] = await completions(session, COMMANDS, line);
      return [offers.filter((offer) => screen.line(offer) === offer), word];
    };
    screen.aside(
      "\nType a name and its arguments. Tab completes, .help says more, and Ctrl+D leaves.",
    );
    while (true) {
      const { value, wasCancelled } = await this.cancellable((it) => keyboard.ask("> ", it));
      const line = value?.trim() ?? (wasCancelled ? "" : ".exit");
      if (line === ".exit") return 0;
      if (wasCancelled) screen.aside("Ctrl+D leaves.");
      await this.obey(session, line).catch((error) => {
        if (!(error instanceof UsageError)) throw error;
        screen.tell(screen.line(error.message), color.red);
      });
    }
  }

  private async obey(session: Session, line: string): Promise<void> {
    if (/^[{[]/.test(line)) return this.sendRaw(session, line);
    const [, first = "", json] = /^(\S+)\s+(\{.*)$/s.exec(line) ?? [];
    const [name, ...words] = json ? [first, json] : splitWords(line);
    if (name === ".help") {
      await this.describe(session, words[0]);
    } else if (name === ".list") {
      await this.list(session);
    } else if (name === ".wire") {
      this.showsWire = !this.showsWire;
      this.screen.aside(`Messages are ${this.showsWire ? "shown" : "hidden"}.`);
    } else if (name !== undefined) {
      // In 2026-07-28 no change is announced to a client that does not listen for it.
      if (session.connection.era === "modern") session.forgetLists();
      await this.call(session, name, words);
    }
  }

  private async describe(session: Session, name?: string): Promise<void> {
    if (name === undefined) return this.screen.tell(HELP);
    const items = (await surfaceOf(session)).flatMap(itemsOfListing);
    const item = items.find((each) => each.name === name);
    if (item) return this.screen.details(item);
    const advice = suggestion(
      name,
      items.map((each) => each.name),
    );
    throw new UsageError(`The server lists no ${name}. ${advice}`.trim());
  }

  private async sendRaw(session: Session, line: string): Promise<void> {
    const { showsWire } = this;
    this.showsWire = true;
    await this.cancellable((signal) => session.sendRaw(line, signal));
    this.showNewFindings(session);
    this.showsWire = showsWire;
  }

  /** Beside the wire, each has been shown under its message. */
  private showNewFindings(session: Session): void {
    const found = session.connection.log.wireFindings(session.connection.era);
    const fresh = found.slice(this.findingsSeen);
    this.findingsSeen = found.length;
    if (!this.showsWire) for (const it of fresh.slice(0, SHOWN_FINDINGS)) this.screen.finding(it);
  }

  private async cancellable<T>(work: (signal: AbortSignal) => Promise<T>) {
    const running = new AbortController();
    this.running = running;
    try {
      return { value: await work(running.signal), wasCancelled: running.signal.aborted };
    } finally {
      this.running = undefined;
    }
  }
}
