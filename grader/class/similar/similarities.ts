// Code that is alike, between students or to the reference. It never touches a grade.

import { hashOf } from "../../engine/pick/fingerprint.ts";
import { skeletonCode } from "../../engine/pick/sources.ts";
import type { LabResult } from "../../engine/score/result.ts";
import type { GradedClass, Student } from "../result.ts";
import type { EarlierClass } from "./earlier.ts";
import type { Excerpt } from "./excerpts.ts";
import { HELPERS, LabComparison, type LabSimilarity } from "./lab-comparison.ts";

export interface Person extends Pick<Student, "id" | "name"> {
  group?: string;
  /** The folder of an earlier class, for someone who is not in this one. */
  from?: string;
}

export interface Similarity {
  /** Of a pair with someone from an earlier class, that one. */
  student: Person;
  /** Absent: the likeness is to the reference. */
  other?: Person;
  /** The largest first. */
  labs: LabSimilarity[];
}

export interface Similarities {
  /** Those that share most come first. */
  pairs: Similarity[];
  reference: Similarity[];
  /** Labs whose reference is absent, or too short to tell a changed copy by. */
  unjudged: string[];
  /** For each earlier class, how many of its submissions have work on these labs. */
  earlier: { folder: string; submissions: number }[];
  /** What a similarity's two sides share, from each of them in turn. */
  evidence(similarity: Similarity): Excerpt[];
}

type Source = Pick<GradedClass, "editedCode">;
type Entrant = Person & { labs?: LabResult[] };

/** Takes the students one at a time, and keeps only their hashes. */
export class SimilarityFinder {
  private readonly graded: Source;
  private readonly earlierClasses: EarlierClass[];
  private readonly comparisons: LabComparison[];
  /** Those of earlier classes come first. */
  private readonly people: Person[] = [];
  private readonly reference: Similarity[] = [];
  private readonly earlier: Similarities["earlier"];
  private readonly groupWork = new Set<string>();

  constructor(graded: Source, folders: string[], earlierClasses: EarlierClass[] = []) {
    const skeleton = skeletonCode();
    this.graded = graded;
    this.earlierClasses = earlierClasses;
    this.comparisons = [...folders, HELPERS].map((folder) => new LabComparison(folder, skeleton));
    this.earlier = earlierClasses.map(({ folder, students }) => {
      let submissions = 0;
      for (const student of students()) if (this.add({ ...student, from: folder })) submissions++;
      return { folder, submissions };
    });
  }

  /** False if there was nothing to compare. */
  add({ id, name, group, from, labs: results }: Entrant): boolean {
    const student = { id, name: group ? `${name} (${group})` : name, group, from };
    const code = this.codeOf(student);
    // A group's work is compared once.
    const work = group && hashOf([from, group, [...code]]);
    if (work && this.groupWork.has(work)) return false;
    if (work) this.groupWork.add(work);
    const labs = this.comparisons.flatMap((comparison) => {
      const result = results?.find(({ folder }) => folder === comparison.folder);
      return comparison.add(code, result?.checks ?? []) ?? [];
    });
    const at = this.people.push(student) - 1;
    if (labs.length > 0 && !from) this.reference.push({ student, labs });
    return this.comparisons.some((it) => it.folder !== HELPERS && it.hasWork(at));
  }

  finish(): Similarities {
    const person = (at: number) => this.people[at] as Person;
    const isPair = (a: number, b: number) => {
      const [first, second] = [person(a), person(b)];
      const areTeamMates = first.group && first.group === second.group && !first.from;
      return !second.from && !areTeamMates;
    };
    const pairs = new Map<string, Similarity>();
    for (const comparison of this.comparisons) {
      for (const { a, b, ...lab } of comparison.matches(isPair, (at) => this.codeOf(person(at)))) {
        const pair = pairs.get(`${a} ${b}`) ?? { student: person(a), other: person(b), labs: [] };
        pair.labs.push(lab);
        pairs.set(`${a} ${b}`, pair);
      }
    }
    return {
      pairs: ranked([...pairs.values()]),
      reference: ranked(this.reference),
      unjudged: this.comparisons.filter((it) => it.isUnjudged()).map(({ folder }) => folder),
      earlier: this.earlier,
      evidence: ({ student, other, labs: [lab] }) => {
        const comparison = this.comparisons.find(({ folder }) => folder === lab?.folder);
        if (!lab || !comparison) return [];
        return comparison.evidence(lab, this.codeOf(student), other && this.codeOf(other));
      },
    };
  }

  private codeOf(person: Person) {
    const source = this.earlierClasses.find(({ folder }) => folder === person.from) ?? this.graded;
    return source.editedCode(person);
  }
}

function ranked(similarities: Similarity[]): Similarity[] {
  const sizeOf = ({ labs }: Similarity) => labs.reduce((sum, { size }) => sum + size, 0);
  for (const { labs } of similarities) labs.sort((a, b) => b.size - a.size);
  return similarities.sort((a, b) => sizeOf(b) - sizeOf(a));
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
