import { join } from "node:path";
import type { Diagnostic } from "../build/diagnostics.ts";
import type { Code } from "../pick/code.ts";
import { functionsByName } from "../run/channel.ts";
import type { Command } from "../run/child/relay.ts";
import type { Sandbox } from "../run/sandbox.ts";
import { fieldsOf, textOf } from "../wire/json.ts";
import type { Role } from "../wire/judge.ts";
import { Conversation } from "./conversation.ts";
import { Failure } from "./failure.ts";
import { importLoops } from "./import-loops.ts";
import type { Random } from "./random.ts";
import type { Received } from "./received.ts";
import { Wire, type WireOptions } from "./wire.ts";

const MAX_OUTPUT = 4000;

/** `what` finishes the sentence "It works in the ordinary case, but not for ...". */
export interface AwkwardCase<T> {
  what: string;
  value: T;
}

export type Shared = <T>(make: (random: Random) => T) => T;

/** Values that all checks of one attempt at a lab have in common. They outlive a hung sandbox. */
export function sharing(random: Random): Shared {
  const made = new Map<unknown, unknown>();
  return <T>(make: (random: Random) => T) => {
    if (!made.has(make)) made.set(make, make(random));
    return made.get(make) as T;
  };
}

/** What a check gets: a conversation, and the student's code in a sandbox. */
export class Tester extends Conversation {
  readonly sandbox: Sandbox;
  /** The start of what the student's code printed. */
  output = "";
  /** The last bug that the student's own `catch` swallowed. */
  caught?: Diagnostic;
  /** The first Promise that was used as a value. */
  unawaited?: Diagnostic;
  /** The first exception that nothing caught. */
  crash?: Failure;
  /** The TODO that the steps from now on are about, in place of the check's own `about`. */
  about?: string;
  /** The awkward case that is being tried: "a name with capitals". */
  awkwardCase?: string;
  /** Hears how much was printed. */
  onOutput?: (text: string) => void;
  /** Hears what is written to the sandbox's own file descriptor 1. */
  onStdout?: (text: string) => void;
  /** The same for file descriptor 2. */
  onStderr?: (text: string) => void;
  /** What `make` gave the first check that asked. Its seed does not depend on which check that was. */
  readonly shared: Shared;
  /** An outside server that is graded in place of the lab's code. */
  command?: Command;
  /** The source, for what the build leaves no trace of, such as an import of a type. */
  code?: Code;
  /** When set, only these TODOs end the check. For code that runs every part when it starts. */
  relevantTodos?: readonly string[];
  /** The bundles that this check has loaded, such as "harness.mjs". */
  readonly bundlesUsed = new Set<string>();
  /** It talks to a server that an earlier check has used. If it fails, it runs again on a new one. */
  isOnUsedServer = false;
  private ownWork = 0;

  constructor(random: Random, sandbox: Sandbox, shared: Shared = sharing(random)) {
    super(random);
    this.sandbox = sandbox;
    this.shared = shared;
  }

  /** The child's own functions. A check that has been ended must not disturb the next one. */
  get child(): Sandbox["child"] {
    return this.isOver ? functionsByName(() => new Promise(() => {})) : this.sandbox.child;
  }

  /**
   * The functions that the lab's `checks/harness.ts` exports. They run beside the student's code.
   * With `fresh`, each call loads that code anew, so that its variables are as after a restart.
   */
  harness<Harness>({ fresh = false } = {}): Received<Harness> {
    const { isAwkward } = this.random;
    this.use("harness.mjs");
    return functionsByName((name, args) => this.child.harness(name, args, isAwkward, fresh));
  }

  /** Tries one awkward case. If it fails, the message says `what` was awkward about it. */
  async awkward(what: string, steps: () => Promise<unknown>): Promise<void> {
    const [entries, violations] = [this.transcript.entries.length, this.violations.length];
    const outer = this.awkwardCase;
    this.awkwardCase = what;
    await steps();
    await this.settle();
    this.takeLastLook();
    this.awkwardCase = outer;
    // What was caught in a case that went well is not the cause of a later failure.
    this.caught = undefined;
    // The cases that went well would only bury the one that does not.
    if (this.violations.length === violations) this.transcript.cutAt(entries);
  }

  async eachAwkward<T>(
    cases: readonly AwkwardCase<T>[],
    steps: (value: T) => Promise<unknown>,
  ): Promise<void> {
    for (const { what, value } of cases) await this.awkward(what, () => steps(value));
  }

  /** A new connection on which the student's code plays `role`. */
  wire(role: Role, options?: WireOptions): Wire {
    return new Wire(this, role, options);
  }

  /** Where the bundle of one of the lab's `programs` lies. */
  programPath(name: string): string {
    return join(this.sandbox.folder, this.use(`${name}.mjs`));
  }

  private use(bundle: string): string {
    const loop = this.shared(importLoops).of(bundle);
    if (loop) {
      // Some checks catch a Failure, and go on.
      this.abort(loop);
      throw loop;
    }
    this.bundlesUsed.add(bundle);
    return bundle;
  }

  /** Waits until the harness has done all that it is going to do, and nothing is on its way. */
  async settle(): Promise<void> {
    const { channel } = this.sandbox;
    for (let quiet = false; !quiet; ) {
      const before = channel.received;
      const seen = await this.until(this.child.settle(), "your code to come to rest");
      await new Promise(setImmediate);
      // In a quiet round, the child had all packets before it waited, and sent only its answer.
      quiet = seen === channel.sent && channel.received === before + 1;
    }
  }

  /**
   * Marks real work on the grader's side (an import, a key), during which silence means nothing.
   * A check that was ended in the meantime goes no further, since nothing would tidy up after it.
   */
  async graderWork<T>(work: Promise<T>): Promise<T> {
    this.ownWork++;
    try {
      const value = await work;
      return this.isOver ? new Promise(() => {}) : value;
    } finally {
      this.ownWork--;
    }
  }

  /** True if only the student's code can move the conversation on. */
  get isStudentsTurn(): boolean {
    const { openCalls, serving } = this.sandbox.channel;
    const isWaiting = this.waits.size > 0 || openCalls > 0;
    return isWaiting && this.ownWork === 0 && serving === 0;
  }

  print(text: string): void {
    this.output += text.slice(0, MAX_OUTPUT - this.output.length);
    this.onOutput?.(text);
  }

  diagnostic(reported: unknown): void {
    const fields = fieldsOf(reported);
    const [message, stack] = [textOf(fields.message), textOf(fields.stack)];
    if (fields.kind === "caught") {
      this.caught = { kind: "caught", message, stack };
    } else if (fields.kind === "promise") {
      this.unawaited ??= { kind: "promise", message, stack };
    } else {
      const todo = message.replace("TODO ", "");
      if (this.relevantTodos?.includes(todo) === false) return;
      this.abort(new Failure(`${message} is not filled in yet.`, { todo, stack }));
    }
  }
}
