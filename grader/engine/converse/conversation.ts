import { handled, RemoteError } from "../run/channel.ts";
import { type Json, MAX_JSON_DEPTH, nestsTooDeeply, parseJson, show } from "../wire/json.ts";
import type { Finding } from "../wire/rules.ts";
import { Failure, readable, Skip } from "./failure.ts";
import { type Matched, mismatch } from "./match.ts";
import type { Random } from "./random.ts";
import { type Entry, Transcript } from "./transcript.ts";

export interface Violation extends Finding {
  /** Position in the transcript. */
  culprit?: number;
}

/** Records one conversation and passes judgement on it. It knows nothing of where the code runs. */
export class Conversation {
  readonly random: Random;
  readonly transcript = new Transcript();
  readonly violations: Violation[] = [];
  readonly warnings: string[] = [];
  /** Rejects when the conversation cannot go on, whatever it is waiting for. */
  readonly aborted: Promise<never>;
  abort: (reason: unknown) => void = () => {};
  /** The check has ended, although its function may not have returned. */
  isOver = false;
  /** Each may know why what is awaited does not come, and then gives that as a message. */
  readonly stallCauses: (() => string | undefined)[] = [];
  protected readonly waits = new Set<{ what: string }>();
  private readonly lastLooks: (() => void)[] = [];
  private readonly cleanUps: (() => unknown)[] = [];

  constructor(random: Random) {
    this.random = random;
    this.aborted = handled(
      new Promise<never>((_resolve, reject) => {
        this.abort = reject;
      }),
    );
  }

  /** `culprit` is the message at fault, or its params, result or error. */
  fail(message: string, culprit?: unknown): never {
    throw new Failure(message, { culprit: this.transcript.positionOf(culprit) });
  }

  assert(condition: unknown, message: string, culprit?: unknown): void {
    if (!condition) this.fail(message, culprit);
  }

  /** Fails unless the value fits, and returns it typed. `what` names it: "The result of ping". */
  match<P>(value: unknown, pattern: P, what: string): Matched<P> {
    const difference = mismatch(value, pattern);
    const advice = value === undefined && what.startsWith("What ") ? " Is a `return` missing?" : "";
    if (difference) this.fail(`${what} is wrong: ${difference}.${advice}`, value);
    return value as Matched<P>;
  }

  /** For a SHOULD. It costs nothing. */
  warn(message: string): void {
    this.warnings.push(message);
  }

  skip(reason: string): never {
    throw new Skip(reason);
  }

  /** Records text that the student's code sent, and returns its value if it is JSON. */
  read(raw: unknown, where: Pick<Entry, "role" | "wire"> = {}): { value: Json; position?: number } {
    const text = typeof raw === "string" ? raw : show(raw);
    const value = parseJson(text);
    const position = this.transcript.add({ from: "student", text, ...where }, value);
    if (value === undefined && nestsTooDeeply(text)) {
      const limit = `Your code sent JSON that nests over ${MAX_JSON_DEPTH} levels deep, which is the limit.`;
      this.abort(new Failure(limit, { culprit: position }));
    }
    return { value, position };
  }

  /** Records something that happens beside the wire, such as a call into the student's code. */
  note(text: string): void {
    this.transcript.add({ from: "note", text });
  }

  /** Says what is awaited ("an answer to ping"), for the message in case it never comes. */
  until<T>(promise: Promise<T>, what: string): Promise<T> {
    const wait = { what };
    this.waits.add(wait);
    return handled(promise.finally(() => this.waits.delete(wait)));
  }

  get waitingFor(): string | undefined {
    return [...this.waits].at(-1)?.what;
  }

  /** The exception that a call into the student's code must end in. `what` names the call. */
  async rejection(call: Promise<unknown>, what: string): Promise<RemoteError> {
    let value: unknown;
    try {
      value = await this.until(call, `${inSentence(what)} to fail`);
    } catch (error) {
      if (error instanceof RemoteError) return error;
      throw error;
    }
    return this.fail(`${what} should fail, but it gave ${show(value)}.`);
  }

  /** Makes the exception of a peer, such as an official client, the student's failure. */
  blame<T>(work: Promise<T>, what: string): Promise<T> {
    const blamed = work.catch((error: Error) => {
      if (error instanceof Failure || error instanceof RemoteError) throw error;
      return this.fail(`${what} failed: ${readable(error.message)}`);
    });
    return this.until(blamed, inSentence(what));
  }

  /** Judges once more when the check is over and the code has gone quiet. */
  atEnd(lastLook: () => void): void {
    this.lastLooks.push(lastLook);
  }

  /** Runs when the check is over, however it ended. */
  cleanUp(action: () => unknown): void {
    this.cleanUps.push(action);
  }

  takeLastLook(): void {
    for (const lastLook of this.lastLooks) lastLook();
  }

  release(): void {
    for (const action of this.cleanUps.splice(0).reverse()) handled((async () => action())());
    this.isOver = true;
  }
}

function inSentence(what: string): string {
  return what.replace(/^(The|An?|This) /, (word) => word.toLowerCase());
}
