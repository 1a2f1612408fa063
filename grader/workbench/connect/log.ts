import { Conversation, type Violation } from "../../engine/converse/conversation.ts";
import { Random } from "../../engine/converse/random.ts";
import { type Entry, Transcript } from "../../engine/converse/transcript.ts";
import { MAX_MESSAGES } from "../../engine/converse/wire.ts";
import {
  type Era,
  type Json,
  MAX_JSON_DEPTH,
  nestsTooDeeply,
  parseJson,
  VERSIONS,
} from "../../engine/wire/json.ts";
import { WIRE_RULES } from "../../engine/wire/rules.ts";
import { errorRule, type Finding, type Rule, wireRule } from "../findings.ts";

const SHOWN_ENTRIES = 6;
const MAX_VIOLATIONS = 500;
const MAX_MEGABYTES = 64;

export const flood = errorRule("flood", "stdio", {
  says: "A server sends messages that a client can keep up with.",
  link: "2025-11-25/basic/index#messages",
});
export const nonUtf8 = errorRule("non-utf8-output", "stdio", {
  says: "Messages are encoded as UTF-8.",
  link: "2025-11-25/basic/transports",
});
const nestedTooDeeply = errorRule("nested-too-deeply", "json-rpc", {
  says: "A message nests no deeper than a client's parser allows.",
  link: "https://www.rfc-editor.org/rfc/rfc8259#section-9",
});

/** The conversation cannot go on, because this rule is broken. */
export class FatalBreach extends Error {
  readonly rule: Rule;

  constructor(rule: Rule, message: string) {
    super(message);
    this.rule = rule;
  }
}

/** Follows a connection as it goes. */
export interface Observer {
  /** The entry is whole, also where the transcript keeps only its start. */
  entry?(entry: Entry, findings: Finding[]): void;
  stderr?(line: string): void;
}

class ObservedTranscript extends Transcript {
  onAdd?: (entry: Entry, position?: number) => void;

  override add(entry: Entry, message?: unknown): number | undefined {
    const position = super.add(entry, message);
    this.onAdd?.(entry, position);
    return position;
  }
}

/** All that is recorded and found on one connection. */
export class Log extends Conversation {
  override readonly transcript = new ObservedTranscript(2 * MAX_MESSAGES);
  readonly observer: Observer;
  /** Requests that only wait for the server to catch up, and so are the cause of nothing. */
  readonly catchUpIds = new Set<unknown>();
  private readonly reported: Finding[] = [];
  private readonly explained = new Set<number | undefined>();
  private bytes = 0;
  private unreadableFrom = Number.POSITIVE_INFINITY;

  constructor(observer: Observer = {}) {
    super(new Random(0, "workbench"));
    this.observer = observer;
    if (!observer.entry) return;
    // A message is judged just after it is recorded.
    this.transcript.onAdd = (entry, position) =>
      queueMicrotask(() => {
        const own = this.violations.filter(({ culprit }) => culprit === position);
        const findings = own.map(({ rule, message }) => wireRule(rule)(message));
        observer.entry?.(entry, findings);
      });
  }

  get position(): number {
    return this.transcript.entries.length;
  }

  override read(raw: unknown, where?: Pick<Entry, "role" | "wire">) {
    if (typeof raw === "string" && nestsTooDeeply(raw)) {
      const message = `The server sent JSON that nests over ${MAX_JSON_DEPTH} levels deep, which mcplab does not read.`;
      this.stopReading(this.position, nestedTooDeeply, message);
    }
    return super.read(raw, where);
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
    return this.sinceCause(this.position);
  }

  entryOf(message: Json): Entry[] {
    const position = this.transcript.positionOf(message);
    return position === undefined ? [] : this.since(position, position + 1);
  }

  report({ explains = [], ...finding }: Finding): void {
    for (const culprit of explains) this.explained.add(this.transcript.positionOf(culprit));
    this.reported.push(finding);
  }

  /** From this position on, lines are not messages. One finding says why for all of them. */
  stopReading(position: number, rule: Rule, message: string): void {
    this.unreadableFrom = Math.min(this.unreadableFrom, position);
    this.abort(new FatalBreach(rule, message));
  }

  /** Watches one stream of bytes. It says false once the server has sent too much to keep. */
  byteFilter(): (chunk: Uint8Array) => boolean {
    let decoder: TextDecoder | undefined = new TextDecoder("utf-8", { fatal: true });
    return (chunk) => {
      try {
        decoder?.decode(chunk, { stream: true });
      } catch {
        decoder = undefined;
        const message = "The server sent bytes that are not UTF-8. Set the encoding of its output.";
        this.report(nonUtf8(message, { exchange: this.latest }));
      }
      this.bytes += chunk.length;
      if (this.bytes <= MAX_MEGABYTES * 2 ** 20) return true;
      const message = `The server floods the wire: over ${MAX_MEGABYTES} MB.`;
      this.stopReading(this.position, flood, message);
      return false;
    };
  }

  /** What was reported, and then what the wire rules found. */
  findings(era: Era): Finding[] {
    return [...this.reported, ...this.wireFindings(era)];
  }

  wireFindings(era: Era): Finding[] {
    const applies = ({ rule, culprit = 0 }: Violation) =>
      culprit < this.unreadableFrom &&
      !this.explained.has(culprit) &&
      // However a server turns down the modern era, it is not bound by that era's rules.
      (era === "modern" || !WIRE_RULES[rule].url.includes(VERSIONS.modern));
    const violations = this.violations.filter(applies).slice(0, MAX_VIOLATIONS);
    return violations.map(({ rule, message, culprit }) =>
      wireRule(rule)(message, { exchange: this.leadingTo(culprit) }),
    );
  }

  /** From the request that a message answers, or else from whatever was sent last before it. */
  private leadingTo(culprit?: number): Entry[] {
    if (culprit === undefined) return [];
    const before = this.transcript.entries.slice(0, culprit + 1);
    const id = parseJson(before.at(-1)?.text ?? "")?.id;
    const request = before.findLastIndex(
      (it) => isSent(it) && id != null && parseJson(it.text)?.id === id,
    );
    return request >= 0 ? this.since(request, culprit + 1) : this.sinceCause(culprit + 1);
  }

  private sinceCause(end: number): Entry[] {
    const matters = ({ text }: Entry) => !this.catchUpIds.has(parseJson(text)?.id);
    const cause = this.transcript.entries
      .slice(0, end)
      .findLastIndex((it) => isSent(it) && matters(it));
    return this.since(cause, end).filter(matters);
  }
}

function isSent({ from }: Entry): boolean {
  return from === "grader";
}
