// What a lab supplies if its students write tests, which are graded by the bugs that they catch.

import type { Random } from "../../engine/converse/random.ts";
import type { Check } from "../../engine/course/lab.ts";

/** The harmless ways in which one server differs from the others. */
export type Style<Trait extends string = string> = Record<Trait, boolean>;

/** It is one point, for catching all of its variants. */
export interface Bug extends Pick<Check, "category" | "rule" | "nudge" | "outline"> {
  /** The label of the TODO whose tests should catch it. */
  todo: string;
  /** Finishes the sentence "Catches a server that ...". */
  symptom: string;
}

/** One way in which a bug is planted. */
export interface BugVariant<Trait extends string = string> {
  bug: string;
  /** Finishes the sentence "Your tests catch this bug, but not on a server that ...". */
  does?: string;
  /** The styles in which it is planted: those where it can show, and is hardest to find. */
  needs?: Partial<Style<Trait>>;
}

/** Two servers with the same setup give the same output for the same input. */
export interface ServerSetup<Trait extends string = string, Variant = BugVariant<Trait>> {
  style: Style<Trait>;
  /** Goes into its names and its wording. */
  word: string;
  variant?: Variant;
}

export interface HuntSetup<Trait extends string = string, Variant = BugVariant<Trait>> {
  /** By the id of its check. */
  bugs: Record<string, Bug>;
  variants: Variant[];
  /** At most ten. */
  traits: readonly Trait[];
  /** A possible catch is tried again on this many faulty servers, among at least twice as many correct ones. */
  retrials: number;
  /** The server runs in the grader, and answers lines with lines. */
  newServer(setup: ServerSetup<Trait, Variant>): { exchange(lines: string[]): string[] };
  /** For a lab whose harness has to know it. */
  revisionOf?(style: Style<Trait>): string;
}

// Each row says which of six servers have one trait. Any two rows show all four combinations, so
// a test that leans on one or two traits meets its counter-example whatever the seed.
const SPREADS = [
  "011100",
  "011010",
  "011001",
  "010110",
  "010101",
  "010011",
  "001110",
  "001101",
  "001011",
  "000111",
];

/** The styles of the six correct servers. */
export function drawStyles<Trait extends string>(
  random: Random,
  traits: readonly Trait[],
): Style<Trait>[] {
  const spreads = random.shuffle(SPREADS);
  const marks = traits.map(() => random.pick(["0", "1"]));
  const style = (server: number) =>
    Object.fromEntries(traits.map((trait, i) => [trait, spreads[i]?.[server] === marks[i]]));
  return random.shuffle([0, 1, 2, 3, 4, 5]).map(style) as Style<Trait>[];
}
