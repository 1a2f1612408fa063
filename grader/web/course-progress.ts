// Where the learner stands in the course, from the same files that the terminal keeps.

import * as v from "valibot";
import { labNames, loadLab, unreleasedLabs } from "../engine/course/catalogue.ts";
import {
  type LearningPath,
  labEntry,
  type Step,
  type Syllabus,
  type Track,
} from "../engine/course/syllabus.ts";
import type { Points } from "../engine/score/result.ts";
import { lessonsBefore, nextLabId } from "../learn/next-step.ts";
import { type Progress, progress } from "../learn/progress.ts";
import { Store } from "../learn/store.ts";
import { publicFile } from "./files.ts";

export interface StepProgress extends Step {
  /** A lesson that was read, or a lab that has been passed. */
  isDone: boolean;
  /** Of a lab that has been graded. */
  points?: Points;
}

export interface CourseProgress {
  paths: LearningPath[];
  tracks: Track[];
  labs: StepProgress[];
  /** The labs that a later handout brings. No other list of steps here has them. */
  unreleased: Step[];
  /** Absent until the learner has chosen. */
  path?: LearningPath;
  /** The steps of the chosen path, or else of the first. */
  onPath: StepProgress[];
  offPath: StepProgress[];
  /** Where to go on. Absent once the path is finished. */
  next?: StepProgress;
}

declare module "hono" {
  interface ContextVariableMap {
    course: CourseProgress;
  }
}

const Reading = v.object({ lessons: v.optional(v.array(v.string()), () => []) });
const reading = new Store("reading.json", 1, Reading);

export function markRead(id: string): void {
  reading.update(({ lessons }) => lessons.includes(id) || lessons.push(id));
}

/** Adds the labs that the syllabus does not list, such as an instructor's own. */
export async function withUnlistedLabs(syllabus: Syllabus): Promise<Syllabus> {
  const unlisted = labNames().filter(({ id }) => !syllabus.labs.some((lab) => lab.id === id));
  // One that does not load says why on its own page.
  const loaded = await Promise.all(unlisted.map(({ id }) => loadLab(id).catch(() => [])));
  return {
    ...syllabus,
    labs: [
      ...syllabus.labs,
      ...loaded.flat().map((lab): Step => ({ kind: "lab", ...labEntry(lab) })),
    ],
  };
}

export function readCourseProgress({ lessons, labs, tracks, paths }: Syllabus): CourseProgress {
  const [saved, read] = [progress.read(), reading.read().lessons];
  const withProgress = (steps: Step[]): StepProgress[] =>
    steps
      .filter(({ file }) => publicFile(file))
      .map((step) => {
        const lab = saved.labs[step.id];
        return { ...step, isDone: lab?.passed ?? read.includes(step.id), points: lab };
      });

  const path = paths.find(({ id }) => id === saved.path);
  const steps = (path ?? paths[0])?.steps ?? [];
  const onPath = withProgress(steps);
  const offPath = withProgress([...lessons, ...labs].filter((step) => !steps.includes(step)));

  const next = nextStep(onPath, offPath, saved);
  const later = unreleasedLabs().map(({ id }) => id);
  const unreleased = labs.filter(({ id }) => later.includes(id));
  return { paths, tracks, labs: withProgress(labs), unreleased, path, onPath, offPath, next };
}

/** The next lab, after the unread lessons that lead to it. Other lessons wait until the end. */
function nextStep(
  onPath: StepProgress[],
  offPath: StepProgress[],
  saved: Progress,
): StepProgress | undefined {
  const isUnread = ({ kind, isDone }: StepProgress) => kind === "lesson" && !isDone;
  const labId = nextLabId(
    onPath.map(({ id }) => id),
    saved,
  );
  const lab = [...onPath, ...offPath].find(({ id }) => id === labId);
  if (lab) return lab.points?.score ? lab : (lessonsBefore(onPath, lab.id).find(isUnread) ?? lab);
  const closing = onPath.slice(onPath.findLastIndex(({ kind }) => kind === "lab") + 1);
  return [...closing, ...onPath].find(isUnread);
}

/** The step in this file, with those on either side of it. */
export function placeOf(
  { onPath, offPath }: CourseProgress,
  file: string,
): { before?: StepProgress; step?: StepProgress; after?: StepProgress } {
  const steps = onPath.some((step) => step.file === file) ? onPath : offPath;
  const at = steps.findIndex((step) => step.file === file);
  return at < 0 ? {} : { before: steps[at - 1], step: steps[at], after: steps[at + 1] };
}
