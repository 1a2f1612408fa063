// From what a student's work has earned to their grade: marks given by hand, lateness, exceptions.

import { plural } from "../engine/report/text.ts";
import { type Adjustment, type Meaning, meaningOf } from "./adjustments.ts";
import { rounded } from "./csv.ts";
import { MINUTES_PER_DAY, readDate, showMinutes } from "./dates.ts";
import { gradeOutOf, pointsPossible } from "./out/rows.ts";
import { type ClassRun, type GradeStep, isScored, type StudentResult } from "./result.ts";
import { percentEarned } from "./weights.ts";

/** Minutes after the due date, by the LMS. "unknown": it says only that the work is late. */
export type Lateness = number | "unknown";

type Entry = Meaning & { reason?: string };

export function withGrade(
  run: ClassRun,
  student: Omit<StudentResult, "percent">,
  adjustments: Adjustment[],
  lateness: Lateness | undefined = student.late ? "unknown" : undefined,
): StudentResult {
  const entries = adjustments.flatMap((adjustment): Entry[] => {
    const meaning = meaningOf(adjustment, run);
    return meaning ? [{ ...meaning, reason: adjustment.reason || undefined }] : [];
  });
  const parts = run.parts?.map(({ name, max }) => {
    const mark = entries.filter((it) => it.kind === "part").find((it) => it.name === name);
    return { name, max, score: mark?.score, reason: mark?.reason };
  });
  const earned = exact(percentEarned(run, { ...student, parts }));
  const points = pointsPossible(run);
  const inPoints = (percent: number) => gradeOutOf(points, { percent });
  let { status } = student;
  let percent = earned;
  const steps: GradeStep[] = [];
  const step = (what: string, reason?: string, result = percent) => {
    percent = exact(Math.max(0, result));
    steps.push({ what, reason, percent });
  };

  const extension = entries.findLast((it) => it.kind === "due");
  if (extension && "date" in extension) step(`Due on ${extension.date}`, extension.reason);
  const late = status === "missing" ? undefined : minutesLate(run, entries, lateness);
  if (late === "unknown")
    step("Marked late in the LMS, which does not say by how much. No penalty");
  else if (late) {
    const { says, penalty } = penaltyFor(run, late);
    step(`${showMinutes(late)} late. ${says}`, undefined, percent - penalty);
  }

  for (const entry of entries) {
    if (entry.kind !== "add") continue;
    const what = `${plural(inPoints(Math.abs(entry.percent)), "point")} ${entry.percent < 0 ? "taken off" : "added"}`;
    step(what, entry.reason, percent + entry.percent);
  }
  const decision = entries.find(({ kind }) => kind === "grade" || kind === "excused");
  const unmarked = parts?.filter(({ score }) => score === undefined).map(({ name }) => name) ?? [];
  const notes = [...student.notes];
  if (decision?.kind === "grade") {
    step(`Set to ${inPoints(decision.percent)} of ${points}`, decision.reason, decision.percent);
    status = isScored(status) ? "graded" : "set";
  } else if (decision) {
    step("Excused", decision.reason);
    status = "excused";
  } else if (status === "graded" && unmarked.length > 0) {
    notes.push(`No mark yet for ${unmarked.join(", ")}.`);
    status = "pending";
  }
  const isLatenessUnknown = (late === "unknown" && !decision) || undefined;
  return {
    ...student,
    status,
    notes,
    late: Boolean(late),
    isLatenessUnknown,
    parts,
    earned,
    steps,
    percent,
  };
}

/** After this student's own due date. A time in the table wins over the LMS. */
function minutesLate(run: ClassRun, entries: Entry[], byLms?: Lateness): Lateness | undefined {
  if (!run.late) return byLms;
  const minutesAt = (date: string) => readDate(date, "UTC").toMillis() / 60_000;
  const due = minutesAt(run.late.due);
  const afterDue = (kind: string) => {
    const entry = entries.find((it) => it.kind === kind);
    return entry && "date" in entry ? minutesAt(entry.date) - due : undefined;
  };
  const late = afterDue("submitted") ?? byLms;
  return typeof late === "number" ? Math.max(0, late - (afterDue("due") ?? 0)) : late;
}

/** In percent of the assignment's maximum, for each day that has begun. */
function penaltyFor({ late }: ClassRun, minutes: number): { says: string; penalty: number } {
  if (!late?.penalty) return { says: "No penalty", penalty: 0 };
  if (minutes <= late.graceMinutes) return { says: "Within the grace period", penalty: 0 };
  const days = Math.ceil(minutes / MINUTES_PER_DAY);
  const penalty = days * late.penalty;
  return { says: `${rounded(Math.min(100, penalty))}% off, for ${plural(days, "day")}`, penalty };
}

/** Without the noise of binary fractions, which could change how a grade is rounded. */
function exact(percent: number): number {
  return Number(percent.toFixed(8));
}
