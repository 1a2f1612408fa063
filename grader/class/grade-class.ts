// From the download to finished records. What is written for people comes after, in out/.

import { existsSync, mkdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { diskProblem } from "../engine/course/disk.js";
import { UsageError } from "../engine/course/errors.ts";
import { hashOf } from "../engine/pick/fingerprint.ts";
import { referenceCode, skeletonCode } from "../engine/pick/sources.ts";
import { type ConfinementOptions, chooseJail, describeJail } from "../engine/run/confine/choose.ts";
import { freshSeed } from "../engine/score/result.ts";
import { adjustmentsInForce, readAdjustments } from "./adjustments.ts";
import { type AssignmentOptions, loadAssignment } from "./assignment.ts";
import { classList } from "./class-list.ts";
import { readClass } from "./graded.ts";
import { studentsOf } from "./groups.ts";
import type { Download } from "./intake/download.ts";
import { Layout } from "./intake/layout.ts";
import { LabRunner, type Progress } from "./lab-runner.ts";
import { type Listing, listingOf } from "./membership.ts";
import { rememberGrades } from "./out/changes.ts";
import { type Lms, maximumInLms } from "./out/gradebooks.ts";
import { Records, type RunRecord } from "./records.ts";
import { CLASS_FORMAT, type ClassRun } from "./result.ts";
import type { Person } from "./roster.ts";
import { studentFinder } from "./roster-match.ts";
import { Submissions } from "./submissions.ts";

export interface ClassOptions extends AssignmentOptions, ConfinementOptions {
  out: string;
  seed?: number;
  /** The path of a table of adjustments. */
  adjust?: string;
  /** The folders of earlier classes, which student code must not read. */
  compare?: string[];
  jobs?: number;
  hangLimit?: number;
  shard?: { index: number; count: number };
}

export interface ClassSource extends Lms {
  /** Where the submissions lie. */
  path: string;
  groups?: Person[];
  open(groupNames: string[]): Promise<Download>;
}

export interface Effort {
  /** How many labs were run, and how many had a record already. */
  graded: number;
  reused: number;
  /** How many students are not in the download, and were kept from earlier runs. */
  earlier: number;
}

export async function gradeClass(
  source: ClassSource,
  options: ClassOptions,
  show: (now: Progress) => void,
): Promise<Effort> {
  const listing = listingOf(new Records(options.out), source.roster?.people, source.groups);
  const download = await source.open([...new Set(listing.people.flatMap((it) => it.groups ?? []))]);
  try {
    if (download.uploads.length === 0) {
      throw new UsageError(`${source.path} holds no folder or zip of any student.`);
    }
    return await gradeDownload(download, listing, source, options, show);
  } finally {
    download.close();
  }
}

async function gradeDownload(
  { uploads, ignored }: Download,
  listing: Listing,
  source: ClassSource,
  options: ClassOptions,
  show: (now: Progress) => void,
): Promise<Effort> {
  const { shard = { index: 1, count: 1 }, jobs = availableParallelism(), hangLimit } = options;
  const outFolder = resolve(options.out);
  const records = new Records(outFolder);
  const before = records.run.find("run");
  refuseGradesWithoutRecords(options.out);
  const assignment = await loadAssignment(options);
  const { course, summaries } = assignment;
  const chosenSeed = options.seed ?? course.seed;
  if (shard.count > 1 && chosenSeed === undefined) {
    throw new UsageError(
      "All shards need the same seed. Give --seed, or put it in the course file.",
    );
  }
  const seed = chosenSeed ?? before?.run.seed ?? freshSeed();
  const tablePaths = [course.adjust ?? [], options.adjust ?? []].flat();
  const secrets = [source.path, outFolder, options.course, course.questions, ...tablePaths];
  const jail = await chooseJail(assignment.labs.length > 0 ? options : { disposable: true }, [
    ...secrets.flatMap((path) => (path ? [resolve(path)] : [])),
    ...(options.compare ?? []).map((path) => resolve(path)),
    ...Object.values(course.checks),
  ]);

  const layout = new Layout(skeletonCode(), referenceCode(), before?.handedOut);
  const submissions = new Submissions(records, layout, assignment.labs, resolve(source.path));
  const { people, groups } = listing;
  const everyone = await classList(uploads, listing, records, submissions);
  const run: ClassRun = {
    format: CLASS_FORMAT,
    seed,
    title: course.title ?? "mcplab",
    points: course.points,
    labs: summaries,
    finalWeight: course.finalWeight,
    parts: course.parts,
    late: course.late,
    revealsPrivateChecks: course.revealsPrivateChecks,
    confinement: { tool: jail.tool, says: describeJail(jail) },
    notes: ignored.map((name) => `${name} is no student's folder or zip: ignored.`),
  };
  if (before && everyone.earlier.length > 0) checkAddition(before.run, run, options);

  const adjustments = adjustmentsInForce(
    run,
    before?.adjustments ?? [],
    tablePaths.map((path) => readAdjustments(path, run)),
    studentFinder(everyone.candidates.flatMap(studentsOf), people),
    maximumInLms(run, source, records),
  );

  const candidates = everyone.candidates.filter((_it, at) => at % shard.count === shard.index - 1);
  const runner = new LabRunner(assignment, submissions, { seed, jail, outFolder, hangLimit });
  const of = hashOf(everyone.candidates.flatMap(studentsOf).map(({ id }) => id));
  const save = (students?: RunRecord["students"]) => {
    const kit = hashOf([runner.kit, run.parts, run.late, adjustments]);
    const kept = {
      people,
      groups,
      handedOut: [...layout.handedOut],
      adjustments,
      lateness: before?.lateness,
    };
    records.run.put(
      "run",
      { run, kit, shard: { ...shard, of }, ...kept, students },
      { flush: true },
    );
  };
  if (before?.students) rememberGrades(() => readClass(outFolder), records);
  // Written first, so that an interrupted run resumes with its seed.
  save();
  await runner.runAll(candidates, jobs, show);
  run.notes.unshift(...everyone.notes, ...submissions.notes.sort());
  save(candidates.map(({ student: { id, name }, members }) => ({ id, name, members })));
  return { ...runner.counts, earlier: everyone.earlier.length };
}

/** `merge` of 0.1.0 left such a folder. Its students would be lost. */
function refuseGradesWithoutRecords(out: string): void {
  const has = (name: string) => existsSync(join(out, name));
  if (has("records/students") || !has("results.json") || !has("grades.csv")) return;
  const advice = "Merge its shards into it again, or use another --out.";
  throw new UsageError(`${out} has grades, but not the records behind them. ${advice}`);
}

/** Late work is added to the class. A forgotten option must not change everyone else's grade. */
function checkAddition(before: ClassRun, now: ClassRun, options: ClassOptions): void {
  const start = `${options.out} has students who are not in this download`;
  if (options.shard && options.shard.count > 1) {
    throw new UsageError(`${start}. Add late work to the merged folder, without --shard.`);
  }
  const terms = ({ title, points, finalWeight, parts, late, labs }: ClassRun) => [
    ...[title, points, finalWeight, parts, late],
    labs.map(({ id, weight, privateChecks, checkPoints }) => [
      id,
      weight,
      privateChecks,
      checkPoints,
    ]),
  ];
  if (options.course || options.labs || hashOf(terms(before)) === hashOf(terms(now))) return;
  const labs = before.labs.map(({ id }) => id).join(",");
  throw new UsageError(`${start}. Give their --course again, or --labs ${labs}.`);
}

/** Students' work and grades are nobody else's to read. */
export function makeOutFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new UsageError(
      diskProblem(error) ?? `${path} cannot be made a folder: ${(error as Error).message}`,
    );
  }
}
