// One run of one test on one server.

import type { Tester } from "../../../grader/author.ts";
import { clip } from "../../../grader/engine/wire/json.ts";
import type { Lead } from "./harness.ts";
import { type Build, Specimen } from "./specimen.ts";

export const MAX_LINES = 200;
export const MAX_LINE_LENGTH = 10_000;

export interface Ending {
  message: string;
  stack?: string;
}

export class Trial {
  readonly build: Build;
  /** Why the test failed. Until it says otherwise, that is because it has not finished. */
  failure?: Ending = { message: "It never finished: it waits for something that does not come." };
  private readonly server: Specimen;
  private readonly turns: { sent: string[]; written: string[] }[] = [];
  private spent = 0;
  private isOver = false;

  constructor(build: Build) {
    this.build = build;
    this.server = new Specimen(build);
  }

  /** What the test is given. */
  get lead(): Lead {
    return {
      pipe: async (texts) => this.exchange(texts),
      finished: (error) => {
        if (!this.isOver) this.failure = error ? ending(error) : undefined;
        this.close();
      },
    };
  }

  close(): void {
    this.isOver = true;
  }

  /** Whether the bug showed: without it, the same server would have written something else. */
  get exposesBug(): boolean {
    const twin = new Specimen({ ...this.build, bug: undefined });
    return this.turns.some(
      ({ sent, written }) => twin.exchange(sent).join("\n") !== written.join("\n"),
    );
  }

  /** Puts the conversation into a check's transcript. */
  showIn({ transcript }: Tester): void {
    for (const { sent, written } of this.turns) {
      for (const text of sent) transcript.add({ from: "student", role: "client", text });
      for (const text of written) transcript.add({ from: "grader", role: "server", text });
    }
  }

  private exchange(texts: string[]): string[] {
    if (this.isOver) throw new Error("This test is over. Is an await missing?");
    const sent = texts.flatMap((text) => String(text).split("\n"));
    this.spent += Math.max(1, sent.length);
    if (this.spent > MAX_LINES) throw new Error(`A test may send at most ${MAX_LINES} lines.`);
    if (sent.some(({ length }) => length > MAX_LINE_LENGTH)) {
      throw new Error(`A line may have at most ${MAX_LINE_LENGTH} characters.`);
    }
    const written = this.server.exchange(sent);
    this.turns.push({ sent, written });
    return written;
  }
}

export function ending({ message, stack }: Error): Ending {
  const said = clip(String(message).replace(/\s+/g, " ").trim(), 200);
  return { message: `It threw "${said}".`, stack: String(stack) };
}
