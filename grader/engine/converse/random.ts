import { hash } from "node:crypto";

const WORDS = (
  "amber birch cedar delta ember fjord gale harbor iris juniper kelp lumen maple nectar onyx " +
  "pebble quartz reef sable tundra umber violet willow xenon yarrow zephyr"
).split(" ");

/** Values that a seed and a label decide. Seeing some tells student code nothing about the next. */
export class Random {
  readonly isAwkward: boolean;
  private readonly key: string;
  private drawn = 0;
  private readonly used = new Set<string>();

  /** With `isAwkward`, names and texts are spelled in ways that careless code changes. */
  constructor(seed: number, label: string, isAwkward = false) {
    this.key = `${seed}/${label}`;
    this.isAwkward = isAwkward;
  }

  /** From `min` to `max`, both included. */
  int(min: number, max: number): number {
    const digest = hash("sha256", `${this.key}/${this.drawn++}`);
    return min + (Number.parseInt(digest.slice(0, 12), 16) % (max - min + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.int(0, items.length - 1)] as T;
  }

  shuffle<T>(items: readonly T[]): T[] {
    const rest = [...items];
    return items.flatMap(() => rest.splice(this.int(0, rest.length - 1), 1));
  }

  /** A name such as "maple_4821", or "Maple-X_4821". None is drawn twice, and none contains another. */
  name(): string {
    const name = this.plainName();
    return this.isAwkward ? name.charAt(0).toUpperCase() + name.slice(1).replace("_", "-X_") : name;
  }

  /** A few words, never the same twice. Awkward ones have spaces at the ends, and signs that mean something. */
  text(): string {
    const text = this.plainText();
    return this.isAwkward ? ` ${text.replace(" ", () => ', "É😀" $& %41+ ')} ` : text;
  }

  /** Never awkward: for a host's name, say. */
  plainName(): string {
    const name = `${this.pick(WORDS)}_${this.int(1000, 9999)}`;
    if (this.used.has(name)) return this.plainName();
    this.used.add(name);
    return name;
  }

  /** Never awkward: for a header, or text that right code may trim. */
  plainText(): string {
    return `${this.pick(WORDS)} ${this.pick(WORDS)} ${this.plainName().replace("_", " ")}`;
  }

  /** Cuts the bytes at random places, into at most `count` pieces. */
  chunks(data: string | Uint8Array, count: number): Buffer[] {
    const bytes = Buffer.from(data);
    const cuts = Array.from({ length: count - 1 }, () => this.int(0, bytes.length));
    const edges = [...new Set([0, ...cuts, bytes.length])].sort((a, b) => a - b);
    return edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
  }
}
