import { paragraphs } from "../../engine/report/terminal.ts";
import { color, plain, plural, wrap } from "../../engine/report/text.ts";
import { type ClassRun, hasGrade } from "../result.ts";
import type { Change } from "./changes.ts";
import type { Gradebook } from "./gradebooks.ts";
import { medianPercent, type Row } from "./rows.ts";
import type { Written } from "./write.ts";

const MOST_LISTED = 20;

/** What the instructor reads when a run ends. `effort` says how much had to be run. */
export function summary(run: ClassRun, written: Written, folder: string, effort?: string): string {
  const { rows, gradebooks, changes, files } = written;
  const graded = rows.filter(({ status }) => hasGrade(status)).length;
  const median = medianPercent(rows);
  const headline = `Graded ${graded} of ${plural(rows.length, "student")}`;

  const remarks = rows
    .filter(({ status, notes }) => notes.length > 0 && (status === "graded" || !hasGrade(status)))
    .sort((a, b) => Number(a.status === "graded") - Number(b.status === "graded"))
    .map(({ name, status, notes }) => [
      `${status === "graded" ? color.dim("note     ") : color.yellow(status.padEnd(9))} ${plain(name)}`,
      ...wrap(plain(notes.join(" ")), 10),
    ]);
  const more = remarks.length - MOST_LISTED;
  const needsWorksheet = rows.some(({ moodleId }) => moodleId) && !gradebooks.has("moodle.csv");
  const advice = [
    ...run.notes.slice(0, MOST_LISTED),
    ...[...gradebooks].map(([name, { filled, kept, column }]) => {
      const rest = rows.length - filled.length - kept.length;
      const left = rest > 0 ? ` It leaves ${rest} for you to decide.` : "";
      return `${name} has ${plural(filled.length, "grade")}${column ? ` for ${column}` : ""}.${left}`;
    }),
    ...written.notes,
    ...(needsWorksheet ? ["For a file that Moodle imports, run again with --worksheet."] : []),
  ];
  return paragraphs([
    [
      color.bold(headline) +
        (rows.some(({ status }) => status === "graded") ? `, median ${median.toFixed(0)}%` : ""),
      color.dim([`seed ${run.seed}`, effort].filter(Boolean).join(", ")),
    ],
    [
      ...remarks.slice(0, MOST_LISTED).flat(),
      ...(more > 0 ? [`and ${more} more in grades.csv`] : []),
    ],
    changeLines(changes),
    unknownLatenessLines(run, rows),
    ...[...gradebooks].map(([name, { kept }]) => keptLines(name, kept)),
    wrap(`Confinement: ${run.confinement.says}`, 0).map(color.dim),
    [...advice.flatMap((line) => wrap(plain(line), 0)), `In ${plain(folder)}: ${files.join(", ")}`],
    ...[...gradebooks.values()]
      .flatMap(({ warnings }) => warnings)
      .map((warning) => wrap(plain(warning), 0).map(color.yellow)),
  ]);
}

function changeLines(changes: Change[]): string[] {
  const lines = changes
    .slice(0, MOST_LISTED)
    .flatMap(({ name, from, to, why }) => [
      `${color.cyan("changed  ")} ${plain(name)}: ${from || "none"} → ${to || "none"}`,
      ...wrap(plain(why), 10),
    ]);
  const more = changes.length - MOST_LISTED;
  return more > 0 ? [...lines, `and ${more} more in changes.csv`] : lines;
}

function unknownLatenessLines({ late }: ClassRun, rows: Row[]): string[] {
  const names = rows.filter((row) => row.isLatenessUnknown).map(({ name }) => name);
  if (!late?.penalty || names.length === 0) return [];
  const advice = 'To apply it, give the time in a column "submitted" of the --adjust table.';
  const text = `The LMS says "late" and not by how much, so there is no penalty for ${names.join("; ")}.`;
  return wrap(plain(`${text} ${advice}`), 0).map(color.yellow);
}

function keptLines(file: string, kept: Gradebook["kept"]): string[] {
  if (kept.length === 0) return [];
  const start = `${file} leaves ${plural(kept.length, "grade")} alone that no run into this folder gave.`;
  return [
    ...wrap(`${start} To let mcplab replace one, clear it and export again.`, 0),
    ...kept.map(({ name, value, grade }) => {
      return `${color.yellow("kept     ")} ${plain(`${name}: ${value}, where mcplab gives ${grade}`)}`;
    }),
  ];
}
