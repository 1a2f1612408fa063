// What the instructor should look at first: each grade that is absent, or that may have another
// cause than what the student knows. The report and the terminal's summary show the same.

import { plural } from "../../engine/report/text.ts";
import { isMistake, type LabResult, total } from "../../engine/score/result.ts";
import { clip } from "../../engine/wire/json.ts";
import { byCause, MANY } from "../pages/causes.ts";
import type { Tally } from "../pages/tally.ts";
import { type ClassRun, hasGrade, isCounted, type StudentResult } from "../result.ts";
import { percentEarned } from "../weights.ts";
import { median, type Row } from "./rows.ts";

/** The most urgent first. Five of them are statuses. */
export const FLAG_KINDS = [
  "fault",
  "ambiguous",
  "refused",
  "no build",
  "hung",
  "one cause",
  "low",
  "not begun",
  "missing",
  "pending",
  "note",
] as const;

export type FlagKind = (typeof FLAG_KINDS)[number];

export interface Flag {
  row: Row;
  /** The most urgent of their reasons. */
  kind: FlagKind;
  why: string;
}

export interface Flags {
  /** The most urgent first. */
  students: Flag[];
  /** About no one student. */
  warnings: string[];
}

type Reason = [kind: FlagKind, says: string];

const LOW_PERCENT = 25;
/** So many must get a check wrong, and nobody right, before the check itself is in doubt. */
const DOUBTING_STUDENTS = 5;
const MOST_NAMED = 5;

/** Takes the students one at a time, and keeps a few lines of those whose code gives cause. */
export class FlagFinder {
  private readonly run: ClassRun;
  private readonly reasons = new Map<string, Reason[]>();

  constructor(run: ClassRun) {
    this.run = run;
  }

  add({ id, status, labs }: StudentResult): void {
    const reasons = isCounted(status) || status === "ambiguous" ? reasonsInCode(labs) : [];
    if (reasons.length > 0) this.reasons.set(id, reasons);
  }

  finish(rows: Row[], tally: Tally): Flags {
    const counted = rows.filter(({ status }) => isCounted(status));
    const usual = median(counted.map((row) => this.workPercent(row)));
    const begunByMost = this.run.labs.map(
      (_lab, at) => counted.filter(({ labs }) => labs[at]?.isBegun).length >= counted.length / 2,
    );
    const students = rows.flatMap((row): Flag[] => {
      const reasons = [
        ...reasonsInStatus(row),
        ...(this.reasons.get(row.id) ?? []),
        ...(isCounted(row.status) ? this.reasonsInScore(row, usual, begunByMost) : []),
      ].sort(([a], [b]) => urgency(a) - urgency(b));
      const [first] = reasons;
      const why = reasons.flatMap(([, says]) => says || []).join(" ");
      return first ? [{ row, kind: first[0], why }] : [];
    });
    return {
      students: students.sort((a, b) => urgency(a.kind) - urgency(b.kind)),
      warnings: [...checkWarnings(tally), ...latenessWarning(this.run, rows)],
    };
  }

  /** Of the labs and the final, since a part that is graded by hand may have no mark yet. */
  private workPercent({ labs, final }: Row): number {
    return percentEarned({ ...this.run, parts: undefined }, { labs, final });
  }

  private reasonsInScore(row: Row, usual: number, begunByMost: boolean[]): Reason[] {
    const reasons: Reason[] = [];
    const work = this.workPercent(row);
    const whole = (percent: number) => `${Math.floor(percent)}%`;
    if (work < Math.max(LOW_PERCENT, usual / 2)) {
      reasons.push([
        "low",
        `The automatic score is ${whole(work)}, and its median in the class is ${whole(usual)}.`,
      ]);
    } else if (row.status === "graded" && row.percent < LOW_PERCENT) {
      reasons.push([
        "low",
        `The automatic score is ${whole(work)}, but the grade is ${whole(row.percent)}.`,
      ]);
    }
    const untouched = this.run.labs.filter((_lab, at) => begunByMost[at] && !row.labs[at]?.isBegun);
    if (untouched.length > 0) {
      reasons.push([
        "not begun",
        `No work was found on ${named(untouched.map((it) => it.folder))}.`,
      ]);
    }
    return reasons;
  }
}

