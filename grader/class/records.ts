// What a run keeps in DIR/records: enough to resume it, to regrade, and to merge it with others.

import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../engine/course/errors.ts";
import type { LabResult } from "../engine/score/result.ts";
import { parseJson } from "../engine/wire/json.ts";
import type { Submission } from "./intake/submission.ts";
import { CLASS_FORMAT, type ClassRun, type FinalScore, type Student } from "./result.ts";

export interface RunRecord {
  run: ClassRun;
  /** Equal in runs whose grades can stand side by side. */
  kit: string;
  /** Its position from 1, how many there are, and a hash of the whole class's ids. */
  shard: { index: number; count: number; of: string };
  /** In order. Absent until every one has been graded. */
  students?: Pick<Student, "id" | "name">[];
}

export interface StudentRecord extends Submission {
  student: Student;
  /** The name of each lab's record, in the course's order. */
  labs: string[];
  final?: FinalScore;
}

export interface LabRecord {
  result: LabResult;
  /** A check had to be stopped, which a busy machine may have caused. */
  awaitsRetry?: boolean;
  /** Why the grader could not grade it. */
  fault?: string;
}

export class Records {
  readonly run: JsonFolder<RunRecord>;
  readonly students: JsonFolder<StudentRecord>;
  readonly labs: JsonFolder<LabRecord>;

  constructor(outFolder: string) {
    this.run = new JsonFolder(join(outFolder, "records"));
    this.students = new JsonFolder(join(outFolder, "records", "students"));
    this.labs = new JsonFolder(join(outFolder, "records", "labs"));
  }
}

/** A folder of JSON files. */
class JsonFolder<Data extends object> {
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** A damaged record counts as absent, and its work is done again. */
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

  /** Whole or not at all. It does not wait for the disk, since a lost record costs only time. */
  put(name: string, data: Data): void {
    const draft = `${this.pathOf(name)}.${process.pid}`;
    mkdirSync(this.folder, { recursive: true });
    writeFileSync(draft, JSON.stringify({ ...data, format: CLASS_FORMAT }));
    renameSync(draft, this.pathOf(name));
  }

  keepOnly(names: Iterable<string>): void {
    const kept = new Set([...names].map((name) => `${name}.json`));
    mkdirSync(this.folder, { recursive: true });
    for (const file of readdirSync(this.folder)) {
      if (!kept.has(file)) rmSync(join(this.folder, file));
    }
  }

  private pathOf(name: string): string {
    return join(this.folder, `${name}.json`);
  }
}
