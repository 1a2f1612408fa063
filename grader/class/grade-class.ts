// From the download to finished records. What is written for people comes after, in out/.

import { mkdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { UsageError } from "../engine/course/errors.ts";
import { type ConfinementOptions, chooseJail, describeJail } from "../engine/run/confine/choose.ts";
import { freshSeed } from "../engine/score/result.ts";
import { type AssignmentOptions, loadAssignment } from "./assignment.ts";
import { hashOf } from "./fingerprint.ts";
import type { Download } from "./intake/download.ts";
import { type Candidate, LabRunner, type Progress } from "./lab-runner.ts";
import { Records, type RunRecord } from "./records.ts";
import { CLASS_FORMAT, type ClassRun } from "./result.ts";
import type { Roster } from "./roster.ts";
import { matchRoster } from "./roster-match.ts";

export interface ClassOptions extends AssignmentOptions, ConfinementOptions {
  out: string;
  seed?: number;
  jobs?: number;
  hangLimit?: number;
  shard?: { index: number; count: number };
}

export interface ClassSource {
  /** Where the submissions lie. */
  path: string;
  open(): Promise<Download>;
  roster?: Roster;
}

export async function gradeClass(
  source: ClassSource,
  options: ClassOptions,
  show: (now: Progress) => void,
): Promise<LabRunner["counts"]> {
  const { shard = { index: 1, count: 1 }, jobs = availableParallelism() } = options;
  const assignment = await loadAssignment(options);
  const { course, summaries } = assignment;
  const outFolder = resolve(options.out);
  const records = new Records(outFolder);
  const chosenSeed = options.seed ?? course.seed;
  if (shard.count > 1 && chosenSeed === undefined) {
    throw new UsageError(
      "All shards need the same seed. Give --seed, or put it in the course file.",
    );
  }
  const seed = chosenSeed ?? records.run.find("run")?.run.seed ?? freshSeed();
  const secrets = [source.path, outFolder, options.course, course.questions];
  const jail = await chooseJail(options, [
    ...secrets.flatMap((path) => (path ? [resolve(path)] : [])),
    ...Object.values(course.checks),
  ]);

  const download = await source.open();
  try {
    if (download.uploads.length === 0) {
      throw new UsageError(`${source.path} holds no folder or zip of any student.`);
    }
    const everyone = candidatesOf(download, source.roster);
    const candidates = everyone.filter((_each, at) => at % shard.count === shard.index - 1);
    const runner = new LabRunner(assignment, {
      seed,
      jail,
      outFolder,
      hangLimit: options.hangLimit,
    });
    const run: ClassRun = {
      format: CLASS_FORMAT,
      seed,
      title: course.title ?? "mcplab",
      points: course.points,
      labs: summaries,
      finalWeight: course.finalWeight,
      confinement: { tool: jail.tool, says: describeJail(jail) },
      notes: download.ignored.map((name) => `${name} is no student's folder or zip: ignored.`),
    };
    const of = hashOf(everyone.map(({ student }) => student.id));
    const record: RunRecord = { run, kit: runner.kit, shard: { ...shard, of } };
    // Written first, so that an interrupted run resumes with its seed.
    records.run.put("run", record);
    await runner.runAll(candidates, jobs, show);
    const students = candidates.map(({ student: { id, name } }) => ({ id, name }));
    records.run.put("run", { ...record, students });
    return runner.counts;
  } finally {
    download.close();
  }
}

/** Students' work and grades are nobody else's to read. */
export function makeOutFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new UsageError(`${path} cannot be made a folder: ${(error as Error).message}`);
  }
}

function candidatesOf({ uploads }: Download, roster?: Roster): Candidate[] {
  const students = uploads.map(({ student }) => student);
  const { present, missing } = matchRoster(students, roster?.people ?? []);
  const handedIn = uploads.map(({ student, items }) => ({
    ...(present.get(student.id) ?? { student, notes: [] }),
    items,
  }));
  return [...handedIn, ...missing].sort((a, b) => (a.student.id < b.student.id ? -1 : 1));
}
