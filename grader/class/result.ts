// What grading a class yields. Every file that `grade` writes is a function of a GradedClass.

import type { Code } from "../engine/pick/code.ts";
import type { LabResult, Points } from "../engine/score/result.ts";

export const CLASS_FORMAT = 1;

/** Only "graded" goes into a gradebook. The others need the instructor, and the notes say why. */
export type Status =
  | "graded"
  /** On the roster, and handed in nothing. */
  | "missing"
  /** Unsafe, unreadable, past a limit, or without any source file. */
  | "refused"
  /** Some file could be one of several. It counts as untouched, so the score is a lower bound. */
  | "ambiguous"
  /** The grader itself failed on some lab. That is no verdict on the student. */
  | "fault";

/** True if the code is run, although the score may be no grade yet. */
export function isScored(status: Status): boolean {
  return status === "graded" || status === "ambiguous";
}

export interface Student {
  /** Unique in the class, the same in every run, and safe as a file name. */
  id: string;
  /** Someone else's text, like every other string here: escape it. */
  name: string;
  /** The mark that the LMS put on the submission. */
  late: boolean;
  canvasId?: string;
  moodleId?: string;
}

export interface FinalScore extends Points {
  topics: (Points & { topic: string; title: string })[];
}

/** `score` and `max` add up the labs. */
export interface StudentResult extends Student, Points {
  status: Status;
  notes: string[];
  /** From 0 to 100, by the course's weights. */
  percent: number;
  /** Every lab of the course, whatever the status. Checks that pass have no transcript. */
  labs: LabResult[];
  /** Absent if the student handed in no answers. */
  final?: FinalScore;
}

export interface CourseLab {
  id: string;
  folder: string;
  title: string;
  max: number;
  /** Absent: the lab weighs as much as its points. */
  weight?: number;
  /** Ids of the instructor's own checks, which `mcplab check` cannot reproduce. */
  privateChecks: string[];
}

/** What holds for the whole run. */
export interface ClassRun {
  format: typeof CLASS_FORMAT;
  seed: number;
  /** The assignment's name. */
  title: string;
  /** What the assignment is worth in a gradebook. */
  points?: number;
  labs: CourseLab[];
  finalWeight?: number;
  /** What kept student code in. `says` is a sentence or two for the instructor. */
  confinement: { tool: string; says: string };
  /** For the instructor, about no one student. */
  notes: string[];
}

export interface GradedClass {
  run: ClassRun;
  /** In order of name. Each pass reads them from disk, so keep only what you need of each. */
  students(): Iterable<StudentResult>;
  /** The student's files that differ from the skeleton, their own helpers included. */
  editedCode(student: Pick<Student, "id">): Code;
}
