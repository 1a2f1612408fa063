// Counts over a class, taken a student at a time. It grows with the checks, not with the students.

import {
  type CheckResult,
  isMistake,
  type LabResult,
  type Points,
} from "../../engine/score/result.ts";
import { clip } from "../../engine/wire/json.ts";
import type { FinalScore, Student, StudentResult } from "../result.ts";
import { byCause, MANY } from "./causes.ts";
import { checkAnchor } from "./parts.ts";

/** Different messages remembered for one check. A common one turns up among the first. */
const MOST_MESSAGES = 40;

export interface Symptom {
  message: string;
  students: number;
  example: Pick<Student, "id" | "name">;
  /** Where the example's page shows it. */
  anchor: string;
}

export interface Mistake {
  folder: string;
  /** Absent where one cause fails many checks of the lab. */
  check?: Pick<CheckResult, "title" | "rule">;
  students: number;
  symptoms: Map<string, Symptom>;
}

interface CheckTally extends Pick<CheckResult, "title" | "category"> {
  passed: number;
  /** Failed on code that the student wrote. */
  wrong: number;
  /** Failed on an unfilled TODO, or was not run. */
  unwritten: number;
}

/** `score` and `max` are sums over the class. */
export interface LabTally extends Points, Pick<LabResult, "id" | "folder" | "title"> {
  full: number;
  checks: Map<string, CheckTally>;
  /** For each TODO, how many students have it as their first unfilled one. */
  stops: Map<string, number>;
}

/** Only students whose status is "graded" count, as in a gradebook. */
export class Tally {
  readonly labs = new Map<string, LabTally>();
  readonly mistakes = new Map<string, Mistake>();
  readonly topics = new Map<string, FinalScore["topics"][number]>();
  /** Ids of students whose code had to be stopped. */
  readonly hung = new Set<string>();

  add({ id, name, status, labs, final }: StudentResult): void {
    if (status !== "graded") return;
    for (const lab of labs) {
      this.addLab({ id, name }, lab);
      this.addMistakes({ id, name }, lab);
    }
    for (const topic of final?.topics ?? []) {
      addPoints(entry(this.topics, topic.topic, { ...topic, score: 0, max: 0 }), topic);
    }
  }

  private addLab(student: Symptom["example"], lab: LabResult): void {
    const { id, folder, title, checks, todos } = lab;
    const empty = { score: 0, max: 0, full: 0, checks: new Map(), stops: new Map() };
    const tally = entry(this.labs, id, { id, folder, title, ...empty });
    addPoints(tally, lab);
    if (lab.score === lab.max) tally.full++;
    else if (todos[0]) {
      const label = clip(todos[0].label, 20);
      tally.stops.set(label, (tally.stops.get(label) ?? 0) + 1);
    }

    for (const check of checks) {
      const { id, title, category, status } = check;
      const none = { passed: 0, wrong: 0, unwritten: 0 };
      const counts = entry(tally.checks, id, { title, category, ...none });
      if (check.hung) this.hung.add(student.id);
      if (status === "pass" || status === "warn") counts.passed++;
      if (status === "fail") counts[isMistake(check) ? "wrong" : "unwritten"]++;
    }
  }

  private addMistakes(student: Symptom["example"], { id, folder, checks }: LabResult): void {
    const counted = new Set<Mistake>();
    for (const [check, ...alike] of byCause(checks.filter(isMistake))) {
      const about = alike.length + 1 >= MANY ? undefined : { title: check.title, rule: check.rule };
      const first = { folder, check: about, students: 0, symptoms: new Map() };
      const mistake = entry(this.mistakes, checkAnchor(id, about ? check.id : ""), first);
      if (!counted.has(mistake)) mistake.students++;
      counted.add(mistake);

      const message = clip(check.message ?? "", 400);
      if (!mistake.symptoms.has(message) && mistake.symptoms.size === MOST_MESSAGES) continue;
      const symptom = { message, students: 0, example: student, anchor: checkAnchor(id, check.id) };
      entry(mistake.symptoms, message, symptom).students++;
    }
  }
}

function entry<Value>(map: Map<string, Value>, key: string, first: Value): Value {
  const value = map.get(key) ?? first;
  map.set(key, value);
  return value;
}

function addPoints(sum: Points, { score, max }: Points): void {
  sum.score += score;
  sum.max += max;
}
