// Who is in the class: those in the download, those graded before, and the rest of the roster.

import { UsageError } from "../engine/course/errors.ts";
import { matchClass } from "./groups.ts";
import type { Upload } from "./intake/download.ts";
import type { Listing } from "./membership.ts";
import type { Received, Records } from "./records.ts";
import type { Student } from "./result.ts";
import type { Person } from "./roster.ts";
import { isRosterNote, type Match } from "./roster-match.ts";
import type { Submissions } from "./submissions.ts";

export interface Candidate extends Match {
  /** Absent for someone who handed in nothing. */
  receive?(): Promise<Received | undefined>;
}

export interface ClassList {
  /** In order of id. */
  candidates: Candidate[];
  /** Those whose work is not in this download, and comes from the records. */
  earlier: Student[];
  /** For the instructor. */
  notes: string[];
}

export async function classList(
  uploads: Upload[],
  { people, groups, notes: listed }: Listing,
  records: Records,
  submissions: Submissions,
): Promise<ClassList> {
  const byId = new Map(uploads.map((upload) => [upload.student.id, upload]));
  const uploaded = uploads.map(({ student }) => student);
  const storedIds = new Set(records.students.names());
  const stored: Student[] = [];
  const takenOut = new Set<Student>();
  for (const id of [...storedIds].filter((each) => !byId.has(each))) {
    refuseDamaged(records, id);
    const { student, source } = (await submissions.stored(id)) ?? {};
    if (student) stored.push(student);
    if (student && source === submissions.source) takenOut.add(student);
  }

  // Work that was taken out of this very download stays too, unless other work has taken its place.
  const newcomers = uploads.filter(({ student }) => !storedIds.has(student.id));
  async function isReplaced({ student, notes, rivals = [] }: Match): Promise<boolean> {
    if (rivals.some(({ id }) => byId.has(id))) return true;
    const mayBeRenamed = notes.length > 0;
    for (const upload of mayBeRenamed ? newcomers : []) {
      if (await submissions.isStoredAs(student.id, upload)) return true;
    }
    return false;
  }
  const match = (students: Student[]) => matchClass(students, people, groups !== undefined);
  const matches = match([...uploaded, ...stored]).present;
  const earlier: Student[] = [];
  for (const student of stored) {
    const found = takenOut.has(student) && matches.get(student.id);
    if (!found || !(await isReplaced(found))) earlier.push(student);
  }

  const { present, missing, notes: advice } = match([...uploaded, ...earlier]);
  const handedIn = [...present].map(([id, found]): Candidate => {
    const upload = byId.get(id);
    const receive = () => (upload ? submissions.receive(upload) : submissions.stored(id));
    return { ...found, receive };
  });
  const candidates = [...handedIn, ...missing];
  candidates.sort((a, b) => (a.student.id < b.student.id ? -1 : 1));
  const notes = earlier
    .filter(({ id }) => present.get(id)?.isInDoubt)
    .map(({ id, name }) => {
      const path = `records/students/${id}.json`;
      return `"${name}" is from an earlier run. To remove it, delete ${path} and grade again.`;
    });
  return { candidates, earlier, notes: [...advice, ...listed, ...notes] };
}

/** Passing over it would lose the student without a word. */
function refuseDamaged({ students }: Records, id: string): void {
  if (id.startsWith("missing-") || students.find(id)) return;
  const advice = "Delete it, and grade that student's work again.";
  throw new UsageError(`${students.pathOf(id)} is damaged. ${advice}`);
}

/** The roster of the last run. 0.1.0 stored none, but its records tell who was on it. */
export function earlierRoster({ run, students }: Records): Person[] {
  const { people } = run.find("run") ?? {};
  if (people) return people;
  const all = students.names().flatMap((id) => {
    const { student, status, notes = [] } = students.find(id) ?? {};
    return student ? [{ student, status, notes }] : [];
  });
  const listed = all.filter(({ notes }) => !notes.some(isRosterNote));
  const hadRoster = listed.length < all.length || all.some(({ status }) => status === "missing");
  if (!hadRoster) return [];
  return listed.map(({ student: { id, late: _late, ...person } }) => ({
    ...person,
    aliases: [id],
  }));
}
