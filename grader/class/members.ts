// A group's work has one record. Each member's row is made from it when the class is read.

import type { RunRecord, StudentRecord } from "./records.ts";
import type { Student, StudentResult } from "./result.ts";
import type { Match } from "./roster-match.ts";

export type Member = Pick<Match, "student" | "notes" | "isInDoubt">;

export interface Listed extends Pick<Student, "id" | "name"> {
  /** The name of the record with their work. */
  record: string;
  member?: Member;
}

/** Everyone who gets a row. */
export function everyoneIn(records: NonNullable<RunRecord["students"]>): Listed[] {
  return records.flatMap(({ id: record, name, members }): Listed[] => {
    if (!members) return [{ id: record, name, record }];
    return members.map((member) => ({ ...member.student, record, member }));
  });
}

/** The record as it is for this student, with the upload to which their feedback goes back. */
export function recordFor(
  { member }: Listed,
  record: StudentRecord,
): StudentRecord & Pick<StudentResult, "upload"> {
  const { attachment: _newest, ...own } = record.student;
  const student = member ? { ...member.student, late: own.late } : own;
  const status = member?.isInDoubt && record.status === "graded" ? "ambiguous" : record.status;
  const notes = [...record.notes, ...(member?.notes ?? [])];
  if (status !== "graded") return { ...record, student, status, notes };

  const { name, canvasId, moodleId, attachment } = record.received?.student ?? record.student;
  // Work that came by mail can go back to a participant. A group's number is known only from Moodle.
  const inMoodle = moodleId ?? (student.group ? undefined : student.moodleId);
  const upload = { name, canvasId, moodleId: inMoodle, attachment, isGroups: member && true };
  return { ...record, student, status, notes, upload };
}
