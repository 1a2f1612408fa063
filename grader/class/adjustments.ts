// The instructor's table of exceptions and of marks given by hand.

import { basename } from "node:path";
import { UsageError } from "../engine/course/errors.ts";
import { decimal, headingKey, readSheet } from "./csv.ts";
import { readDate, showDate, splitZone } from "./dates.ts";
import { pointsPossible } from "./out/rows.ts";
import type { ClassRun, Student } from "./result.ts";

/** One cell of a table, as it was written. */
export interface Adjustment {
  student: string;
  /** One of `COLUMNS`, or the name of a part that is graded by hand. */
  column: string;
  cell: string;
  reason: string;
  /** The name of the table's file. */
  table: string;
  /** The student's id in this run. It changes when someone who was missing hands in. */
  id?: string;
}

export interface AdjustmentTable {
  name: string;
  adjustments: Adjustment[];
  ignoredColumns: string[];
}

export const COLUMNS = ["grade", "add", "due", "submitted"];
const NEED_A_REASON = ["grade", "add", "due"];
const MAX_TITLE_ROWS = 10;

export function readAdjustments(file: string, { parts = [] }: ClassRun): AdjustmentTable {
  const { rows } = readSheet(file);
  const known = [...COLUMNS, ...parts.map(({ name }) => name)];
  const columnOf = (heading: string) => known.find((it) => headingKey(it) === headingKey(heading));
  const position = (row: string[], name: string) => row.map(headingKey).indexOf(name);
  const top = rows
    .slice(0, MAX_TITLE_ROWS)
    .findIndex((row) => position(row, "student") >= 0 && row.some(columnOf));
  const expected = `student, reason and any of ${known.join(", ")}`;
  if (top < 0) throw new UsageError(`${file} needs a row with the headings ${expected}.`);

  const [headings = [], ...lines] = rows.slice(top);
  const table = basename(file);
  const adjustments = lines.flatMap((line) => {
    const [student = "", reason = ""] = ["student", "reason"].map(
      (it) => line[position(headings, it)],
    );
    const mistake = (what: string) =>
      new UsageError(`${file}: the row "${line.join(", ")}" ${what}.`);
    const found = headings.flatMap((heading, at): Adjustment[] => {
      const [column, cell] = [columnOf(heading), line[at]?.replace(/^'/, "")];
      return column && cell ? [{ student, column, cell, reason, table }] : [];
    });
    if (line.slice(headings.length).some(Boolean)) {
      throw mistake("has more cells than there are headings. Put quotes round a cell with a comma");
    }
    if (found.length > 0 && !student) throw mistake("names no student");
    if (found.length === 0 && reason) throw mistake(`has no value. The headings are ${expected}`);
    if (!reason && found.some(({ column }) => NEED_A_REASON.includes(column))) {
      throw mistake("needs a reason, in a column of that name");
    }
    return found;
  });
  const ignoredColumns = headings.filter(
    (it) => it && !columnOf(it) && !/^(student|reason)$/.test(headingKey(it)),
  );
  return { name: table, adjustments, ignoredColumns };
}

/**
 * The adjustments that hold from now on, each with its student's id. A table replaces the earlier
 * one of the same name, and whatever other tables said in the same column for the same student.
 */
export function adjustmentsInForce(
  run: ClassRun,
  stored: Adjustment[],
  tables: AdjustmentTable[],
  studentsNamed: (name: string) => Student[],
  maximumInLms?: number,
): Adjustment[] {
  const placeOf = ({ id, student, column }: Adjustment) => `${column}/${id ?? student}`;
  const withId = (adjustment: Adjustment): Adjustment => {
    const [first, second] = studentsNamed(adjustment.student);
    const isUnchanged = second && [first, second].some((it) => it?.id === adjustment.id);
    return isUnchanged ? adjustment : { ...adjustment, id: second ? undefined : first?.id };
  };
  let all = stored.map(withId);
  for (const { name, adjustments, ignoredColumns } of tables) {
    const added = adjustments.map(withId);
    const places = new Set<string>();
    for (const adjustment of added) {
      const { id, student, column } = adjustment;
      if (!id) throw new UsageError(`${name}: ${misfit(student, studentsNamed(student))}`);
      if (column !== "add" && places.has(placeOf(adjustment))) {
        throw new UsageError(`${name}: ${student} has two values for "${column}". Keep one.`);
      }
      places.add(placeOf(adjustment));
    }
    all = [...all.filter((it) => it.table !== name && !places.has(placeOf(it))), ...added];
    if (ignoredColumns.length > 0) {
      run.notes.push(`These columns of ${name} are not read: ${ignoredColumns.join(", ")}.`);
    }
  }
  for (const adjustment of all) {
    const { id, student, table } = adjustment;
    refuseUnclearPoints(adjustment, run, maximumInLms);
    // This throws for a cell that cannot be read.
    if (id) meaningOf(adjustment, run);
    else
      run.notes.push(
        `A row of ${table} no longer counts: ${misfit(student, studentsNamed(student))}`,
      );
  }
  return all;
}

function misfit(name: string, students: Student[]): string {
  if (students.length === 0)
    return `"${name}" fits nobody in the class. Write it as on the roster.`;
  return `"${name}" fits ${students.length} students. Write their login or id instead.`;
}

/** Points could be meant either way while the assignment has two maximums. */
function refuseUnclearPoints(
  { table, student, column, cell }: Adjustment,
  run: ClassRun,
  inLms?: number,
): void {
  const points = pointsPossible(run);
  const isInPoints = (column === "grade" || column === "add") && !/^(0|ex.*|.*%)$/i.test(cell);
  if (!isInPoints || inLms === undefined || inLms === points) return;
  throw new UsageError(
    `${table}: the ${cell} of ${student} could be out of ${points}, or of your gradebook's ${inLms}. ` +
      `Put "points: ${inLms}" in the course file, or write a percentage.`,
  );
}

/** What one cell says. Grades are in percent, and a part's mark is in its own points. */
export type Meaning =
  | { kind: "excused" }
  | { kind: "grade" | "add"; percent: number }
  | { kind: "due" | "submitted"; date: string }
  | { kind: "part"; name: string; score: number };

/** Undefined for a part that the course file no longer has. */
export function meaningOf(adjustment: Adjustment, run: ClassRun): Meaning | undefined {
  const { table, student, column, cell } = adjustment;
  const mistake = (why: string) => new UsageError(`${table}, "${column}" of ${student}: ${why}`);
  if (column === "due" || column === "submitted") {
    try {
      const { zone = "UTC" } = splitZone(run.late?.due ?? "");
      const read = readDate(cell, zone);
      if (column === "due" && run.late && read < readDate(run.late.due, zone)) {
        throw new UsageError(`${cell} is before the course's due date, ${run.late.due}.`);
      }
      const date = showDate(read);
      const hasZone = run.late || splitZone(cell).zone;
      return { kind: column, date: hasZone ? date : splitZone(date).local };
    } catch (error) {
      throw error instanceof UsageError ? mistake(error.message) : error;
    }
  }
  if (column === "grade" && /^ex(cused)?$/i.test(cell)) return { kind: "excused" };

  const part = run.parts?.find(({ name }) => name === column);
  if (!part && column !== "grade" && column !== "add") return undefined;
  const max = part?.max ?? pointsPossible(run);
  const [, sign, digits, percentSign] = /^([+−-]?)\s*(.*?)\s*(%?)$/s.exec(cell) ?? [];
  const size = decimal(digits);
  const isNegative = sign === "-" || sign === "−";
  if (size === undefined || (sign && column !== "add")) {
    const forms = { grade: "points, a percentage or EX", add: "points such as 5 or -2.5" }[column];
    throw mistake(`"${cell}" is not ${forms ?? `a mark from 0 to ${max}, or a percentage`}.`);
  }
  const percent = percentSign ? size : (100 * size) / max;
  if (percent > 100) throw mistake(`${cell} is more than the maximum, which is ${max}.`);
  if (column !== "grade" && column !== "add") {
    return { kind: "part", name: column, score: percentSign ? (size * max) / 100 : size };
  }
  return { kind: column, percent: isNegative ? -percent : percent };
}
