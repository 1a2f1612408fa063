// The assignment: which labs, what they weigh, and what the instructor adds in private.

import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as v from "valibot";
import { findLab } from "../engine/course/catalogue.ts";
import { Format, readDataFile, Text } from "../engine/course/data-file.ts";

export interface CourseFile {
  title?: string;
  points?: number;
  seed?: number;
  /** Lab ids. Empty: all labs. */
  labs: string[];
  /** By lab id, for all of the labs or for none. */
  weights?: Record<string, number>;
  finalWeight?: number;
  /** Lab id to the path of a module with more checks. */
  checks: Record<string, string>;
  /** The path of a folder with the instructor's own final. */
  questions?: string;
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

const Schema = v.strictObject({
  format: v.optional(Format),
  title: v.optional(Text),
  points: v.optional(amount(/^(?=.*[1-9])\d{1,9}(\.\d+)?$/, "Expected a number such as 100.")),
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
});

export function readCourseFile(file?: string): CourseFile {
  if (file === undefined) return { labs: [], checks: {} };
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
  if (data.labs && ids.length === 0) throw mistake(["labs"], "Name at least one lab.");
  const shares = isList ? undefined : Object.values(labs);
  if (!shares && final) throw mistake(["final"], "To weigh the final, give each lab a weight too.");
  const problem = shares && weightsProblem(final ? [...shares, final] : shares);
  if (problem) throw mistake(["labs"], problem);
  const checks = Object.entries(data.checks).map(([name, path]) => [
    idOf(name, "checks", name),
    beside(path, "checks", name),
  ]);
  return {
    ...{ title, points, seed, finalWeight: final?.value, labs: ids },
    weights: shares && Object.fromEntries(ids.map((id, at) => [id, shares[at]?.value ?? 0])),
    checks: Object.fromEntries(checks),
    questions: data.questions && beside(data.questions, "questions"),
  };
}

function weightsProblem(weights: v.InferOutput<typeof Weight>[]): string | undefined {
  const counted = weights.filter(({ value }) => value > 0);
  if (counted.length === 0) return "Every weight is 0.";
  if (!counted.some(({ isPercent }) => isPercent)) return undefined;
  if (!counted.every(({ isPercent }) => isPercent)) {
    return "Write every weight as a percentage, or none. That includes the final's.";
  }
  const sum = Number(counted.reduce((all, { value }) => all + value, 0).toFixed(6));
  if (Math.abs(sum - 100) < PERCENT_TOLERANCE) return undefined;
  return `The weights add up to ${sum}%. Make that 100%, or leave out every "%" for relative weights.`;
}
