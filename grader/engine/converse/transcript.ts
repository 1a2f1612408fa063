import { clip, isObject } from "../wire/json.ts";
import type { Role } from "../wire/judge.ts";

export interface Entry {
  /** Who sent the message. A note tells what happened beside the wire. */
  from: "student" | "grader" | "note";
  text: string;
  /** The part that the sender plays. */
  role?: Role;
  /** Tells connections apart, where a check has several. */
  wire?: string;
  /** Set-up that went well, which a short report can leave out. */
  routine?: boolean;
}

const MAX_ENTRIES = 400;
const MAX_TEXT = 4000;

/** The record of one check. */
export class Transcript {
  readonly entries: Entry[] = [];
  private readonly positions = new WeakMap<object, number>();
  private readonly maxEntries: number;

  constructor(maxEntries = MAX_ENTRIES) {
    this.maxEntries = maxEntries;
  }

  /** Returns the entry's position. `message` is its parsed value, for `positionOf`. */
  add(entry: Entry, message?: unknown): number | undefined {
    if (this.entries.length === this.maxEntries) return undefined;
    const position = this.entries.push({ ...entry, text: clip(entry.text, MAX_TEXT) }) - 1;
    const parts = isObject(message) ? [message, ...Object.values(message)] : [];
    for (const part of parts) if (isObject(part)) this.positions.set(part, position);
    return position;
  }

  /** Where a message was recorded, given the message or its params, result or error. */
  positionOf(part: unknown): number | undefined {
    return isObject(part) ? this.positions.get(part) : undefined;
  }

  /** Forgets the entries from this position on. */
  cutAt(position: number): void {
    this.entries.length = Math.min(this.entries.length, position);
  }

  /** Marks what `setUp` records as routine, if it succeeds. */
  async routine<T>(setUp: () => Promise<T>): Promise<T> {
    const start = this.entries.length;
    const value = await setUp();
    for (const entry of this.entries.slice(start)) entry.routine = true;
    return value;
  }
}
