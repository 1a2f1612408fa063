import { randomUUID } from "node:crypto";

export const LIFETIME_MINUTES = 30;
const LIFETIME_MS = LIFETIME_MINUTES * 60_000;

/** Values that the server keeps between calls. A client knows each one only by its handle. */
export class Handles<Value> {
  private readonly entries = new Map<string, { owner: string; value: Value; expiresAt: number }>();
  private readonly now: () => number;

  constructor(now: () => number) {
    this.now = now;
  }

  create(owner: string, value: Value): string {
    // TODO 2: Keep the value for this owner, and return a handle that nobody can guess.
    // Not graded: forget what has expired, so that the map does not grow for ever.
    throw new Error("TODO 2");
  }

  get(user: string, handle: string): Value | undefined {
    // TODO 2: Return the value, unless the handle is unknown, expired or another user's.
    // Handles end up in chats and logs, so to know one is no proof of owning it.
    throw new Error("TODO 2");
  }

  /** Starts the lifetime again. Like `delete`, it is for a handle that `get` has accepted. */
  renew(handle: string): void {
    const entry = this.entries.get(handle);
    if (entry) entry.expiresAt = this.now() + LIFETIME_MS;
  }

  delete(handle: string): void {
    this.entries.delete(handle);
  }
}
