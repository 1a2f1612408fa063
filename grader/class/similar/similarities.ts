// Code that is alike, between students or to the reference. It never touches a grade.

import { isLabFolder } from "../../engine/course/catalogue.ts";
import type { Code } from "../../engine/pick/code.ts";
import { hashOf } from "../../engine/pick/fingerprint.ts";
import { type Fingerprint, Fingerprinter, scriptsIn } from "../../engine/pick/likeness.ts";
import { referenceCode, skeletonCode } from "../../engine/pick/sources.ts";
import type { GradedClass, Student } from "../result.ts";
import { findMatches, MIN_SHARED } from "./pairs.ts";

/** Higher than for pairs, because the briefs steer everyone towards the reference. */
const MIN_REFERENCE_SHARE = 0.7;
const EXCERPT_LINES = 16;
const HELPERS = "helpers";

type Person = Pick<Student, "id" | "name" | "group">;

export interface LabSimilarity {
  /** The lab's folder, or "helpers" for files outside any. */
  folder: string;
  /** From 0 to 1. */
  share: number;
  /** How many fingerprints are shared. */
  size: number;
}

export interface Similarity {
  student: Person;
  /** Absent: the likeness is to the reference. */
  other?: Person;
  /** The largest first. */
  labs: LabSimilarity[];
}

export interface Excerpt {
  file: string;
  firstLine: number;
  lines: string[];
}

export interface Similarities {
  /** Those that share most come first. */
  pairs: Similarity[];
  reference: Similarity[];
  /** Labs whose reference is absent, or too short to tell a copy by. */
  unjudged: string[];
  /** The longest stretch that a similarity's two sides share, from each of them. */
  evidence(similarity: Similarity): Excerpt[];
}

/** Takes the students one at a time, and keeps only their hashes. */
export class SimilarityFinder {
  private readonly graded: Pick<GradedClass, "editedCode">;
  private readonly parts: Part[];
  private readonly people: Person[] = [];
  private readonly reference: Similarity[] = [];
  private readonly groupWork = new Set<string>();

  constructor(graded: Pick<GradedClass, "editedCode">, folders: string[]) {
    const skeleton = skeletonCode();
    this.graded = graded;
    this.parts = [...folders, HELPERS].map((folder) => {
      const isWanted = (it: string) => (folder === HELPERS ? !isLabFolder(it) : it === folder);
      const cut = (code: Code) => scriptsIn(code, isWanted);
      const fingerprinter = new Fingerprinter(cut(skeleton), cut(referenceCode()));
      return { folder, cut, fingerprinter, hashes: [] };
    });
  }

  add({ id, name, group }: Person): void {
    const student = group ? { id, name: `${name} (${group})`, group } : { id, name };
    const code = this.graded.editedCode(student);
    // A group's work is compared once.
    const work = group && hashOf([group, [...code]]);
    if (work && this.groupWork.has(work)) return;
    if (work) this.groupWork.add(work);
    const labs = this.parts.flatMap(({ folder, cut, fingerprinter, hashes }) => {
      const all = new Set(fingerprinter.fingerprintsOf(cut(code)).map(({ hash }) => hash));
      // Two copies of the reference say nothing about each other.
      const own = [...all].filter((hash) => !fingerprinter.reference.has(hash));
      hashes.push(Uint32Array.from(own));
      const size = all.size - own.length;
      const share = size / all.size;
      return size >= MIN_SHARED && share >= MIN_REFERENCE_SHARE ? [{ folder, share, size }] : [];
    });
    this.people.push(student);
    if (labs.length > 0) this.reference.push({ student, labs });
  }

  finish(): Similarities {
    const pairs = new Map<string, Similarity>();
    for (const { folder, hashes } of this.parts) {
      for (const { a, b, size, share } of findMatches(hashes)) {
        const [student, other] = [this.people[a], this.people[b]] as [Person, Person];
        if (student.group && student.group === other.group) continue;
        const similarity = pairs.get(`${a} ${b}`) ?? { student, other, labs: [] };
        similarity.labs.push({ folder, share, size });
        pairs.set(`${a} ${b}`, similarity);
      }
    }
    return {
      pairs: ranked([...pairs.values()]),
      reference: ranked(this.reference),
      unjudged: this.parts.filter(isUnjudged).map(({ folder }) => folder),
      evidence: (similarity) => this.evidence(similarity),
    };
  }

  private evidence({ student, other, labs }: Similarity): Excerpt[] {
    const { cut, fingerprinter } = this.parts.find(
      ({ folder }) => folder === labs[0]?.folder,
    ) as Part;
    const ours = cut(this.graded.editedCode(student));
    const theirs = cut(other ? this.graded.editedCode(other) : referenceCode());
    const [left, right] = [ours, theirs].map((code) =>
      fingerprinter
        .fingerprintsOf(code)
        .filter(({ hash }) => !other || !fingerprinter.reference.has(hash)),
    );
    const [here, there] = longestSharedRun(left ?? [], right ?? []);
    return [...excerpt(ours, here), ...excerpt(theirs, there)];
  }
}

interface Part {
  folder: string;
  cut(code: Code): Code;
  fingerprinter: Fingerprinter;
  /** For each student, those that are not the reference's. */
  hashes: Uint32Array[];
}

function isUnjudged({ folder, cut, fingerprinter }: Part): boolean {
  const hashes = new Set(
    fingerprinter.fingerprintsOf(cut(referenceCode())).map(({ hash }) => hash),
  );
  return folder !== HELPERS && hashes.size < MIN_SHARED;
}

function ranked(similarities: Similarity[]): Similarity[] {
  const sizeOf = ({ labs }: Similarity) => labs.reduce((sum, { size }) => sum + size, 0);
  for (const { labs } of similarities) labs.sort((a, b) => b.size - a.size);
  return similarities.sort((a, b) => sizeOf(b) - sizeOf(a));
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

/** Students who are linked by a chain of pairs, where there are more than two. Largest first. */
export function groupsOf(pairs: Similarity[]): Person[][] {
  const links = new Map<Person, Person[]>();
  const link = (from: Person, to: Person) => {
    const known = links.get(from) ?? [];
    known.push(to);
    links.set(from, known);
  };
  for (const { student, other = student } of pairs) {
    link(student, other);
    link(other, student);
  }
  const groups: Person[][] = [];
  for (const start of links.keys()) {
    const group = new Set([start]);
    for (const member of group) {
      for (const next of links.get(member) ?? []) group.add(next);
      links.delete(member);
    }
    if (group.size > 2) groups.push([...group]);
  }
  return groups.sort((a, b) => b.length - a.length);
}
