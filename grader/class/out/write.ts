// Everything that `grade` and `merge` leave in the folder for people and their tools.

import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { retryWhileBusy } from "../../engine/course/busy-file.js";
import { moveIntoPlace } from "../../engine/course/disk.js";
import type { Findings } from "../pages/report/page.ts";
import { Pages } from "../pages/write.ts";
import { Records } from "../records.ts";
import type { ClassRun, GradedClass } from "../result.ts";
import type { EarlierClass } from "../similar/earlier.ts";
import { type Change, Changes, changesCsv } from "./changes.ts";
import { writeFeedbackZips } from "./feedback-zips.ts";
import { readHistory } from "./grade-history.ts";
import { canvasGradebook, type Gradebook, type Lms, moodleWorksheet } from "./gradebooks.ts";
import { JUNIT_END, JUNIT_START, junitSuite } from "./junit.ts";
import { gradesCsv, type Row, rowOf } from "./rows.ts";

export interface Written extends Findings {
  rows: Row[];
  /** By file name. */
  gradebooks: Map<string, Gradebook>;
  /** Since the run before this one. */
  changes: Change[];
  /** For the instructor, about the zips of feedback. */
  notes: string[];
  /** Names in the folder, in the order in which an instructor wants them. */
  files: string[];
}

export async function writeOutputs(
  graded: GradedClass,
  folder: string,
  lms: Lms,
  earlier: EarlierClass[] = [],
): Promise<Written> {
  const { run } = graded;
  const results = draft(join(folder, "results.json"));
  const junit = draft(join(folder, "junit.xml"));
  const pages = new Pages(graded, folder, earlier);
  const records = new Records(folder);
  const changes = new Changes(graded, records.changes.find("changes"));
  const rows: Row[] = [];

  // A student at a time, since a large class does not fit in memory.
  results.add(`${JSON.stringify(run).slice(0, -1)},"students":[`);
  junit.add(JUNIT_START);
  for (const student of graded.students()) {
    results.add(`${rows.length > 0 ? "," : ""}\n${JSON.stringify(student)}`);
    junit.add(junitSuite(student));
    pages.add(student);
    changes.add(student);
    rows.push(rowOf(student));
  }
  results.finish("\n]}\n");
  junit.finish(JUNIT_END);
  const gradebooks = writeGradebooks(run, rows, folder, lms);
  draft(join(folder, "grades.csv")).finish(gradesCsv(run, rows));

  const log = changes.finish();
  records.changes.put("changes", log, { flush: true });
  const { findings, reports } = pages.finish(rows, log.changes);
  if (log.changes.length > 0) reports["changes.csv"] = changesCsv(log);
  for (const [name, text] of Object.entries(reports)) draft(join(folder, name)).finish(text);
  const zips = await writeFeedbackZips(graded, rows, folder);
  const files = [
    ...["grades.csv", ...gradebooks.keys(), ...zips.files, "feedback/", ...Object.keys(reports)],
    ...["results.json", "junit.xml"],
  ];
  return { ...findings, rows, gradebooks, changes: changes.latest, notes: zips.notes, files };
}

function writeGradebooks(run: ClassRun, rows: Row[], folder: string, lms: Lms) {
  const { roster, worksheet, shards } = lms;
  const gradebooks = new Map<string, Gradebook>();
  for (const name of ["canvas", "moodle"] as const) {
    const history = readHistory(name, folder, shards);
    const gradebook =
      name === "canvas"
        ? rows.some(({ canvasId }) => canvasId) && canvasGradebook(run, rows, history, roster)
        : worksheet && moodleWorksheet(run, rows, history, worksheet);
    // Stored first, so that no file can hold a grade that is not remembered.
    if (gradebook || history.isRegrade) {
      new Records(folder).gradebooks.put(name, history.record, { flush: true });
    }
    const file = `${name}.csv`;
    const path = join(folder, file);
    // One from an earlier run would hold old grades.
    if (!gradebook) retryWhileBusy(path, () => rmSync(path, { force: true }));
    else {
      draft(path).finish(gradebook.text);
      gradebooks.set(file, gradebook);
    }
  }
  return gradebooks;
}

/** A file that appears under its name only when it is whole. */
function draft(path: string) {
  const descriptor = openSync(`${path}.part`, "w");
  const add = (text: string) => writeFileSync(descriptor, text);
  return {
    add,
    finish(text: string): void {
      add(text);
      closeSync(descriptor);
      moveIntoPlace(`${path}.part`, path);
    },
  };
}
