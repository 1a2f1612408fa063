// Whose grade has changed since the last run into this folder, and why.

import { UsageError } from "../../engine/course/errors.ts";
import { hashOf } from "../../engine/pick/fingerprint.ts";
import { fraction } from "../../engine/report/text.ts";
import { csvText } from "../csv.ts";
import type { Records } from "../records.ts";
import { type ClassRun, type GradedClass, hasGrade, type StudentResult } from "../result.ts";
import { gradeOutOf, pointsPossible, stepText } from "./rows.ts";

export interface Change {
  /** ISO 8601, in UTC. */
  date: string;
  id: string;
  name: string;
  /** A grade, "EX", a status that has no grade, or "" for someone who is not in the class. */
  from: string;
  to: string;
  why: string;
}

/** All that went into one student's grade. */
interface Basis {
  name: string;
  grade: string;
  work: string;
  /** As "server/ping". */
  failing: string[];
  /** The final, the parts graded by hand, lateness and adjustments, each as a phrase. */
  facts: string[];
}

export interface ChangesRecord {
  /** The same for everyone, each as a phrase. */
  terms: string[];
  students: Record<string, Basis>;
  /** Oldest first. */
  changes: Change[];
}

const MOST_NAMED = 5;

/** Compares each student, as they come, with the record of the run before. */
export class Changes {
  readonly latest: Change[] = [];
  private readonly graded: GradedClass;
  private readonly before?: ChangesRecord;
  private readonly students = new Map<string, Basis>();

  constructor(graded: GradedClass, before?: ChangesRecord) {
    this.graded = graded;
    this.before = before;
  }

  add(student: StudentResult): void {
    const { id, name, labs, final, parts = [], steps = [] } = student;
    const failing = labs.flatMap((lab) =>
      lab.checks.filter(({ status }) => status === "fail").map((check) => `${lab.id}/${check.id}`),
    );
    const facts = [
      ...(final ? [`final ${fraction(final)}`] : []),
      ...parts.flatMap(({ name, score, max }) =>
        score === undefined ? [] : `${name} ${score}/${max}`,
      ),
      ...steps.map(stepText),
    ];
    const work = hashOf(
      [...this.graded.editedCode(student)].map(([key, { text }]) => [key, text]).sort(),
    );
    this.students.set(id, {
      name,
      grade: gradeText(this.graded.run, student),
      work,
      failing,
      facts,
    });
  }

  finish(): ChangesRecord {
    const terms = termsOf(this.graded.run);
    if (this.before) this.compare(this.before, terms);
    const changes = [...(this.before?.changes ?? []), ...this.latest];
    return { terms, students: Object.fromEntries(this.students), changes };
  }

  private compare(before: ChangesRecord, terms: string[]): void {
    const date = `${new Date().toISOString().slice(0, 16)}Z`;
    const earlier = new Map(Object.entries(before.students));
    const gone = new Map([...earlier].filter(([id]) => !this.students.has(id)));
    // Someone who was missing gets another id when they hand in.
    const goneByName = new Map([...gone].map(([id, { name }]) => [name, id]));
    const common = differences(before.terms, terms);
    for (const [id, now] of this.students) {
      const oldId = earlier.has(id) ? id : goneByName.get(now.name);
      const was = earlier.get(oldId ?? "");
      if (oldId) gone.delete(oldId);
      if (was?.grade === now.grade) continue;
      const why = was ? reasons(was, now, common) : "New in the class.";
      this.latest.push({ date, id, name: now.name, from: was?.grade ?? "", to: now.grade, why });
    }
    for (const [id, { name, grade }] of gone) {
      this.latest.push({ date, id, name, from: grade, to: "", why: "No longer in the class." });
    }
  }
}

/** For a folder from 0.1.0, which has grades but no such record. Call it before they are replaced. */
export function rememberGrades(read: () => GradedClass, records: Records): void {
  if (records.changes.has("changes")) return;
  const graded = read();
  const changes = new Changes(graded);
  try {
    for (const student of graded.students()) changes.add(student);
  } catch (error) {
    // A record that was deleted, to remove its student, leaves nothing whole to compare with.
    if (error instanceof UsageError) return;
    throw error;
  }
  records.changes.put("changes", changes.finish());
}

function gradeText(run: ClassRun, student: StudentResult): string {
  if (student.status === "excused") return "EX";
  return hasGrade(student.status) ? `${gradeOutOf(pointsPossible(run), student)}` : student.status;
}

function termsOf(run: ClassRun): string[] {
  const { seed, labs, finalWeight, parts = [] } = run;
  const weighs = (name: string, weight?: number) => (weight ? `${name} weighs ${weight}` : []);
  return [
    `seed ${seed}`,
    `out of ${pointsPossible(run)}`,
    ...labs.flatMap(({ id, max, weight, checkPoints = {} }) => [
      `${id} has ${max} points`,
      weighs(id, weight),
      ...Object.entries(checkPoints).map(([check, points]) =>
        points ? `${id}/${check} is worth ${points}` : `${id}/${check} is dropped`,
      ),
    ]),
    weighs("the final", finalWeight),
    ...parts.map(({ name, weight }) => weighs(name, weight)),
  ].flat();
}

function reasons(was: Basis, now: Basis, common: string[]): string {
  const isNewWork = was.work !== now.work;
  const isNamed = (check: string) => !common.some((reason) => reason.includes(`${check} is `));
  const only = (one: Basis, other: Basis) => lacking(one.failing, other.failing).filter(isNamed);
  const found = [
    ...(isNewWork
      ? ["New submission."]
      : [...listed("No longer fails", only(was, now)), ...listed("Now fails", only(now, was))]),
    ...differences(was.facts, now.facts),
    ...common,
  ];
  return found.join(" ") || "The submission is read differently: see its notes.";
}

function differences(was: string[], now: string[]): string[] {
  return [...listed("Now", lacking(now, was)), ...listed("Before", lacking(was, now))];
}

function lacking(items: string[], others: string[]): string[] {
  const known = new Set(others);
  return items.filter((item) => !known.has(item));
}

function listed(label: string, items: string[]): string[] {
  const more = items.length > MOST_NAMED ? [`and ${items.length - MOST_NAMED} more`] : [];
  return items.length > 0
    ? [`${label}: ${[...items.slice(0, MOST_NAMED), ...more].join("; ")}.`]
    : [];
}

export function changesCsv({ changes }: ChangesRecord): string {
  const rows = changes.map(({ date, name, from, to, why }) => [date, name, from, to, why]);
  return csvText([["date", "name", "from", "to", "why"], ...rows]);
}
