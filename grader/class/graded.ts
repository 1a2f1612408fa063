// Reads the records of one finished run as a class.

import { join } from "node:path";
import { UsageError } from "../engine/course/errors.ts";
import { LABS } from "../engine/course/paths.ts";
import { type Code, TOO_LARGE } from "../engine/pick/code.ts";
import { copyNotice, type Points, total } from "../engine/score/result.ts";
import { FINAL_ANSWERS } from "../quiz/index.ts";
import type { FileText } from "./intake/versions.ts";
import { Records } from "./records.ts";
import type { ClassRun, GradedClass, StudentResult } from "./result.ts";

export function readFinishedRun(folder: string) {
  const records = new Records(folder);
  const record = records.run.find("run");
  if (!record?.students) throw new UsageError(`${folder} holds no finished run of grade.`);
  return { folder, records, ...record, students: record.students };
}

export function readClass(folder: string): GradedClass {
  const { run, records, students } = readFinishedRun(folder);
  const { compare } = new Intl.Collator("en", { numeric: true });
  students.sort((a, b) => compare(a.name, b.name) || (a.id < b.id ? -1 : 1));
  return {
    run,
    *students() {
      for (const { id } of students) yield studentResult(run, records, id);
    },
    editedCode({ id }) {
      const files = Object.entries(records.students.get(id).files);
      return asCode(files.filter(([key]) => key !== FINAL_ANSWERS));
    },
  };
}

/** Reports name these files as the student knows them: "labs/02-server/tools.ts". */
export function asCode(files: [string, FileText][]): Code {
  return new Map(
    files.map(([key, text]) => {
      const problem = text === null ? `${key} cannot be used: ${TOO_LARGE}.` : undefined;
      return [key, { path: join(LABS, key), text: text ?? "", problem }];
    }),
  );
}

function studentResult(run: ClassRun, records: Records, id: string): StudentResult {
  const { student, status, notes, final, labs: names } = records.students.get(id);
  const labRecords = names.map((name) => records.labs.get(name));
  const labs = labRecords.map(({ result }) => result);
  const faults = labRecords.flatMap(({ fault, result }) =>
    fault ? [`The grader failed on ${result.folder}: ${fault}`] : [],
  );
  return {
    ...student,
    status: faults.length > 0 ? "fault" : status,
    notes: [...notes, ...faults, ...labs.filter(({ isCopy }) => isCopy).map(copyNotice)],
    ...total(labs),
    percent: percentOf(run, labs, final),
    final,
    labs,
  };
}

/** The share of the grade that each lab and the final has. They add up to 1. */
export function weightsOf(
  run: Pick<ClassRun, "labs" | "finalWeight">,
  labs: { max: number }[],
): { labs: number[]; final: number } {
  const weights = labs.map(({ max }, at) => (max > 0 ? (run.labs[at]?.weight ?? max) : 0));
  const { finalWeight = 0 } = run;
  const whole = weights.reduce((sum, weight) => sum + weight, finalWeight) || 1;
  return { labs: weights.map((weight) => weight / whole), final: finalWeight / whole };
}

function percentOf(run: ClassRun, labs: Points[], final?: Points): number {
  const shares = weightsOf(run, labs);
  const earned = (share = 0, points?: Points) =>
    points?.max ? (share * points.score) / points.max : 0;
  const ofLabs = labs.reduce((sum, lab, at) => sum + earned(shares.labs[at], lab), 0);
  return Number((100 * (ofLabs + earned(shares.final, final))).toFixed(8));
}
