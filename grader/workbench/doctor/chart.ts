import { Conversation, type Violation } from "../../engine/converse/conversation.ts";
import { Random } from "../../engine/converse/random.ts";
import { type Entry, Transcript } from "../../engine/converse/transcript.ts";
import { MAX_MESSAGES } from "../../engine/converse/wire.ts";
import { type Era, type Json, parseJson, VERSIONS } from "../../engine/wire/json.ts";
import { type Finding, found } from "./diagnosis.ts";
import { RULES, type RuleId } from "./rules/all.ts";
import type { Level } from "./rules/rule.ts";

const SHOWN_ENTRIES = 6;
const MAX_VIOLATIONS = 500;
export const MAX_MEGABYTES = 64;

/** The conversation cannot go on, for a known reason. */
export class Halt extends Error {
  readonly rule: RuleId;

  constructor(rule: RuleId, message: string) {
    super(message);
    this.rule = rule;
  }
}

export interface Evidence {
  exchange?: Entry[];
  /** Messages that this finding explains better than a wire rule does. */
  explains?: Json[];
  /** Where the facts prove more or less than the rule's usual level. */
  level?: Level;
}

/** All that is recorded and found on one connection. */
export class Chart extends Conversation {
  override readonly transcript = new Transcript(2 * MAX_MESSAGES);
  era: Era;
  private readonly reported: Finding[] = [];
  private readonly explained = new Set<number | undefined>();
  private bytes = 0;
  private garbledFrom = Number.POSITIVE_INFINITY;

  constructor(era: Era) {
    super(new Random(0, "doctor"));
    this.era = era;
  }

  get position(): number {
    return this.transcript.entries.length;
  }

  /** The entries from a position on. Of many, the first and the last few. */
  since(start: number, end = this.position): Entry[] {
    const entries = this.transcript.entries.slice(Math.max(0, start), end);
    if (entries.length <= SHOWN_ENTRIES) return entries;
    return [
      ...entries.slice(0, 1),
      { from: "note", text: "…" },
      ...entries.slice(2 - SHOWN_ENTRIES),
    ];
  }

  /** The last thing that was sent, and all that followed. */
  get latest(): Entry[] {
    return this.since(this.transcript.entries.findLastIndex(({ from }) => from === "grader"));
  }

  entryOf(message: Json): Entry[] {
    const position = this.transcript.positionOf(message);
    return position === undefined ? [] : this.since(position, position + 1);
  }

  report(rule: RuleId, message: string, { exchange, explains = [], level }: Evidence = {}): void {
    for (const culprit of explains) this.explained.add(this.transcript.positionOf(culprit));
    this.reported.push(found(rule, message, { exchange, ...(level && { level }) }));
  }

  has(rule: RuleId): boolean {
    return this.reported.some((finding) => finding.rule === rule);
  }

  /** From this position on, lines are not messages, and `reason` says why once for all of them. */
  garbled(position: number, reason: Halt): void {
    this.garbledFrom = Math.min(this.garbledFrom, position);
    this.abort(reason);
  }

  /** Watches one stream of bytes. It says false once the server has sent too much to keep. */
  meter(): (chunk: Uint8Array) => boolean {
    let decoder: TextDecoder | undefined = new TextDecoder("utf-8", { fatal: true });
    return (chunk) => {
      try {
        decoder?.decode(chunk, { stream: true });
      } catch {
        decoder = undefined;
        const message = "The server sent bytes that are not UTF-8. Set the encoding of its output.";
        this.report("non-utf8-output", message, { exchange: this.latest });
      }
      this.bytes += chunk.length;
      if (this.bytes <= MAX_MEGABYTES * 2 ** 20) return true;
      this.garbled(
        this.position,
        new Halt("flood", `The server floods the wire: over ${MAX_MEGABYTES} MB.`),
      );
      return false;
    };
  }

  findings(): Finding[] {
    const applies = ({ rule, culprit = 0 }: Violation) =>
      culprit < this.garbledFrom &&
      !this.explained.has(culprit) &&
      // However a server turns down the modern era, it is not bound by that era's rules.
      (this.era === "modern" || !RULES[rule].url.includes(VERSIONS.modern));
    const violations = this.violations.filter(applies).slice(0, MAX_VIOLATIONS);
    return [
      ...this.reported,
      ...violations.map(({ rule, message, culprit }) =>
        found(rule, message, { exchange: this.leadingTo(culprit) }),
      ),
    ];
  }

  /** From the request that a message answers, or else from whatever was sent last before it. */
  private leadingTo(culprit?: number): Entry[] {
    if (culprit === undefined) return [];
    const before = this.transcript.entries.slice(0, culprit + 1);
    const id = parseJson(before.at(-1)?.text ?? "")?.id;
    const isSent = ({ from }: Entry) => from === "grader";
    const request = before.findLastIndex(
      (it) => isSent(it) && id != null && parseJson(it.text)?.id === id,
    );
    return this.since(request >= 0 ? request : before.findLastIndex(isSent), culprit + 1);
  }
}
