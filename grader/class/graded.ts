// Reads the records of one finished run as a class.

import { join } from "node:path";
import { UsageError } from "../engine/course/errors.ts";
import { LABS } from "../engine/course/paths.ts";
import { type Code, TOO_LARGE } from "../engine/pick/code.ts";
import { copyNotice, total } from "../engine/score/result.ts";
import { FINAL_ANSWERS } from "../quiz/index.ts";
import { withGrade } from "./adjusted.ts";
import type { FileText } from "./intake/versions.ts";
import { everyoneIn, type Listed, recordFor } from "./members.ts";
import { Records } from "./records.ts";
import type { ClassRun, GradedClass, StudentResult } from "./result.ts";
import { withCheckPoints } from "./weights.ts";

export function readFinishedRun(folder: string) {
  const records = new Records(folder);
  const record = records.run.find("run");
  if (!record?.students) throw new UsageError(`${folder} holds no finished run of grade.`);
  return { folder, records, ...record, students: record.students };
}

export function readClass(folder: string): GradedClass {
  const { run, records, adjustments = [], lateness = {}, ...rest } = readFinishedRun(folder);
  const students = everyoneIn(rest.students);
  const recordNames = new Map(students.map(({ id, record }) => [id, record]));
  const { compare } = new Intl.Collator("en", { numeric: true });
  students.sort((a, b) => compare(a.name, b.name) || (a.id < b.id ? -1 : 1));
  return {
    run,
    *students() {
      for (const listed of students) {
        const student = beforeAdjustments(run, records, listed);
        const own = adjustments.filter((each) => each.id === listed.id);
        yield withGrade(run, student, own, lateness[student.moodleId ?? ""]);
      }
    },
    editedCode({ id }) {
      const files = Object.entries(records.students.get(recordNames.get(id) ?? id).files);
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

function beforeAdjustments(
  run: ClassRun,
  records: Records,
  listed: Listed,
): Omit<StudentResult, "percent"> {
  const record = recordFor(listed, records.students.get(listed.record));
  const { student, status, notes, final, upload, labs: names } = record;
  const labRecords = names.map((name) => records.labs.get(name));
  const labs = labRecords.map(({ result }, at) => withCheckPoints(result, run.labs[at]));
  const faults = labRecords.flatMap(({ fault, result }) =>
    fault ? [`The grader failed on ${result.folder}: ${fault}`] : [],
  );
  return {
    ...student,
    status: faults.length > 0 ? "fault" : status,
    notes: [...notes, ...faults, ...labs.filter(({ isCopy }) => isCopy).map(copyNotice)],
    ...total(labs),
    final,
    labs,
    upload: faults.length > 0 ? undefined : upload,
  };
}
