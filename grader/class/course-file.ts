// The assignment: which labs, what they weigh, and what the instructor adds in private.

import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as v from "valibot";
import { findLab } from "../engine/course/catalogue.ts";
import { type DataFile, Format, readDataFile, Text } from "../engine/course/data-file.ts";
import { COLUMNS } from "./adjustments.ts";
import { headingKey } from "./csv.ts";
import { DATE_EXAMPLE, minutesIn, readDate, showDate, splitZone } from "./dates.ts";
import type { ClassRun } from "./result.ts";

export interface CourseFile {
  title?: string;
  points?: number;
  seed?: number;
  /** Lab ids. Absent: all labs. */
  labs?: string[];
  /** By lab id, for all of the labs or for none. */
  weights?: Record<string, number>;
  finalWeight?: number;
  /** Lab id to the path of a module with more checks. */
  checks: Record<string, string>;
  /** The path of a folder with the instructor's own final. */
  questions?: string;
  parts?: ClassRun["parts"];
  late?: ClassRun["late"];
  revealsPrivateChecks?: boolean;
  /** The path of a table of adjustments. */
  adjust?: string;
  /** By lab id, then by check id. */
  checkPoints: Record<string, Record<string, number>>;
}

const MAX_KILOBYTES = 64;
/** Three times 33.3% is meant as the whole. */
const PERCENT_TOLERANCE = 0.2;

const amount = (form: RegExp, message: string) =>
  v.pipe(
    Text,
    v.regex(form, message),
    v.transform((text) => Number.parseFloat(text)),
  );
const Weight = v.pipe(
  Text,
  v.regex(/^\d{1,9}(\.\d+)? ?%?$/, "Expected a weight such as 2, 0.25 or 25%."),
  v.transform((text) => ({ value: Number.parseFloat(text), isPercent: text.endsWith("%") })),
);

const Maximum = amount(/^(?=.*[1-9])\d{1,9}(\.\d+)?$/, "Expected a number such as 100.");

const Schema = v.strictObject({
  format: v.optional(Format),
  title: v.optional(Text),
  points: v.optional(Maximum),
  seed: v.optional(amount(/^\d{1,15}$/, "Expected a whole number.")),
  labs: v.optional(
    v.lazy((labs) =>
      Array.isArray(labs)
        ? v.array(Text)
        : v.record(Text, Weight, "Expected a list of labs, or a weight for each."),
    ),
  ),
  final: v.optional(Weight),
  checks: v.optional(v.record(Text, Text, "Expected a file for each lab."), {}),
  questions: v.optional(Text),
  parts: v.optional(
    v.record(
      Text,
      v.strictObject({ weight: Weight, max: Maximum }, "Expected a weight and a max."),
    ),
    {},
  ),
  due: v.optional(Text),
  grace: v.optional(Text),
  penalty: v.optional(amount(/^(100|\d\d?(\.\d+)?) ?%$/, "Expected a percentage such as 10%.")),
  adjust: v.optional(Text),
  reveal: v.optional(v.pipe(Text, v.regex(/^(true|false|yes|no)$/i, "Expected true or false."))),
  drop: v.optional(v.array(Text, "Expected a list of checks, such as [server/ping]."), []),
  reweight: v.optional(v.record(Text, amount(/^\d{1,4}(\.\d+)?$/, "Expected its points.")), {}),
});

