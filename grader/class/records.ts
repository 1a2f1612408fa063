// What DIR/records keeps of an assignment: enough to resume a run, to regrade, to add late work
// and to merge shards.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../engine/course/disk.js";
import { UsageError } from "../engine/course/errors.ts";
import type { LabResult } from "../engine/score/result.ts";
import { parseJson } from "../engine/wire/json.ts";
import type { Lateness } from "./adjusted.ts";
import type { Adjustment } from "./adjustments.ts";
import type { Submission } from "./intake/versions.ts";
import type { Member } from "./members.ts";
import type { ChangesRecord } from "./out/changes.ts";
import { CLASS_FORMAT, type ClassRun, type FinalScore, type Student } from "./result.ts";
import type { Person } from "./roster.ts";

export interface RunRecord {
  run: ClassRun;
  /** Equal in runs whose grades can stand side by side. */
  kit: string;
  /** Its position from 1, how many there are, and a hash of the whole class's ids. */
  shard: { index: number; count: number; of: string };
  /** In order. Absent until every one has been graded. */
  students?: (Pick<Student, "id" | "name"> & { members?: Member[] })[];
  /** The roster, for a later run that is given none. Absent in the records of 0.1.0. */
  people?: Person[];
  /** The table that --groups has named, in this run or an earlier one. */
  groups?: Person[];
  /** The hashes of the skeletons in this run and the earlier ones. */
  handedOut?: string[];
  adjustments?: Adjustment[];
  /** By Moodle id, from the newest worksheet that lists the student. */
  lateness?: Record<string, Lateness>;
}

export interface StudentRecord extends Submission {
  student: Student;
  /** The name of each lab's record, in the course's order. */
  labs: string[];
  final?: FinalScore;
  /** Absent for someone who handed in nothing, and in the records of 0.1.0. */
  received?: Omit<Received, "files">;
}

export interface Work extends Submission {
  /** The ids of the labs for which it was read. */
  labs: string[];
}

/** A submission as it came in, before the roster and the final are applied to it. */
export interface Received extends Work {
  /** As the download names them. */
  student: Student;
  /** The path of the download. */
  source?: string;
  /** The same read for every lab, in case the assignment gains one. */
  forAllLabs?: Work;
  /** The student's earlier submissions, from other downloads. */
  replaced: Work[];
}

export interface LabRecord {
  result: LabResult;
  /** A check had to be stopped, which a busy machine may have caused. */
  awaitsRetry?: boolean;
  /** Why the grader could not grade it. */
  fault?: string;
}

export type Grade = number | "EX";

/** What is known of the assignment's column in Canvas or Moodle. Students go by their id there. */
export interface GradebookRecord {
  /** The grades that mcplab gave each student and that the LMS may hold, oldest first. */
  written: Record<string, Grade[]>;
  /** The values in the newest export that came from elsewhere. */
  setByHand: Record<string, string>;
  /** A hash of each export that was read, oldest first. */
  exports: string[];
  /** The column of a Canvas gradebook, for a later run that is given none. */
  column?: { heading: string; points?: number };
}

export class Records {
  readonly run: JsonFolder<RunRecord>;
  readonly students: JsonFolder<StudentRecord>;
  readonly labs: JsonFolder<LabRecord>;
  readonly changes: JsonFolder<ChangesRecord>;
  /** By LMS. */
  readonly gradebooks: JsonFolder<GradebookRecord>;

  constructor(outFolder: string) {
    this.run = new JsonFolder(join(outFolder, "records"));
    this.changes = new JsonFolder(join(outFolder, "records"));
    this.students = new JsonFolder(join(outFolder, "records", "students"));
    this.labs = new JsonFolder(join(outFolder, "records", "labs"));
    this.gradebooks = new JsonFolder(join(outFolder, "records", "gradebooks"));
  }
}

/** A folder of JSON files. */
class JsonFolder<Data extends object> {
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  names(): string[] {
    const files = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return files.filter((file) => /^[^.].*\.json$/.test(file)).map((file) => file.slice(0, -5));
  }

  has(name: string): boolean {
    return existsSync(this.pathOf(name));
  }

  /** A damaged record counts as absent. */
  find(name: string): Data | undefined {
    let text: string;
    try {
      text = readFileSync(this.pathOf(name), "utf8");
    } catch {
      return undefined;
    }
    const stored = parseJson(text);
    if (Number(stored?.format) > CLASS_FORMAT) {
      throw new UsageError(`${this.folder} was written by a newer mcplab. Use another --out.`);
    }
    return stored?.format === CLASS_FORMAT ? (stored as Data) : undefined;
  }

  get(name: string): Data {
    const data = this.find(name);
    if (!data) throw new UsageError(`${this.pathOf(name)} is missing or damaged. Grade again.`);
    return data;
  }

  /** Whole or not at all. Only a record that cannot be made again needs to wait for the disk. */
  put(name: string, data: Data, { flush = false } = {}): void {
    const text = JSON.stringify({ ...data, format: CLASS_FORMAT });
    replaceFile(this.pathOf(name), text, { fsync: flush });
  }

  keepOnly(names: Iterable<string>): void {
    const kept = new Set([...names].map((name) => `${name}.json`));
    mkdirSync(this.folder, { recursive: true });
    for (const file of readdirSync(this.folder)) {
      if (!kept.has(file)) rmSync(join(this.folder, file));
    }
  }

  pathOf(name: string): string {
    return join(this.folder, `${name}.json`);
  }
}
