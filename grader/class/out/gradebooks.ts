// Only students whose status is "graded" get a grade. The rest are the instructor's to decide.

import { fraction } from "../../engine/report/text.ts";
import { csvText, decimal, headingKey } from "../csv.ts";
import type { ClassRun } from "../result.ts";
import type { Roster } from "../roster.ts";
import { participantId, type Worksheet } from "../worksheet.ts";
import { gradeOutOf, pointsPossible, type Row } from "./rows.ts";

export interface Gradebook {
  text: string;
  /** The students to whom it gives a grade. */
  filled: Row[];
  /** The column that it fills, where the file decides that. */
  column?: string;
}

/** A blank cell would erase a grade in Canvas, so a student without one gets no line. */
export function canvasGradebook(run: ClassRun, rows: Row[], roster?: Roster): Gradebook {
  const isOurs = (heading: string) =>
    [heading, heading.replace(/\(\d+\)$/, "")].map(headingKey).includes(headingKey(run.title));
  const [column, twin] = roster?.assignments.filter(({ heading }) => isOurs(heading)) ?? [];
  const { heading, points } =
    column && !twin ? column : { heading: run.title, points: pointsPossible(run) };
  const filled = rows.filter(({ status, canvasId }) => status === "graded" && canvasId);
  const text = csvText([
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading],
    ["Points Possible", "", "", "", "", points],
    ...filled.map((row) => [row.name, row.canvasId, "", "", "", gradeOutOf(points, row)]),
  ]);
  return { text, filled, column: `"${heading}", out of ${points}` };
}

export function moodleWorksheet(run: ClassRun, rows: Row[], worksheet: Worksheet): Gradebook {
  const { columns, delimiter } = worksheet;
  const graded = rows.filter(({ status, moodleId }) => status === "graded" && moodleId);
  const byId = new Map(graded.map((row) => [row.moodleId, row]));
  const filled: Row[] = [];
  const lines = worksheet.rows.map((cells, at) => {
    const row = at > 0 && byId.get(participantId(cells[columns.identifier]));
    if (!row) return cells;
    filled.push(row);
    const maximum = cells[columns.maximum] ?? "";
    const grade = gradeOutOf(decimal(maximum) ?? 0, row).toFixed(2);
    const line = [...cells];
    line[columns.grade] = maximum.includes(",") ? grade.replace(".", ",") : grade;
    // What the instructor has written there stays.
    const isOursToWrite = /^(mcplab: .*\.)?$/.test(cells[columns.feedback] ?? "");
    if (columns.feedback >= 0 && isOursToWrite) line[columns.feedback] = breakdown(run, row);
    return line;
  });
  return { text: csvText(lines, delimiter), filled };
}

function breakdown({ labs }: ClassRun, row: Row): string {
  const parts = row.labs.map((points, at) => `${labs[at]?.folder} ${fraction(points)}`);
  if (row.final) parts.push(`final ${fraction(row.final)}`);
  return `mcplab: ${parts.join(", ")}.`;
}
