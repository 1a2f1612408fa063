import { CATEGORIES } from "../../engine/course/lab.ts";
import { type Points, total } from "../../engine/score/result.ts";
import { type Cell, csvText, rounded } from "../csv.ts";
import type { Grade } from "../records.ts";
import { type ClassRun, type GradeStep, isBegun, type StudentResult } from "../result.ts";

/** A student without the checks: small enough to keep for a whole class. */
export interface Row extends Omit<StudentResult, "labs"> {
  labs: (Points & { isBegun: boolean })[];
  categories: Record<string, Points>;
}

export function rowOf({ labs, ...student }: StudentResult): Row {
  const inCategory = CATEGORIES.map((name) => [
    name,
    total(labs.flatMap(({ categories }) => categories[name] ?? [])),
  ]);
  return {
    ...student,
    labs: labs.map((lab) => ({ score: lab.score, max: lab.max, isBegun: isBegun(lab) })),
    categories: Object.fromEntries(inCategory),
  };
}

/** What the assignment is worth, unless a gradebook says otherwise. */
export function pointsPossible({ points, labs }: Pick<ClassRun, "points" | "labs">): number {
  const isWeighted = labs.some(({ weight }) => weight !== undefined);
  return points ?? (isWeighted ? 100 : labs.reduce((sum, { max }) => sum + max, 0));
}

export function gradeOutOf(points: number, { percent }: Pick<Row, "percent">): number {
  return rounded((points * percent) / 100);
}

/** What a gradebook gets. */
export function gradeFor(points: number, row: Pick<Row, "percent" | "status">): Grade {
  return row.status === "excused" ? "EX" : gradeOutOf(points, row);
}

export function stepText({ what, reason }: GradeStep): string {
  return reason ? `${what} (${reason})` : what;
}

/** Of those whose work was graded. */
export function medianPercent(rows: Row[]): number {
  return median(rows.filter(({ status }) => status === "graded").map(({ percent }) => percent));
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

export function gradesCsv(run: ClassRun, rows: Row[]): string {
  const hasFinal = Boolean(run.finalWeight) || rows.some(({ final }) => final);
  const categories = CATEGORIES.filter((name) => rows.some((row) => row.categories[name]?.max));
  const hasGroups = rows.some(({ group }) => group);
  const hasSteps = rows.some(({ steps }) => steps?.length);
  const points = pointsPossible(run);
  const headings = [
    ...["name", "id", "status", "late", "score", "max", "percent", "grade"],
    ...run.labs.map(({ folder }) => folder),
    ...(hasFinal ? ["final"] : []),
    ...categories,
    ...(run.parts ?? []).map(({ name }) => name),
    "notes",
    ...(hasSteps ? ["earned", "adjustments"] : []),
    ...(hasGroups ? ["group"] : []),
  ];
  const lines = rows.map((row): Cell[] => {
    // The grader's fault is nobody's zero.
    const marks = (cells: Cell[]) => (row.status === "fault" ? cells.map(() => undefined) : cells);
    return [
      ...[row.name, row.canvasId ?? row.moodleId ?? row.id, row.status, row.late ? "late" : ""],
      ...marks([
        ...[row.score, row.max, rounded(row.percent), gradeFor(points, row)],
        ...row.labs.map(({ score }) => score),
        ...(hasFinal ? [row.final?.score] : []),
        ...categories.map((name) => row.categories[name]?.score),
        ...(row.parts ?? []).map(({ score }) => score),
      ]),
      row.notes.join(" "),
      ...(hasSteps
        ? [gradeOutOf(points, { percent: row.earned ?? 0 }), row.steps?.map(stepText).join(". ")]
        : []),
      ...(hasGroups ? [row.group] : []),
    ];
  });
  return csvText([headings, ...lines]);
}