/** The flags of each kind that there is, the most urgent first. */
export function byKind({ students }: Flags): [FlagKind, Flag[]][] {
  return FLAG_KINDS.flatMap((kind): [FlagKind, Flag[]][] => {
    const flags = students.filter((flag) => flag.kind === kind);
    return flags.length > 0 ? [[kind, flags]] : [];
  });
}

function urgency(kind: FlagKind): number {
  return FLAG_KINDS.indexOf(kind);
}

function reasonsInStatus({ status, notes }: Row): Reason[] {
  const says = notes.join(" ");
  if (!hasGrade(status)) return [[status, says]];
  return status === "graded" && says ? [["note", says]] : [];
}

function reasonsInCode(labs: LabResult[]): Reason[] {
  const reasons: Reason[] = [];
  const add = (kind: FlagKind, says: (folders: string) => string, found: LabResult[]) => {
    if (found.length > 0) reasons.push([kind, says(named(found.map(({ folder }) => folder)))]);
  };
  const buildProblem = ({ checks }: LabResult) => checks.find(({ cause }) => cause === "build");
  const hasHung = ({ checks }: LabResult) => checks.some(({ hung }) => hung);
  const mainCause = ({ checks, max }: LabResult) =>
    byCause(checks.filter(isMistake)).find((it) => it.length >= MANY && total(it).max >= max / 2);

  const broken = labs.filter(buildProblem);
  const { message = "", location } = broken.map(buildProblem)[0] ?? {};
  // The message speaks to the student.
  const problem = clip(message.replace(/^Your code does not build\. /, ""), 200);
  const place = location ? ` (${clip(location, 200)})` : "";
  add(
    "no build",
    (folders) => `The code of ${folders} does not build: ${problem}${place}.`,
    broken,
  );
  add("hung", (folders) => `Their code hung in ${folders}, and was stopped.`, labs.filter(hasHung));
  const costly = labs.filter((lab) => !buildProblem(lab) && !hasHung(lab) && mainCause(lab));
  const cause = clip(costly.map(mainCause)[0]?.[0].message ?? "", 200);
  add("one cause", (folders) => `One cause costs half or more of ${folders}: "${cause}"`, costly);
  const blocked = labs.filter(({ blockedBy }) => blockedBy);
  const bound = "is a lower bound, since an earlier lab fails and its reference is absent.";
  add("note", (folders) => `The score in ${folders} ${bound}`, blocked);
  return reasons;
}

function checkWarnings({ labs }: Tally): string[] {
  const all = [...labs.values()];
  const untouched = all.filter(({ begun }) => begun === 0).map(({ folder }) => folder);
  const neverPassed = all.flatMap(({ id: lab, checks }) =>
    [...checks]
      .filter(([, { passed, wrong }]) => passed === 0 && wrong >= DOUBTING_STUDENTS)
      .map(([id]) => `${lab}/${id}`),
  );
  return [
    untouched.length > 0 &&
      `Nobody has work on ${named(untouched)}, which counts in every grade. --labs chooses the labs.`,
    neverPassed.length > 0 &&
      `Nobody passes ${plural(neverPassed.length, "check")}: ${named(neverPassed)}. The course file can drop one.`,
  ].filter((warning) => warning !== false);
}

function latenessWarning({ late }: ClassRun, rows: Row[]): string[] {
  const names = rows.filter((row) => row.isLatenessUnknown).map(({ name }) => name);
  if (!late?.penalty || names.length === 0) return [];
  const advice = 'To apply it, give the time in a column "submitted" of the --adjust table.';
  const text = `The LMS says "late" and not by how much, so there is no penalty for ${names.join("; ")}.`;
  return [`${text} ${advice}`];
}

function named(names: string[]): string {
  const rest = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
