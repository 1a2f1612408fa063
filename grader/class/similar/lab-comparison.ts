// Compares a class's work on one lab.

import { isLabFolder } from "../../engine/course/catalogue.ts";
import type { Code } from "../../engine/pick/code.ts";
import { hashOf } from "../../engine/pick/fingerprint.ts";
import { Fingerprinter, scriptsIn } from "../../engine/pick/likeness.ts";
import { referenceCode } from "../../engine/pick/sources.ts";
import { type CheckResult, isMistake } from "../../engine/score/result.ts";
import { EditReader, hashesOf } from "./edits.ts";
import { type Excerpt, longestStretch, sharedPlaces } from "./excerpts.ts";
import { candidateSearch, findMatches, type IsPair, MIN_SHARED, SAME_TEXT } from "./pairs.ts";

export const HELPERS = "helpers";

/** Higher than for pairs, because the briefs steer everyone towards the reference. */
const MIN_REFERENCE_SHARE = 0.7;
/** With this many fingerprints that are not the reference's, those alone show a near copy. */
const ENOUGH_OWN = 4 * MIN_SHARED;
/** How many of a student's edits are kept, to find who may share them. */
const SAMPLE = 16;
/** Of the one who has fewer edits. */
const MIN_EDIT_SHARE = 0.6;
/** Fewer runs, about three lines, have few forms once names are dropped. */
const MIN_RUNS = 20;

export interface LabSimilarity {
  /** The lab's folder, or "helpers" for files outside any. */
  folder: string;
  /** "identical" but for comments and layout. "near": nearly so, with the same edits or mistakes. */
  kind: "identical" | "near" | "similar";
  /** From 0 to 1. */
  share: number;
  /** How many fingerprints are shared. */
  size: number;
  /** How many checks they fail, if those are the same ones. */
  sameMistakes?: number;
}

type LabMatch = LabSimilarity & { a: number; b: number };

/** All that is kept of one student's work on the lab. */
interface Work {
  /** Places in `hashes`: the fingerprints that are not the reference's, then a sample of the edits. */
  start: number;
  sampleStart: number;
  end: number;
  /** How many fingerprints, with the reference's. */
  size: number;
  /** Absent for the reference's own text: two copies of that say nothing about each other. */
  text?: number;
  /** A hash of the checks that the code gets wrong, and their number. */
  mistakes: number;
  mistakeCount: number;
}

const NO_WORK: Work = { start: 0, sampleStart: 0, end: 0, size: 0, mistakes: 0, mistakeCount: 0 };

export class LabComparison {
  readonly folder: string;
  private readonly reference: Code;
  private readonly referenceText?: number;
  private readonly fingerprinter: Fingerprinter;
  private readonly reader: EditReader;
  private readonly works: Work[] = [];
  /** Everyone's in one array, since a small array of each student's would cost more than its content. */
  private hashes = new Uint32Array();
  private used = 0;

  constructor(folder: string, skeleton: Code) {
    this.folder = folder;
    this.reference = this.cut(referenceCode());
    this.fingerprinter = new Fingerprinter(this.cut(skeleton), this.reference);
    this.reader = new EditReader(this.fingerprinter, this.cut(skeleton), this.reference);
    this.referenceText = this.reader.textOf(this.reference);
  }

  /** Takes the next student, and returns their likeness to the reference. */
  add(whole: Code, checks: CheckResult[]): LabSimilarity | undefined {
    const { folder, fingerprinter, reader } = this;
    const code = this.cut(whole);
    const text = reader.textOf(code);
    if (text === undefined) {
      this.works.push(NO_WORK);
      return undefined;
    }
    const all = hashesOf(fingerprinter.fingerprintsOf(code));
    const own = [...all].filter((hash) => !fingerprinter.reference.has(hash));
    // All code that does not build fails the same checks.
    const wrong = checks.filter((check) => isMistake(check) && check.cause !== "build");
    const mistakes = Number.parseInt(hashOf(wrong.map(({ id }) => id)).slice(0, 7), 16);
    const sample =
      own.length < ENOUGH_OWN
        ? [...lowest(hashesOf(reader.read(code).edits)), ...(wrong.length > 0 ? [mistakes] : [])]
        : [];
    const isReference = text === this.referenceText;
    this.works.push({
      start: this.store(own),
      sampleStart: this.store(sample),
      end: this.used,
      size: all.size,
      text: isReference ? undefined : text,
      mistakes,
      mistakeCount: wrong.length,
    });

    if (isReference) return { folder, kind: "identical", share: 1, size: all.size };
    const size = all.size - own.length;
    const share = size / all.size;
    const isLike = size >= MIN_SHARED && share >= MIN_REFERENCE_SHARE;
    return isLike ? { folder, kind: "similar", share, size } : undefined;
  }

  hasWork(student: number): boolean {
    return this.workOf(student) !== NO_WORK;
  }

  isUnjudged(): boolean {
    const hashes = hashesOf(this.fingerprinter.fingerprintsOf(this.reference));
    return this.folder !== HELPERS && hashes.size < MIN_SHARED;
  }

