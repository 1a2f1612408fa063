import { paragraphs } from "../../engine/report/terminal.ts";
import { color, plain, plural, wrap } from "../../engine/report/text.ts";
import { type ClassRun, hasGrade } from "../result.ts";
import { comparedWith, howAlike, whoIsAlike } from "../similar/leads.ts";
import type { Similarities } from "../similar/similarities.ts";
import type { Change } from "./changes.ts";
import { byKind, type Flags } from "./flags.ts";
import type { Gradebook } from "./gradebooks.ts";
import { medianPercent } from "./rows.ts";
import type { Written } from "./write.ts";

const MOST_LISTED = 20;
const MOST_LEADS = 10;

/** What the instructor reads when a run ends. `effort` says how much had to be run. */
export function summary(run: ClassRun, written: Written, folder: string, effort?: string): string {
  const { rows, gradebooks, changes, files, flags, similarities } = written;
  const graded = rows.filter(({ status }) => hasGrade(status)).length;
  const median = medianPercent(rows);
  const headline = `Graded ${graded} of ${plural(rows.length, "student")}`;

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
    flagLines(flags),
    leadLines(similarities),
    changeLines(changes),
    ...flags.warnings.map((warning) => wrap(plain(warning), 0).map(color.yellow)),
    ...[...gradebooks].map(([name, { kept }]) => keptLines(name, kept)),
    wrap(`Confinement: ${run.confinement.says}`, 0).map(color.dim),
    [...advice.flatMap((line) => wrap(plain(line), 0)), `In ${plain(folder)}: ${files.join(", ")}`],
    ...[...gradebooks.values()]
      .flatMap(({ warnings }) => warnings)
      .map((warning) => wrap(plain(warning), 0).map(color.yellow)),
  ]);
}

/** Each kind has its share of the lines, so that many of one kind hide no other. */
function flagLines(flags: Flags): string[] {
  const kinds = byKind(flags);
  const room =
    flags.students.length > MOST_LISTED ? Math.ceil(MOST_LISTED / kinds.length) : MOST_LISTED;
  return kinds.flatMap(([kind, some]) => {
    const label = (kind === "note" ? color.dim : color.yellow)(kind.padEnd(9));
    const lines = some
      .slice(0, room)
      .flatMap(({ row, why }) => [`${label} ${plain(row.name)}`, ...wrap(plain(why), 10)]);
    const more = some.length - room;
    return more > 0 ? [...lines, `${label} and ${more} more in report.html`] : lines;
  });
}

function leadLines(similarities: Similarities): string[] {
  const { pairs, reference, earlier } = similarities;
  const label = color.yellow("similar  ");
  const lines = [pairs, reference].flatMap((leads) => [
    ...leads
      .slice(0, MOST_LEADS)
      .flatMap((lead) => [`${label} ${plain(whoIsAlike(lead))}`, ...wrap(howAlike(lead), 10)]),
    ...(leads.length > MOST_LEADS
      ? [`${label} and ${leads.length - MOST_LEADS} more in similarity.csv`]
      : []),
  ]);
  const remarks = [
    lines.length > 0 && "Similar code does not prove copying. report.html shows it side by side.",
    earlier.length > 0 && comparedWith(similarities),
  ];
  return [...lines, ...remarks.flatMap((remark) => (remark ? wrap(remark, 0) : []))];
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
