// Given: the chat's keyboard and screen.

import { createInterface, type Interface } from "node:readline";
import pc from "picocolors";

const PROMPT = "you> ";

/** Spells out characters that a terminal would obey or hide, so that a server's text stays text. */
export function visible(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(
      /(?![\n\t])[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu,
      (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
    );
}

export class Terminal {
  /** Gives the possible completions of a partly typed line. */
  complete: (line: string) => Promise<string[]> = async () => [];
  private readonly readline: Interface;
  private readonly lines: AsyncIterator<string>;
  private closed = false;
  private chatting = false;
  private hinting = false;
  /** Ends the open question, if there is one. */
  private leave = (): void => {};
  /** Tool calls run concurrently, but a person answers one question at a time. */
  private questions: Promise<unknown> = Promise.resolve();

  constructor() {
    this.readline = createInterface({
      input: process.stdin,
      output: process.stdout,
      completer: (line, done) => void this.suggest(line).then((all) => done(null, [all, line])),
    });
    this.readline.on("close", () => {
      this.closed = true;
      this.leave();
    });
    this.lines = this.readline[Symbol.asyncIterator]();
    if (!this.readline.terminal) return;
    process.stdin.prependListener("keypress", () => this.clearHint());
    process.stdin.on("keypress", () => void this.showHint());
  }

  say(text: string, colour: (text: string) => string = String): void {
    console.log(colour(visible(text)));
  }

  /** The user's next line, or undefined once they have left. */
  async nextLine(): Promise<string | undefined> {
    this.chatting = true;
    const line = await this.read(PROMPT);
    this.chatting = false;
    return line;
  }

  confirm(question: string): Promise<boolean> {
    const answer = this.questions.then(async () => {
      this.say(question, pc.yellow);
      return /^y(es)?$/i.test((await this.readFresh("Allow? [y/N] "))?.trim() ?? "");
    });
    this.questions = answer;
    return answer;
  }

  close(): void {
    this.readline.close();
  }

  private async read(prompt: string): Promise<string | undefined> {
    if (!this.closed) {
      this.readline.setPrompt(prompt);
      this.readline.prompt();
    }
    const { value } = await this.lines.next();
    if (value === undefined || !this.readline.terminal) console.log(value ?? "");
    return value;
  }

  /** A "y" that was entered before the question showed must not answer it. */
  private readFresh(prompt: string): Promise<string | undefined> {
    if (!this.readline.terminal) return this.read(prompt);
    return new Promise((resolve) => {
      this.leave = () => resolve(undefined);
      if (this.closed) this.leave();
      else this.readline.question(prompt, resolve);
    });
  }

  private async suggest(line: string): Promise<string[]> {
    const lines = this.chatting && !this.closed ? await this.complete(line).catch(() => []) : [];
    return lines.filter((suggestion) => /^[^\n\t]*$/.test(suggestion)).map(visible);
  }

  /** Shows the choices in grey to the right of the cursor. */
  private async showHint(): Promise<void> {
    const { line } = this.readline;
    const choices = await this.suggest(line);
    const moved = this.readline.line !== line || this.readline.cursor !== line.length;
    if (this.closed || !this.chatting || moved) return;
    const wordStart = line.search(/(@?"[^"]*|\S*)$/);
    const room = Math.max(0, process.stdout.columns - PROMPT.length - line.length - 3);
    const hint = choices.map((choice) => choice.slice(wordStart)).join("  ");
    // Save the cursor, clear the old hint, write the new one, and go back.
    process.stdout.write(`\x1b7\x1b[K${room > 0 ? pc.dim(`  ${hint.slice(0, room)}`) : ""}\x1b8`);
    this.hinting = true;
  }

  private clearHint(): void {
    if (this.hinting) process.stdout.clearLine(1);
    this.hinting = false;
  }
}
