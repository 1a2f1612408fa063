// A student gets a grade only if it is final, and only where nobody else has given one.

import { fraction } from "../../engine/report/text.ts";
import { csvText, decimal, headingKey } from "../csv.ts";
import type { Grade, Records } from "../records.ts";
import { type ClassRun, hasGrade } from "../result.ts";
import type { CanvasColumn, Roster } from "../roster.ts";
import { participantId, type Worksheet } from "../worksheet.ts";
import type { GradeHistory } from "./grade-history.ts";
import { gradeFor, gradeOutOf, pointsPossible, type Row, stepText } from "./rows.ts";

export interface Lms {
  roster?: Roster;
  worksheet?: Worksheet;
  /** The folders that were merged. Their gradebook files may have been uploaded too. */
  shards?: string[];
}

export interface Gradebook {
  text: string;
  /** The students to whom it gives a grade. */
  filled: Row[];
  /** The students whose `value` in the LMS stays, with the grade that they would have got. */
  kept: { name: string; value: string; grade: Grade }[];
  /** What to know before the upload. */
  warnings: string[];
  /** The column that it fills, where the file decides that. */
  column?: string;
}

const MOODLE_OVERRIDE = '"Allow updating records that have been modified more recently"';

/** What the assignment is worth in the LMS, if that is known. */
export function maximumInLms(
  run: ClassRun,
  { roster, worksheet }: Lms,
  records: Records,
): number | undefined {
  if (worksheet) return decimal(worksheet.rows[1]?.[worksheet.columns.maximum]);
  const columns = [...(roster?.assignments ?? []), records.gradebooks.find("canvas")?.column ?? []];
  return columns.flat().find(isColumnOf(run))?.points;
}

function isColumnOf({ title }: ClassRun) {
  return ({ heading }: { heading: string }) =>
    [heading, heading.replace(/\(\d+\)$/, "")].map(headingKey).includes(headingKey(title));
}

/** A blank cell would erase a grade in Canvas, so a student without one gets no line. */
export function canvasGradebook(
  run: ClassRun,
  rows: Row[],
  history: GradeHistory,
  { assignments }: Pick<Roster, "assignments"> = { assignments: [] },
): Gradebook {
  const isOurs = isColumnOf(run);
  const named = assignments.filter(isOurs);
  const { record } = history;
  const [only, second] = named;
  if (only) record.column = second ? undefined : { heading: only.heading, points: only.points };
  const { heading = run.title, points = pointsPossible(run) } =
    record.column && isOurs(record.column) ? record.column : {};

  const cells = cellsOf(only ? named : assignments.filter((it) => holdsOurGrades(it, history)));
  const graded = rows.filter(({ status, canvasId }) => hasGrade(status) && canvasId);
  const isNew = cells && history.readExport(cells, assignments);
  const isBehind = graded.some(({ canvasId: id = "" }) => {
    return !(id in record.setByHand) && history.givenSince(id, cells?.[id]).length > 0;
  });
  const warnings = [];
  if (!only && assignments.length > 0) {
    const advice = "If Canvas has it under another name, make that the course file's title.";
    warnings.push(`The gradebook has no assignment "${run.title}". ${advice}`);
  }
  if (only && !only.points) {
    warnings.push(`The gradebook gives "${only.heading}" no points. Check that it has ${points}.`);
  }
  if (history.isRegrade && (!isNew || isBehind)) {
    warnings.push(
      "Grades that you have changed in Canvas since your last export would be overwritten. If " +
        "there are any, export the gradebook again and give it as --roster before you import.",
    );
  }

  const { filled, kept } = give(graded, history, (row) => [row.canvasId, gradeFor(points, row)]);
  const text = csvText([
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading],
    ["Points Possible", "", "", "", "", points],
    ...filled.map((row) => [row.name, row.canvasId, "", "", "", gradeFor(points, row)]),
  ]);
  return { text, filled, kept, warnings, column: `"${heading}", out of ${points}` };
}

/** An import lets the instructor choose another column. A whole number there could be chance. */
function holdsOurGrades({ cells }: CanvasColumn, history: GradeHistory): boolean {
  return Object.entries(cells).some(
    ([id, cell]) => history.gave(id, cell) && !Number.isInteger(decimal(cell)),
  );
}

/** If several assignments have the name, Canvas may fill any of them. */
function cellsOf(columns: CanvasColumn[]): Record<string, string> | undefined {
  const all = columns.flatMap(({ cells }) => Object.entries(cells));
  return columns[0] && Object.fromEntries([...all, ...all.filter(([, cell]) => cell !== "")]);
}

