// The lines that show a reader why two texts count as alike.

import type { Code } from "../../engine/pick/code.ts";
import type { Fingerprint } from "../../engine/pick/likeness.ts";

const EXCERPT_LINES = 16;
const MOST_PLACES = 4;

export interface Excerpt {
  file: string;
  firstLine: number;
  lines: string[];
}

/** One text, and those of its fingerprints that count, in order. */
export interface Side {
  code: Code;
  prints: Fingerprint[];
}

/** The longest stretch that both have: first the left one's, then the right one's. */
export function longestStretch(left: Side, right: Side): Excerpt[] {
  const [here, there] = longestSharedRun(left.prints, right.prints);
  return [...excerpt(left.code, here), ...excerpt(right.code, there)];
}

/** The first few places that both have, left and right in turn. */
export function sharedPlaces(left: Side, right: Side): Excerpt[] {
  const theirs = new Map(right.prints.toReversed().map((print) => [print.hash, print]));
  const places: [here: Fingerprint[], there: Fingerprint[]][] = [];
  const follows = (print: Fingerprint, last?: Fingerprint) =>
    print.file === last?.file &&
    print.firstLine >= last.firstLine &&
    print.firstLine <= last.lastLine;
  for (const print of left.prints) {
    const other = theirs.get(print.hash);
    if (!other) continue;
    const [here = [], there = []] = places.at(-1) ?? [];
    if (!follows(print, here.at(-1))) places.push([[print], [other]]);
    else if (follows(other, there.at(-1))) {
      here.push(print);
      there.push(other);
    }
  }
  return places
    .slice(0, MOST_PLACES)
    .flatMap(([here, there]) => [...excerpt(left.code, here), ...excerpt(right.code, there)]);
}

/** Greedy: each run is followed from the first place on the right that has its first hash. */
function longestSharedRun(
  left: Fingerprint[],
  right: Fingerprint[],
): [Fingerprint[], Fingerprint[]] {
  const places = new Map(right.map(({ hash }, at) => [hash, at] as const).reverse());
  let best = { here: 0, there: 0, length: 0 };
  for (let here = 0; here < left.length; ) {
    const there = places.get(left[here]?.hash ?? -1) ?? right.length;
    const goesOn = (by: number) => {
      const [a, b] = [left[here + by], right[there + by]];
      return a && a.hash === b?.hash && a.file === left[here]?.file;
    };
    let length = 0;
    while (goesOn(length)) length++;
    if (length > best.length) best = { here, there, length };
    here += Math.max(1, length);
  }
  const { here, there, length } = best;
  return [left.slice(here, here + length), right.slice(there, there + length)];
}

function excerpt(code: Code, run: Fingerprint[]): Excerpt[] {
  const [first] = run;
  if (!first) return [];
  const { file, firstLine } = first;
  const { lastLine } = run.findLast((print) => print.file === file) ?? first;
  const lines = code.get(file)?.text.split(/\r?\n/) ?? [];
  const shown = lines.slice(firstLine - 1, lastLine).slice(0, EXCERPT_LINES);
  return [{ file, firstLine, lines: shown }];
}
