import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Tester } from "../engine/converse/tester.ts";
import { findLabs, loadLabs } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import type { Lab } from "../engine/course/lab.ts";
import { ROOT } from "../engine/course/paths.ts";
import { solutionCode } from "../engine/pick/sources.ts";
import { type RubricItem, rubric } from "../engine/score/points.ts";
import { FINAL_KEY } from "../quiz/index.ts";
import { type CourseFile, readCourseFile } from "./course-file.ts";
import { bundleChecks, proveChecks, withPrivateChecks } from "./private-checks.ts";
import type { CourseLab } from "./result.ts";

export interface AssignmentOptions {
  course?: string;
  /** Separated by commas. */
  labs?: string;
}

/** The course file, with everything that it names loaded. */
export interface Assignment {
  course: CourseFile;
  /** With the private checks in them. */
  labs: Lab<Tester>[];
  summaries: CourseLab[];
  /** The private checks as scripts, by lab id. */
  scripts: Record<string, string>;
}

export async function loadAssignment(options: AssignmentOptions): Promise<Assignment> {
  const course = readCourseFile(options.course);
  const typed = options.labs === undefined ? undefined : findLabs(options.labs, "--labs");
  const ids = typed?.map(({ id }) => id) ?? course.labs;
  const unweighted = ids?.find((id) => course.weights && !(id in course.weights));
  if (unweighted) throw new UsageError(`${options.course} gives "${unweighted}" no weight.`);
  const key = course.questions ? join(course.questions, "key.yaml") : join(ROOT, FINAL_KEY);
  if ((course.finalWeight || course.questions) && !existsSync(key)) {
    throw new UsageError(`The final cannot be scored without ${key}.`);
  }

  const kitLabs = ids?.length === 0 ? [] : await loadLabs<Tester>(ids);
  // Skeletons are made from the references, and so are the stand-ins for earlier labs.
  solutionCode(kitLabs.flatMap((lab) => [...lab.earlier, lab]));
  const scripts: Record<string, string> = {};
  for (const { id } of kitLabs) {
    const file = course.checks[id];
    if (file) scripts[id] = await bundleChecks(file);
  }
  const labs = kitLabs.map((lab) => withPrivateChecks(lab, scripts[lab.id]));
  const summaries = labs.map((lab, at) => ({
    id: lab.id,
    folder: lab.folder,
    title: lab.title,
    max: courseRubric(lab, course).reduce((sum, { points }) => sum + points, 0),
    checkPoints: course.checkPoints[lab.id],
    weight: course.weights?.[lab.id],
    privateChecks: lab.checks.slice(kitLabs[at]?.checks.length).map(({ id }) => id),
  }));
  for (const [at, lab] of labs.entries()) {
    const added = summaries[at]?.privateChecks ?? [];
    if (added.length > 0) await proveChecks(lab, added);
  }
  return { course, labs, summaries, scripts };
}

/** What a lab gives points for in this course, without the checks that are dropped. */
export function courseRubric(lab: Lab, { checkPoints }: CourseFile): RubricItem[] {
  const changed = new Map(Object.entries(checkPoints[lab.id] ?? {}));
  const items = rubric(lab);
  const unknown = [...changed.keys()].find((id) => !items.some((item) => item.id === id));
  if (unknown) {
    const known = items.map(({ id }) => id).join(", ");
    throw new UsageError(`${lab.folder} has no check "${unknown}". Its checks are ${known}.`);
  }
  return items
    .map((item) => ({ ...item, points: changed.get(item.id) ?? item.points }))
    .filter(({ id }) => changed.get(id) !== 0);
}
