// Gets every lab of every student into the records, doing no piece of work twice.

import pMap from "p-map";
import type { Lab } from "../engine/course/lab.ts";
import { folderOf, isReachable } from "../engine/pick/code.ts";
import { fingerprint, hashOf, kitHash } from "../engine/pick/fingerprint.ts";
import { ungradedLab } from "../engine/score/grade.ts";
import { clip } from "../engine/wire/json.ts";
import { type Final, loadFinal } from "../quiz/index.ts";
import type { Assignment } from "./assignment.ts";
import type { Candidate } from "./class-list.ts";
import { withFinal } from "./final.ts";
import { asCode } from "./graded.ts";
import type { FileText, Submission } from "./intake/versions.ts";
import { Pool } from "./pool.ts";
import { Records, type StudentRecord } from "./records.ts";
import { isScored } from "./result.ts";
import type { Submissions } from "./submissions.ts";
import type { WorkerSetup } from "./worker.ts";

export interface Progress {
  phase: "Grading" | "Retrying alone";
  done: number;
  of: number;
}

/** One lab of one student. */
interface Task {
  lab: Lab;
  record: string;
  student: string;
}

export class LabRunner {
  /** Equal in runs whose grades can stand side by side. */
  readonly kit: string;
  readonly counts = { graded: 0, reused: 0 };
  private readonly assignment: Assignment;
  private readonly setup: WorkerSetup;
  private readonly records: Records;
  private readonly submissions: Submissions;
  private readonly labHashes: string[];
  private readonly seen = new Set<string>();
  private readonly retries: Task[] = [];
  private final?: Final;

  constructor(
    assignment: Assignment,
    submissions: Submissions,
    setup: Omit<WorkerSetup, "scripts">,
  ) {
    const { labs, scripts, summaries, course } = assignment;
    this.assignment = assignment;
    this.submissions = submissions;
    this.setup = { ...setup, scripts };
    this.records = new Records(setup.outFolder);
    this.labHashes = labs.map((lab) => hashOf([kitHash(lab), scripts[lab.id]]));
    // A mistake in the instructor's questions should show before any grading.
    if (course.questions || course.finalWeight) this.assessment();
    this.kit = hashOf([this.labHashes, summaries, course.finalWeight, this.final?.keyed]);
  }

  async runAll(
    candidates: Candidate[],
    jobs: number,
    show: (now: Progress) => void,
  ): Promise<void> {
    const pool = new Pool(this.setup);
    const { counts, retries } = this;
    const of = candidates.length * this.assignment.labs.length;
    let done = 0;
    try {
      const runOne = async (task?: Task & { files: Submission["files"] }) => {
        if (task && (await this.run(pool, task, task.files, false))) {
          retries.push({ lab: task.lab, record: task.record, student: task.student });
        }
        counts[task ? "graded" : "reused"]++;
        show({ phase: "Grading", done: ++done, of });
      };
      await pMap(this.tasks(candidates), runOne, { concurrency: jobs });

      for (const [at, task] of retries.entries()) {
        show({ phase: "Retrying alone", done: at, of: retries.length });
        await this.run(pool, task, this.records.students.get(task.student).files, true);
      }
    } finally {
      pool.close();
    }
    this.records.students.keepOnly(candidates.map(({ student }) => student.id));
  }

  /** Opens each submission only when a worker is free for it. Undefined: there is nothing to do. */
  private async *tasks(candidates: Candidate[]) {
    const { labs } = this.assignment;
    const { seed, jail } = this.setup;
    for (const candidate of candidates) {
      const taken = await this.take(candidate);
      const { student } = candidate;
      const canRun = isScored(taken.status);
      const nameOf = (lab: Lab, at: number) =>
        fingerprint(
          [this.labHashes[at], seed, jail.tool, canRun],
          lab,
          asCode(reachableFiles(lab, taken.files)),
        );
      const names = labs.map(nameOf);
      // The record that this one replaces may hold the only copy of the work.
      const flush = this.records.students.has(student.id);
      this.records.students.put(student.id, { ...taken, student, labs: names }, { flush });

      for (const [at, lab] of labs.entries()) {
        const task = { lab, record: names[at] ?? "", student: student.id };
        yield this.needsRunning(task, canRun) ? { ...task, files: taken.files } : undefined;
      }
    }
  }

  private needsRunning(task: Task, canRun: boolean): boolean {
    if (this.seen.has(task.record)) return false;
    this.seen.add(task.record);
    if (!canRun) {
      const result = ungradedLab(task.lab, "Not run: there is no submission to grade.");
      this.records.labs.put(task.record, { result });
      return false;
    }
    const earlier = this.records.labs.find(task.record);
    if (earlier?.awaitsRetry) this.retries.push(task);
    return !earlier || earlier.fault !== undefined;
  }

  private async take(candidate: Candidate): Promise<Omit<StudentRecord, "student" | "labs">> {
    const { notes, isInDoubt } = candidate;
    const handedIn = await candidate.receive?.();
    if (!handedIn) return { status: "missing", notes, files: {} };
    const { received, submission } = this.submissions.forThisRun(handedIn);
    const { files: _files, ...stored } = received;
    const status = isInDoubt && submission.status === "graded" ? "ambiguous" : submission.status;
    const matched = { ...submission, status, notes: [...submission.notes, ...notes] };
    const counts = Boolean(this.assignment.course.finalWeight);
    return { ...withFinal(matched, () => this.assessment(), counts), received: stored };
  }

  private assessment(): Final {
    this.final ??= loadFinal({ folder: this.assignment.course.questions });
    return this.final;
  }

  /** True if it should run again, with the machine to itself. */
  private async run(
    pool: Pool,
    { lab, record }: Task,
    files: Submission["files"],
    isRetry: boolean,
  ): Promise<boolean> {
    const job = { lab: lab.id, files: reachableFiles(lab, files), record, isRetry };
    const jobResult = await pool.run(job);
    if (!("fault" in jobResult)) return jobResult.awaitsRetry;
    const result = ungradedLab(lab, "Not graded: the grader itself failed.");
    this.records.labs.put(record, { result, fault: clip(jobResult.fault, 400) });
    return true;
  }
}

/** None for an untouched lab: it scores 0 on any earlier labs, so one run serves the whole class. */
function reachableFiles(lab: Lab, files: Submission["files"]): [string, FileText][] {
  if (!Object.keys(files).some((key) => folderOf(key) === lab.folder)) return [];
  return Object.entries(files).filter(([key]) => isReachable(lab, key));
}
