import { createHash } from "node:crypto";

const WORDS = (
  "amber birch cedar delta ember fjord gale harbor iris juniper kelp lumen maple nectar onyx " +
  "pebble quartz reef sable tundra umber violet willow xenon yarrow zephyr"
).split(" ");

/** Values that a seed and a label decide. Seeing some tells student code nothing about the next. */
export class Random {
  private readonly key: string;
  private drawn = 0;
  private readonly used = new Set<string>();

  constructor(seed: number, label: string) {
    this.key = `${seed}/${label}`;
  }

  /** From `min` to `max`, both included. */
  int(min: number, max: number): number {
    const digest = createHash("sha256")
      .update(`${this.key}/${this.drawn++}`)
      .digest();
    return min + (digest.readUIntBE(0, 6) % (max - min + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.int(0, items.length - 1)] as T;
  }

  shuffle<T>(items: readonly T[]): T[] {
    const rest = [...items];
    return items.flatMap(() => rest.splice(this.int(0, rest.length - 1), 1));
  }

  /** A name such as "maple_4821". None is drawn twice, and none contains another. */
  name(): string {
    const name = `${this.pick(WORDS)}_${this.int(1000, 9999)}`;
    if (this.used.has(name)) return this.name();
    this.used.add(name);
    return name;
  }

  /** A few words, never the same twice. */
  text(): string {
    return `${this.pick(WORDS)} ${this.pick(WORDS)} ${this.name().replace("_", " ")}`;
  }

  /** Cuts the bytes at random places, into at most `count` pieces. */
  chunks(data: string | Uint8Array, count: number): Buffer[] {
    const bytes = Buffer.from(data);
    const cuts = Array.from({ length: count - 1 }, () => this.int(0, bytes.length));
    const edges = [...new Set([0, ...cuts, bytes.length])].sort((a, b) => a - b);
    return edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
  }
}