  /** For each student at most one, with someone before them. */
  matches(isPair: IsPair, codeOf: (student: number) => Code): LabMatch[] {
    const { folder, works } = this;
    const owns = works.map(({ start, sampleStart }) => this.hashes.subarray(start, sampleStart));
    const similar = new Map(findMatches(owns, isPair).map((match) => [match.b, match]));
    const samples = works.map((work) => this.sampleOf(work));
    const search = candidateSearch(samples, isPair);
    const byText = new Map<number, number[]>();

    const matchOf = ({ text, size }: Work, b: number): LabMatch | undefined => {
      if (text === undefined) return undefined;
      const holders = byText.get(text) ?? [];
      const a = holders.findLast((holder) => isPair(holder, b));
      holders.push(b);
      byText.set(text, holders);
      if (a !== undefined) return { a, b, folder, kind: "identical", share: 1, size };
      const match = similar.get(b);
      if (match) return { ...match, folder, kind: "similar" };
      const { candidates, rare } = search(b);
      return candidates
        .filter((other) => this.mayBeNear(other, b, rare))
        .flatMap((other) => this.nearMatch(other, b, rare, codeOf) ?? [])
        .sort((x, y) => y.share - x.share)[0];
    };
    return works.flatMap((work, b) => {
      const match = matchOf(work, b);
      return match ? { ...match, sameMistakes: this.sameMistakes(match.a, b) } : [];
    });
  }

  /** Without `other`, against the reference. */
  evidence({ kind }: LabSimilarity, student: Code, other?: Code): Excerpt[] {
    const { fingerprinter, reader } = this;
    const [ours, theirs] = [this.cut(student), other ? this.cut(other) : this.reference];
    if (kind === "similar") {
      const side = (code: Code) => {
        const all = fingerprinter.fingerprintsOf(code);
        const prints = other ? all.filter(({ hash }) => !fingerprinter.reference.has(hash)) : all;
        return { code, prints };
      };
      return longestStretch(side(ours), side(theirs));
    }
    const [left, right] = [reader.read(ours), reader.read(theirs)];
    const isNearReference = left.edits.length < left.runs.length / 2;
    const edits = isNearReference
      ? sharedPlaces({ code: ours, prints: left.edits }, { code: theirs, prints: right.edits })
      : [];
    return edits.length > 0
      ? edits
      : longestStretch({ code: ours, prints: left.runs }, { code: theirs, prints: right.runs });
  }

  /** By what is in memory, so that few students' code is read again. */
  private mayBeNear(a: number, b: number, rare: Set<number>): boolean {
    const [first, second] = [this.workOf(a), this.workOf(b)];
    if (first.text === undefined) return false;
    const [ours, theirs] = [this.sampleOf(second), this.sampleOf(first)];
    const shared = ours.filter((hash) => theirs.includes(hash));
    // As with fingerprints, what much of the class has counts only where nearly all is the same.
    if (shared.length >= SAME_TEXT * Math.max(ours.length, theirs.length)) return true;
    const rareCount = shared.filter((hash) => rare.has(hash)).length;
    if (this.sameMistakes(a, b) && rare.has(second.mistakes)) return true;
    return rareCount >= (MIN_EDIT_SHARE / 2) * Math.min(ours.length, theirs.length);
  }

  private nearMatch(
    a: number,
    b: number,
    rare: Set<number>,
    codeOf: (student: number) => Code,
  ): LabMatch | undefined {
    const read = (student: number) => this.reader.read(this.cut(codeOf(student)));
    const [theirs, ours] = [read(a), read(b)];
    const runs = overlap(hashesOf(ours.runs), hashesOf(theirs.runs));
    const edits = overlap(hashesOf(ours.edits), hashesOf(theirs.edits));
    const share = runs.shared / Math.max(1, runs.most);
    const hasSameEdits = edits.shared > 0 && edits.shared >= MIN_EDIT_SHARE * edits.fewest;
    const hasSameMistakes = Boolean(this.sameMistakes(a, b));
    const isTelling =
      (hasSameEdits && (runs.shared >= MIN_RUNS || hasSameMistakes)) ||
      // A wrong variable in place of the right one leaves no edit, since names are dropped.
      (hasSameMistakes && edits.fewest === 0 && rare.has(this.workOf(b).mistakes));
    if (share < SAME_TEXT || !isTelling) return undefined;
    const size = Math.round(share * Math.min(this.workOf(a).size, this.workOf(b).size));
    return { a, b, folder: this.folder, kind: "near", share, size };
  }

  private sameMistakes(a: number, b: number): number | undefined {
    const [{ mistakes, mistakeCount }, other] = [this.workOf(a), this.workOf(b)];
    return mistakeCount > 0 && mistakes === other.mistakes ? mistakeCount : undefined;
  }

  /** Returns where they start. */
  private store(hashes: number[]): number {
    const start = this.used;
    this.used += hashes.length;
    if (this.used > this.hashes.length) {
      const larger = new Uint32Array(Math.ceil(1.1 * this.used));
      larger.set(this.hashes);
      this.hashes = larger;
    }
    this.hashes.set(hashes, start);
    return start;
  }

  private sampleOf({ sampleStart, end }: Work): Uint32Array {
    return this.hashes.subarray(sampleStart, end);
  }

  private workOf(student: number): Work {
    return this.works[student] ?? NO_WORK;
  }

  private cut(code: Code): Code {
    return scriptsIn(code, (it) =>
      this.folder === HELPERS ? !isLabFolder(it) : it === this.folder,
    );
  }
}

/** Two sets that are much alike have much the same lowest hashes. */
function lowest(hashes: Set<number>): number[] {
  return [...hashes].sort((a, b) => a - b).slice(0, SAMPLE);
}

function overlap(a: Set<number>, b: Set<number>) {
  const shared = [...a].filter((hash) => b.has(hash)).length;
  return { shared, fewest: Math.min(a.size, b.size), most: Math.max(a.size, b.size) };
}
