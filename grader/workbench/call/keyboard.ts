// Lines from the person, whether they are typed or piped in.

import { clearLine, createInterface, cursorTo, type Interface } from "node:readline";
import { deferred } from "../../engine/converse/deferred.ts";
import { within } from "../connect/waiting.ts";

export class Keyboard {
  /** The ways to go on with the last word of a line, and that word. */
  complete?: (line: string) => Promise<[string[], string]>;
  private lines?: Interface;
  private readonly unread: string[] = [];
  private changed = deferred<true>();
  private hasEnded = false;
  private prompt?: string;

  /** Undefined at the end of the input, or once the signal aborts. */
  async ask(prompt: string, signal: AbortSignal): Promise<string | undefined> {
    // Opened late, so that a call with no question leaves stdin alone.
    this.lines ??= this.open();
    this.prompt = prompt;
    if (this.hasEnded) process.stderr.write(prompt);
    else this.showPrompt();
    while (this.unread.length === 0 && !this.hasEnded && !signal.aborted) {
      await within(signal, this.changed.value);
    }
    const line = signal.aborted ? undefined : this.unread.shift();
    this.prompt = undefined;
    if (line === undefined || !this.lines.terminal) process.stderr.write("\n");
    if (line === undefined && this.lines.terminal && !this.hasEnded) this.forgetTyping();
    return line;
  }

  /** Takes the line that is being typed off the screen while something else is printed. */
  readonly around = (write: () => void): void => {
    const isTyping = this.lines?.terminal && this.prompt !== undefined && !this.hasEnded;
    if (isTyping) this.clearRow();
    write();
    if (isTyping) this.showPrompt();
  };

  close(): void {
    this.lines?.close();
  }

  private showPrompt(): void {
    this.lines?.setPrompt(this.prompt ?? "");
    this.lines?.prompt(true);
  }

  private clearRow(): void {
    cursorTo(process.stderr, 0);
    clearLine(process.stderr, 0);
  }

  private forgetTyping(): void {
    this.lines?.setPrompt("");
    this.lines?.write(null, { ctrl: true, name: "e" });
    this.lines?.write(null, { ctrl: true, name: "u" });
  }

  private open(): Interface {
    const wake = () => {
      this.changed.put(true);
      this.changed = deferred();
    };
    const lines = createInterface({
      input: process.stdin,
      output: process.stderr,
      terminal: Boolean(process.stdin.isTTY && process.stderr.isTTY),
      completer: (line: string, done: (error: null, found: [string[], string]) => void) => {
        const nothing = () => done(null, [[], line]);
        this.complete?.(line).then((found) => done(null, found), nothing) ?? nothing();
      },
    });
    return lines
      .on("line", (line) => {
        this.unread.push(line);
        wake();
      })
      .on("close", () => {
        this.hasEnded = true;
        wake();
      })
      .on("SIGINT", () => process.emit("SIGINT", "SIGINT"));
  }
}
