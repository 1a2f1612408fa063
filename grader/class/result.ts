// What grading a class yields. Every file that `grade` writes is a function of a GradedClass.

import type { Code } from "../engine/pick/code.ts";
import { isMistake, type LabResult, type Points } from "../engine/score/result.ts";

export const CLASS_FORMAT = 1;

/** Those without `hasGrade` need the instructor, and the notes say why. */
export type Status =
  | "graded"
  /** An adjustment gives a grade to someone who has no work that could be run. */
  | "set"
  | "excused"
  /** A part that is graded by hand has no mark yet. */
  | "pending"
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
  return status === "graded" || status === "ambiguous" || status === "pending";
}

/** True if something goes into the gradebook. */
export function hasGrade(status: Status): status is "graded" | "set" | "excused" {
  return status === "graded" || status === "set" || status === "excused";
}

/** True if the results of the checks stand, and so count in the class's figures. */
export function isCounted(status: Status): boolean {
  return status === "graded" || status === "pending";
}

/** False if the lab earns nothing, and no check met code that the student wrote. */
export function isBegun({ score, checks }: LabResult): boolean {
  return score > 0 || checks.some(isMistake);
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
  /** With whom they worked on this assignment. */
  group?: string;
  /** The newest of their files in Canvas. */
  attachment?: { id: number; file: string };
  /** The work of everyone whom Moodle has in no group, or in several. */
  isDefaultGroup?: boolean;
}

export interface FinalScore extends Points {
  /** `blank` questions have no answer that could be read. It is absent in the records of 0.1.0. */
  topics: (Points & { topic: string; title: string; blank?: number })[];
}

/** `score` and `max` add up the labs. */
export interface StudentResult extends Student, Points {
  status: Status;
  notes: string[];
  /** The grade in percent, after all `steps`. */
  percent: number;
  /** From 0 to 100, by the course's weights, before any step. */
  earned?: number;
  /** Lateness and adjustments, in the order in which they apply. */
  steps?: GradeStep[];
  /** The LMS says that the work is late, and not by how much. */
  isLatenessUnknown?: true;
  /** The parts that are graded by hand. One without a `score` has no mark yet. */
  parts?: { name: string; score?: number; max: number; reason?: string }[];
  /** Every lab of the course, whatever the status. Checks that pass have no transcript. */
  labs: LabResult[];
  /** Absent if the student handed in no answers. */
  final?: FinalScore;
  /** Their work, as the download named it. Absent if it was not graded, or is in doubt. */
  upload?: Pick<Student, "name" | "canvasId" | "moodleId" | "attachment"> & { isGroups?: boolean };
}

export interface GradeStep {
  what: string;
  /** The instructor's words. */
  reason?: string;
  /** The grade after this step. */
  percent: number;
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
  /** By check id, where the course file differs from the lab. A check with 0 is dropped. */
  checkPoints?: Record<string, number>;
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
  /** What is graded by hand. */
  parts?: { name: string; weight: number; max: number }[];
  /** `due` has its time zone. `penalty` is in percent per day. */
  late?: { due: string; graceMinutes: number; penalty: number };
  /** Feedback shows more of the private checks than their points. */
  revealsPrivateChecks?: boolean;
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
