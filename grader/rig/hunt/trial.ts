// One run of one test on one server.

import { isDeepStrictEqual } from "node:util";
import type { Sent } from "../../engine/converse/received.ts";
import type { Tester } from "../../engine/converse/tester.ts";
import { clip, fieldsOf, itemsOf, type Json, show, textOf } from "../../engine/wire/json.ts";
import type { TestRun } from "../harness/test-runs.ts";
import type { BugVariant, HuntSetup, ServerSetup } from "./setup.ts";

const MAX_LINES = 200;
const MAX_LINE_LENGTH = 10_000;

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
  private readonly hunt: HuntSetup;
  private readonly server: ReturnType<HuntSetup["newServer"]>;
  private readonly turns: { sent: string[]; written: string[] }[] = [];
  private spent = 0;
  private isOver = false;

  constructor(hunt: HuntSetup, setup: ServerSetup) {
    this.hunt = hunt;
    this.setup = setup;
    this.server = hunt.newServer(setup);
  }

  /** What the test is given. */
  get run(): Sent<TestRun> {
    return {
      pipe: async (texts) => this.exchange(texts),
      revision: this.revision,
      finished: (error) => {
        if (!this.isOver) this.failure = error ? failureOf(error) : undefined;
        this.close();
      },
    };
  }

  get revision(): string | undefined {
    return this.hunt.revisionOf?.(this.setup.style);
  }

  close(): void {
    this.isOver = true;
  }

  /** Whether the bug showed: without it, the same server would have written something else. */
  get exposesBug(): boolean {
    return this.differsWith(undefined);
  }

  /** Whether the same lines would have had another answer from this variant of the server. */
  differsWith(variant: BugVariant | undefined): boolean {
    const other = this.hunt.newServer({ ...this.setup, variant });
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
