// Tells the grades that mcplab gave from those that someone set in the LMS, over any number of runs.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../../engine/pick/fingerprint.ts";
import { decimal, readSheet } from "../csv.ts";
import { type Grade, type GradebookRecord, Records } from "../records.ts";
import { participantId, readWorksheet } from "../worksheet.ts";

export type LmsName = "canvas" | "moodle";

export class GradeHistory {
  readonly record: GradebookRecord;
  /** An earlier run into this folder gave grades. */
  readonly isRegrade: boolean;
  /** What the folders of merged shards gave. */
  private readonly others: GradebookRecord[];

  constructor(record: GradebookRecord = emptyRecord(), others: GradebookRecord[] = []) {
    this.record = record;
    this.isRegrade = Object.keys(record.written).length > 0;
    this.others = others;
    // Until this folder has read an export itself, it goes by those that the shards read.
    for (const { setByHand, column } of record.exports.length === 0 ? others : []) {
      const foreign = Object.entries(setByHand).filter(([id, cell]) => !this.gave(id, cell));
      Object.assign(record.setByHand, Object.fromEntries(foreign));
      record.column ??= column;
    }
  }

  /** Takes in what the LMS holds for each student. False for an export that was read before. */
  readExport(cells: Record<string, string>, wholeFile: unknown): boolean {
    const { record } = this;
    const hash = hashOf([cells, wholeFile]);
    if (record.exports.includes(hash)) return false;
    record.exports.push(hash);
    for (const [id, cell] of Object.entries(cells)) {
      if (cell === "" || cell === "-" || this.gave(id, cell)) delete record.setByHand[id];
      else record.setByHand[id] = cell;
      // Older grades have left the LMS. Should one return, a person has put it back.
      const at = this.positionOf(id, cell);
      if (at > 0) record.written[id]?.splice(0, at);
    }
    return true;
  }

  gave(id: string, cell: string): boolean {
    const value = gradeIn(cell);
    return [this.record, ...this.others].some(({ written }) => written[id]?.includes(value));
  }

  /** The grades that mcplab gave after the one in this cell. */
  givenSince(id: string, cell = ""): Grade[] {
    return this.record.written[id]?.slice(this.positionOf(id, cell) + 1) ?? [];
  }

  /** Notes that the student gets this grade, or else returns the value that must stay. */
  give(id: string, grade: Grade): string | undefined {
    const { written, setByHand } = this.record;
    const value = setByHand[id];
    // An equal grade changes nothing, and does not make the value mcplab's.
    if (value !== undefined) return gradeIn(value) === grade ? undefined : value;
    if (written[id]?.at(-1) !== grade) written[id] = [...(written[id] ?? []), grade];
    return undefined;
  }

  private positionOf(id: string, cell: string): number {
    return this.record.written[id]?.lastIndexOf(gradeIn(cell)) ?? -1;
  }
}

function gradeIn(cell: string): Grade {
  return /^ex$/i.test(cell) ? "EX" : (decimal(cell) ?? Number.NaN);
}

/** Read it before the files in the folder are replaced. */
export function readHistory(lms: LmsName, folder: string, shards: string[] = []): GradeHistory {
  const recordIn = (each: string) =>
    new Records(each).gradebooks.find(lms) ?? fromFirstRelease(lms, each);
  return new GradeHistory(recordIn(folder), shards.map(recordIn));
}

function emptyRecord(): GradebookRecord {
  return { written: {}, setByHand: {}, exports: [] };
}

/**
 * 0.1.0 kept no record, but its last gradebook file is there. That may hold other values too: from
 * the worksheet, or typed in before the upload. Only those that agree with grades.csv are mcplab's.
 */
function fromFirstRelease(lms: LmsName, folder: string): GradebookRecord {
  const record = emptyRecord();
  const [gradebook, grades] = [join(folder, `${lms}.csv`), join(folder, "grades.csv")];
  if (!existsSync(gradebook) || !existsSync(grades)) return record;
  const [headings = [], ...rows] = readSheet(grades).rows;
  const cell = (row: string[], heading: string) => row[headings.indexOf(heading)];
  const graded = rows.filter((row) => cell(row, "status") === "graded");
  const percents = new Map(graded.map((row) => [cell(row, "id"), decimal(cell(row, "percent"))]));
  for (const { id = "", grade, maximum = 0 } of gradesIn(lms, gradebook)) {
    const percent = percents.get(id);
    if (grade === undefined || percent === undefined) continue;
    // Both files round to two decimals.
    const tolerance = 0.0051 * (1 + maximum / 100);
    if (Math.abs(grade - (maximum * percent) / 100) < tolerance) record.written[id] = [grade];
  }
  return record;
}

function gradesIn(lms: LmsName, file: string): { id?: string; grade?: number; maximum?: number }[] {
  if (lms === "canvas") {
    const [, possible, ...rows] = readSheet(file).rows;
    const maximum = decimal(possible?.at(-1));
    return rows.map((row) => ({ id: row[1], grade: decimal(row.at(-1)), maximum }));
  }
  const { rows, columns } = readWorksheet(file);
  return rows.map((row) => ({
    id: participantId(row[columns.identifier]),
    grade: decimal(row[columns.grade]),
    maximum: decimal(row[columns.maximum]),
  }));
}
