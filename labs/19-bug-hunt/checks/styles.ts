// The harmless ways in which servers differ.

import type { Random } from "../../../grader/author.ts";

const TRAITS = [
  /** Lists its tools a few at a time. */
  "pages",
  /** Declares tools.listChanged, and so announces changes. */
  "announces",
  /** Reports progress when asked to. */
  "reports",
  /** Sends log messages, and pings the client. */
  "chats",
  /** Answers requests that arrive together last to first, and announces a change after that. */
  "reverses",
  /** Refuses requests before initialize. Its pages are smaller. */
  "insists",
  /** Answers a line that is not JSON, where others skip it. */
  "complains",
  /** Refuses bad arguments with -32602, where others use isError. It does not repeat a quotient as text. */
  "rejects",
  /** Adds optional fields, blocks and messages. */
  "elaborates",
  /** Writes its keys in another order, with spaces. It has one more tool, with the longest legal name. */
  "spaces",
] as const;

export type Style = Record<(typeof TRAITS)[number], boolean>;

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

export function drawStyles(random: Random): Style[] {
  const spreads = random.shuffle(SPREADS);
  const marks = TRAITS.map(() => random.pick(["0", "1"]));
  const style = (server: number) =>
    Object.fromEntries(TRAITS.map((trait, i) => [trait, spreads[i]?.[server] === marks[i]]));
  return random.shuffle([0, 1, 2, 3, 4, 5]).map(style) as Style[];
}
