// One run of one test on one server.

import { isDeepStrictEqual } from "node:util";
import {
  clip,
  fieldsOf,
  itemsOf,
  type Json,
  type Sent,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import type { TestRun } from "./harness.ts";
import { Server, type ServerSetup } from "./server.ts";
import type { Variant } from "./variants.ts";

export const MAX_LINES = 200;
export const MAX_LINE_LENGTH = 10_000;

export interface TestFailure {
  message: string;
  stack?: string;
}

export class Trial {
  readonly setup: ServerSetup;
  /** Why the test failed. Until it says otherwise, that is because it has not finished. */
  failure?: TestFailure = {
    message: "It never finished: it waits for something that does not come.",
  };
  private readonly server: Server;
  private readonly turns: { sent: string[]; written: string[] }[] = [];
  private spent = 0;
  private isOver = false;

  constructor(setup: ServerSetup) {
    this.setup = setup;
    this.server = new Server(setup);
  }

  /** What the test is given. */
  get run(): Sent<TestRun> {
    return {
      pipe: async (texts) => this.exchange(texts),
      finished: (error) => {
        if (!this.isOver) this.failure = error ? failureOf(error) : undefined;
        this.close();
      },
    };
  }

  close(): void {
    this.isOver = true;
  }

  /** Whether the bug showed: without it, the same server would have written something else. */
  get exposesBug(): boolean {
    return this.differsWith(undefined);
  }

  /** Whether the same lines would have had another answer from this variant of the server. */
  differsWith(variant: Variant | undefined): boolean {
    const other = new Server({ ...this.setup, variant });
    return this.turns.some(
      ({ sent, written }) => !isDeepStrictEqual(other.exchange(sent), written),
    );
  }

  /** Puts the conversation into a check's transcript. */
  showIn({ transcript }: Tester): void {
    for (const { sent, written } of this.turns) {
      for (const text of sent) transcript.add({ from: "student", role: "client", text });
      for (const text of written) transcript.add({ from: "grader", role: "server", text });
    }
  }

  private exchange(texts: Json): string[] {
    if (this.isOver) throw new Error("This test is over. Is an await missing?");
    const sent = itemsOf(texts).flatMap((it) =>
      (typeof it === "string" ? it : show(it)).split("\n"),
    );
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

export function failureOf(error: unknown): TestFailure {
  const { message, stack } = fieldsOf(error);
  const said = clip(textOf(message).replace(/\s+/g, " ").trim(), 200);
  return { message: `It threw "${said}".`, stack: textOf(stack) };
}