/** The dates stay as they are, so that Moodle still skips a grade that was changed after the download. */
export function moodleWorksheet(
  run: ClassRun,
  rows: Row[],
  history: GradeHistory,
  worksheet: Worksheet,
): Gradebook {
  const { columns, delimiter } = worksheet;
  const lines = worksheet.rows.map((cells) => [...cells]);
  const byId = new Map(lines.slice(1).map((it) => [participantId(it[columns.identifier]), it]));
  const cell = ({ moodleId }: Pick<Row, "moodleId">, column: number) =>
    byId.get(moodleId)?.[column] ?? "";
  const maximumOf = (row: Row) => decimal(cell(row, columns.maximum)) ?? 0;
  const grades = [...byId.keys()].map((moodleId) => [moodleId, cell({ moodleId }, columns.grade)]);
  history.readExport(Object.fromEntries(grades), worksheet.rows);

  const decided = rows.filter(({ status, moodleId }) => hasGrade(status) && byId.has(moodleId));
  const graded = decided.filter(({ status }) => status !== "excused");
  // Moodle skips a grade that is above the maximum.
  const gradeOf = (row: Row) => Math.min(maximumOf(row), gradeOutOf(maximumOf(row), row));
  const { filled, kept } = give(graded, history, (row) => [row.moodleId, gradeOf(row)]);
  const differs = (row: Row) => (grade?: Grade) => grade !== gradeOf(row);
  const behind = filled.filter((row) =>
    history.givenSince(row.moodleId ?? "", cell(row, columns.grade)).some(differs(row)),
  );
  const changed = filled.filter((row) => {
    const shown = decimal(cell(row, columns.grade));
    return shown !== undefined && differs(row)(shown);
  });
  const warnings = [];
  if (behind.length > 0) {
    warnings.push(
      "If you have uploaded an earlier moodle.csv, this worksheet is out of date, and Moodle will " +
        `skip the new grade of ${behind.map(({ name }) => name).join("; ")}. Download the worksheet ` +
        `again, and run this command with it. Do not tick ${MOODLE_OVERRIDE} for this file.`,
    );
  } else if (changed.length > 0 && worksheet.isTranslated) {
    warnings.push(
      "Moodle cannot read the dates of a translated worksheet, and may skip every changed grade. " +
        `If nobody has graded since you downloaded it, tick ${MOODLE_OVERRIDE} when you upload.`,
    );
  }

  const limits: [says: string, rows: Row[]][] = [
    [
      "A worksheet cannot excuse. In Moodle's gradebook, tick Excluded for",
      decided.filter(({ status }) => status === "excused"),
    ],
    [
      "Moodle takes no grade above the maximum, so that is what these get:",
      filled.filter(({ percent }) => percent > 100),
    ],
  ];
  for (const [says, some] of limits) {
    if (some.length > 0) warnings.push(`${says} ${some.map(({ name }) => name).join("; ")}.`);
  }

  for (const row of filled) {
    const line = byId.get(row.moodleId) ?? [];
    const grade = gradeOf(row).toFixed(2);
    const hasComma = cell(row, columns.maximum).includes(",");
    line[columns.grade] = hasComma ? grade.replace(".", ",") : grade;
    // What the instructor has written there stays.
    const isOursToWrite = /^(mcplab: .*\.)?$/s.test(cell(row, columns.feedback));
    if (columns.feedback >= 0 && isOursToWrite) line[columns.feedback] = breakdown(run, row);
  }
  return { text: csvText(lines, delimiter), filled, kept, warnings };
}

function give(
  rows: Row[],
  history: GradeHistory,
  placeOf: (row: Row) => [id: string | undefined, grade: Grade],
): Pick<Gradebook, "filled" | "kept"> {
  const result: Pick<Gradebook, "filled" | "kept"> = { filled: [], kept: [] };
  for (const row of rows) {
    const [id = "", grade] = placeOf(row);
    const value = history.give(id, grade);
    if (value === undefined) result.filled.push(row);
    else result.kept.push({ name: row.name, value, grade });
  }
  return result;
}

function breakdown({ labs }: ClassRun, row: Row): string {
  const parts = row.labs.map((points, at) => `${labs[at]?.folder} ${fraction(points)}`);
  if (row.final) parts.push(`final ${fraction(row.final)}`);
  for (const { name, score, max } of row.parts ?? []) parts.push(`${name} ${score ?? 0}/${max}`);
  parts.push(...(row.steps ?? []).map(stepText));
  return `mcplab: ${parts.join(", ")}.`;
}