export function readCourseFile(file?: string): CourseFile {
  if (file === undefined) return { checks: {}, checkPoints: {} };
  const { data, mistake } = readDataFile(file, Schema, MAX_KILOBYTES, /^[ \t]*#\S/);
  const { title, points, seed, labs = [], final } = data;

  function idOf(name: string, ...place: unknown[]): string {
    try {
      return findLab(name).id;
    } catch (error) {
      throw mistake(place, (error as Error).message);
    }
  }
  function beside(path: string, ...place: unknown[]): string {
    const found = resolve(dirname(file ?? ""), path.replaceAll("\\", "/"));
    if (!existsSync(found)) throw mistake(place, `There is no ${found}.`);
    return found;
  }

  const isList = Array.isArray(labs);
  const ids = (isList ? labs : Object.keys(labs)).map((n, i) => idOf(n, "labs", isList ? i : n));
  const repeated = ids.find((id, at) => ids.indexOf(id) < at);
  if (repeated) throw mistake(["labs"], `The lab "${repeated}" is named twice.`);
  const others = [final ?? [], Object.values(data.parts).map(({ weight }) => weight)].flat();
  if (data.labs && ids.length + others.length === 0)
    throw mistake(["labs"], "Name at least one lab.");
  const hasNoLabs = others.length > 0 && ids.length === 0 && (data.labs || isWhole(others));
  const shares = hasNoLabs ? [] : isList ? undefined : Object.values(labs);
  if (!shares && others.length > 0) {
    const [place, what] = final ? ["final", "the final"] : ["parts", "a part"];
    throw mistake([place], `To weigh ${what}, give each lab a weight too, or write "labs: []".`);
  }
  const problem = shares && weightsProblem([...shares, ...others]);
  if (problem) throw mistake(["labs"], problem);
  const checks = Object.entries(data.checks).map(([name, path]) => [
    idOf(name, "checks", name),
    beside(path, "checks", name),
  ]);
  const checkPoints: CourseFile["checkPoints"] = {};
  const changedChecks = [
    ...Object.entries(data.reweight).map(([name, worth]) => ({
      name,
      worth,
      at: ["reweight", name],
    })),
    ...data.drop.map((name, index) => ({ name, worth: 0, at: ["drop", index] })),
  ];
  for (const { name, worth, at } of changedChecks) {
    const [, lab, check] = /^(.+)\/([^/]+)$/.exec(name) ?? [];
    if (!lab || !check) throw mistake(at, "Name a check as LAB/CHECK, such as server/ping.");
    const id = idOf(lab, ...at);
    checkPoints[id] = { ...checkPoints[id], [check]: worth };
  }
  return {
    ...{ title, points, seed, finalWeight: final?.value, checkPoints },
    labs: ids.length > 0 || hasNoLabs ? ids : undefined,
    parts: partsOf({ data, mistake }),
    late: lateRule({ data, mistake }),
    revealsPrivateChecks: /^(true|yes)$/i.test(data.reveal ?? "") || undefined,
    adjust: data.adjust && beside(data.adjust, "adjust"),
    weights: shares && Object.fromEntries(ids.map((id, at) => [id, shares[at]?.value ?? 0])),
    checks: Object.fromEntries(checks),
    questions: data.questions && beside(data.questions, "questions"),
  };
}

type Read = DataFile<v.InferOutput<typeof Schema>>;

function partsOf({ data, mistake }: Read): CourseFile["parts"] {
  const taken = ["student", "reason", ...COLUMNS];
  const parts = Object.entries(data.parts).map(([name, { weight, max }]) => {
    if (taken.includes(headingKey(name))) {
      throw mistake(["parts", name], `The table of adjustments has a column "${name}" already.`);
    }
    taken.push(headingKey(name));
    return { name, weight: weight.value, max };
  });
  return parts.length > 0 ? parts : undefined;
}

function lateRule({ data: { due, grace, penalty }, mistake }: Read): CourseFile["late"] {
  if (due === undefined) {
    if (grace === undefined && penalty === undefined) return undefined;
    throw mistake([grace ? "grace" : "penalty"], `This needs "due: ${DATE_EXAMPLE}" too.`);
  }
  const { zone } = splitZone(due);
  if (!zone) throw mistake(["due"], `Give the time zone too, as in ${DATE_EXAMPLE}.`);
  const graceMinutes = grace === undefined || grace === "0" ? 0 : minutesIn(grace);
  if (graceMinutes === undefined) throw mistake(["grace"], 'Expected a time such as "15 minutes".');
  try {
    return { due: showDate(readDate(due, zone)), graceMinutes, penalty: penalty ?? 0 };
  } catch (error) {
    throw mistake(["due"], (error as Error).message);
  }
}

function isWhole(weights: v.InferOutput<typeof Weight>[]): boolean {
  return weights.every(({ isPercent }) => isPercent) && !weightsProblem(weights);
}

function weightsProblem(weights: v.InferOutput<typeof Weight>[]): string | undefined {
  const counted = weights.filter(({ value }) => value > 0);
  if (counted.length === 0) return "Every weight is 0.";
  if (!counted.some(({ isPercent }) => isPercent)) return undefined;
  if (!counted.every(({ isPercent }) => isPercent)) {
    return "Write every weight as a percentage, or none. That includes the final's and the parts'.";
  }
  const sum = Number(counted.reduce((all, { value }) => all + value, 0).toFixed(6));
  if (Math.abs(sum - 100) < PERCENT_TOLERANCE) return undefined;
  return `The weights add up to ${sum}%. Make that 100%, or leave out every "%" for relative weights.`;
}
