// Finds alike pairs without trying every pair, so the work grows in step with the class.

/** Fewer shared fingerprints than this, about a dozen lines, are too easily chance. */
export const MIN_SHARED = 25;
const MIN_SHARE = 0.6;
/** A fingerprint is an idiom once it is in more than a fifth of the class, and more than 8. */
const IDIOM = { share: 0.2, students: 8 };
/** Above this share of the longer one, idioms count too: a text may have gone round the class. */
export const SAME_TEXT = 0.85;
/** For each fingerprint, how many of its earlier holders get a vote. */
const NEIGHBOURS = 8;
/** For each student, how many of those with most votes are compared in full. */
const CANDIDATES = 3;

export interface Match {
  /** Positions in the list that was given. */
  a: number;
  b: number;
  /** How many hashes both have. */
  size: number;
  /** Their share of the smaller one's hashes, from 0 to 1. */
  share: number;
}

/** Whether a match between these two would mean anything. `a` comes before `b`. */
export type IsPair = (a: number, b: number) => boolean;

/**
 * Takes each student's distinct hashes, and gives each at most one match among those before them.
 * So many copies of one text come out as a chain.
 */
export function findMatches(students: Uint32Array[], isPair: IsPair = () => true): Match[] {
  const search = candidateSearch(students, isPair);
  return students.flatMap((ours, b) => {
    const { candidates, rare } = search(b);
    const matches = candidates.flatMap((a) => {
      const theirs = new Set(students[a]);
      const shared = ours.filter((hash) => theirs.has(hash));
      const isSame = shared.length >= SAME_TEXT * Math.max(theirs.size, ours.length);
      const size = isSame ? shared.length : shared.filter((hash) => rare.has(hash)).length;
      const share = size / Math.min(theirs.size, ours.length);
      return size >= MIN_SHARED && share >= MIN_SHARE ? [{ a, b, size, share }] : [];
    });
    return matches.sort((x, y) => y.share - x.share).slice(0, 1);
  });
}

/** For a student: the few before them who share most hashes, and those of their hashes that are no idiom. */
export function candidateSearch(students: Uint32Array[], isPair: IsPair) {
  const holders = new Holders(students);
  const active = students.filter(({ length }) => length > 0).length;
  const idiom = Math.max(IDIOM.students, IDIOM.share * active);

  return (b: number): { candidates: number[]; rare: Set<number> } => {
    const rare = new Set<number>();
    // Counted apart, or the votes of idioms would outnumber those of rare hashes.
    const votes = { rare: new Map<number, number>(), idiom: new Map<number, number>() };
    for (const hash of students[b] ?? []) {
      const { count, before } = holders.of(hash, b);
      if (count <= idiom) rare.add(hash);
      const counts = rare.has(hash) ? votes.rare : votes.idiom;
      for (const a of before) if (isPair(a, b)) counts.set(a, (counts.get(a) ?? 0) + 1);
    }
    return {
      candidates: [...new Set([...mostVoted(votes.rare), ...mostVoted(votes.idiom)])],
      rare,
    };
  };
}

function mostVoted(votes: Map<number, number>): number[] {
  const ranked = [...votes].sort(([, x], [, y]) => y - x);
  return ranked.slice(0, CANDIDATES).map(([student]) => student);
}

/** Who has which hash: one sorted array of hash and student, at 8 bytes an entry. */
class Holders {
  private readonly entries: Float64Array;
  private readonly size: number;

  constructor(students: Uint32Array[]) {
    this.size = students.length;
    this.entries = new Float64Array(students.reduce((sum, { length }) => sum + length, 0));
    let at = 0;
    for (const [student, hashes] of students.entries()) {
      for (const hash of hashes) this.entries[at++] = hash * this.size + student;
    }
    this.entries.sort();
  }

  /** How many have the hash, and the last few of them before this student. */
  of(hash: number, student: number): { count: number; before: Float64Array } {
    const base = hash * this.size;
    const [start, own] = [this.countBelow(base), this.countBelow(base + student)];
    const nearest = this.entries.subarray(Math.max(start, own - NEIGHBOURS), own);
    const count = this.countBelow(base + this.size) - start;
    return { count, before: nearest.map((entry) => entry - base) };
  }

  private countBelow(value: number): number {
    let [low, high] = [0, this.entries.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.entries[middle] ?? 0) < value) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
