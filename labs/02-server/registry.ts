// Given: a collection of tools, resources or prompts that reports when it changes.

export interface Entry<Definition, Handler> {
  /** What the client sees in a list. */
  definition: Definition;
  /** What runs when the client uses it. */
  handler: Handler;
}

export class Registry<Definition, Handler> {
  private readonly entries = new Map<string, Entry<Definition, Handler>>();
  private readonly keyOf: (definition: Definition) => string;
  private readonly changed: () => void;

  constructor(keyOf: (definition: Definition) => string, changed: () => void) {
    this.keyOf = keyOf;
    this.changed = changed;
  }

  /** Adds an entry, or replaces the one with the same name or URI. */
  add(definition: Definition, handler: Handler): void {
    this.entries.set(this.keyOf(definition), { definition, handler });
    this.changed();
  }

  remove(key: string): void {
    if (this.entries.delete(key)) this.changed();
  }

  get(key: string): Entry<Definition, Handler> | undefined {
    return this.entries.get(key);
  }

  all(): Entry<Definition, Handler>[] {
    return [...this.entries.values()];
  }
}
