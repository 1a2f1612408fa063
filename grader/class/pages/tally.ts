// Counts over a class, taken a student at a time. It grows with the checks, not with the students.

import {
  type CheckResult,
  isMistake,
  type LabResult,
  type Points,
} from "../../engine/score/result.ts";
import { clip } from "../../engine/wire/json.ts";
import {
  type ClassRun,
  type FinalScore,
  isBegun,
  isCounted,
  type Student,
  type StudentResult,
} from "../result.ts";
import { forFeedback } from "../withheld.ts";
import { byCause, cardsOf, MANY } from "./causes.ts";
import { checkAnchor } from "./parts.ts";

/** Different messages remembered for one check. A common one turns up among the first. */
const MOST_MESSAGES = 40;

export interface Symptom {
  message: string;
  /** False if their feedback withholds it: a private check, or one that ran beside a reference. */
  isTold: boolean;
  students: number;
  example: Pick<Student, "id" | "name">;
  /** Where the example's page shows it, or else its lab. */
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
  begun: number;
  checks: Map<string, CheckTally>;
  /** For each TODO, how many students have it as their first unfilled one. */
  stops: Map<string, number>;
}

export class Tally {
  students = 0;
  /** Those who answered any question of it. Only they count in `topics`. */
  tookFinal = 0;
  readonly labs = new Map<string, LabTally>();
  readonly mistakes = new Map<string, Mistake>();
  readonly topics = new Map<string, Required<FinalScore["topics"][number]>>();
  private readonly run: ClassRun;

  constructor(run: ClassRun) {
    this.run = run;
  }

  add({ id, name, status, labs, final }: StudentResult): void {
    if (!isCounted(status)) return;
    this.students++;
    for (const lab of labs) {
      this.addLab(lab);
      this.addMistakes({ id, name }, lab);
    }
    if (!final?.topics.some(({ max, blank = 0 }) => blank < max)) return;
    this.tookFinal++;
    for (const topic of final.topics) {
      const sum = entry(this.topics, topic.topic, { ...topic, score: 0, max: 0, blank: 0 });
      addPoints(sum, topic);
      sum.blank += topic.blank ?? 0;
    }
  }

  private addLab(lab: LabResult): void {
    const { id, folder, title, checks, todos } = lab;
    const empty = { score: 0, max: 0, full: 0, begun: 0, checks: new Map(), stops: new Map() };
    const tally = entry(this.labs, id, { id, folder, title, ...empty });
    addPoints(tally, lab);
    if (isBegun(lab)) tally.begun++;
    if (lab.score === lab.max) tally.full++;
    else if (todos[0]) {
      const label = clip(todos[0].label, 20);
      tally.stops.set(label, (tally.stops.get(label) ?? 0) + 1);
    }

    for (const check of checks) {
      const { id, title, category, status } = check;
      const none = { passed: 0, wrong: 0, unwritten: 0 };
      const counts = entry(tally.checks, id, { title, category, ...none });
      if (status === "pass" || status === "warn") counts.passed++;
      if (status === "fail") counts[isMistake(check) ? "wrong" : "unwritten"]++;
    }
  }

  private addMistakes(student: Symptom["example"], lab: LabResult): void {
    const { id, folder, checks } = lab;
    const cards = cardsOf(forFeedback(this.run, lab).checks.filter(isMistake));
    const counted = new Set<Mistake | Symptom>();
    const countOnce = (it: Mistake | Symptom) => {
      if (!counted.has(it)) it.students++;
      counted.add(it);
    };
    for (const [check, ...alike] of byCause(checks.filter(isMistake))) {
      const about = alike.length + 1 >= MANY ? undefined : { title: check.title, rule: check.rule };
      const first = { folder, check: about, students: 0, symptoms: new Map() };
      const mistake = entry(this.mistakes, checkAnchor(id, about ? check.id : ""), first);
      countOnce(mistake);

      const card = cards.find((some) => some.some((it) => it.id === check.id));
      const said = card?.[0].message;
      const isTold =
        card !== undefined && [check, check.onOwnCode].some((it) => it && it.message === said);
      const message = clip((isTold ? said : check.message) ?? "", 400);
      const key = `${isTold} ${message}`;
      if (!mistake.symptoms.has(key) && mistake.symptoms.size === MOST_MESSAGES) continue;
      const anchor = card ? checkAnchor(id, card[0].id) : folder;
      countOnce(
        entry(mistake.symptoms, key, { message, isTold, students: 0, example: student, anchor }),
      );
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
