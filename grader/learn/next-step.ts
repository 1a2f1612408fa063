// What to do next. The commands, watch mode and the web page all ask here.

import { labNames, missingLabs } from "../engine/course/catalogue.ts";
import type { Step } from "../engine/course/syllabus.ts";
import { isFull } from "../engine/score/result.ts";
import { type Progress, progress } from "./progress.ts";

const labIds = () => labNames().map(({ id }) => id);

/** The lab last worked on if it is unfinished, or else the first unfinished one of these steps. */
export function nextLabId(stepIds: string[], { current = "", labs }: Progress): string | undefined {
  const everyLab = labIds();
  return [current, ...stepIds].find(
    (id) => everyLab.includes(id) && (!labs[id] || !isFull(labs[id])),
  );
}

/** The lessons between this lab and the one before it. */
export function lessonsBefore<Each extends Step>(steps: Each[], labId: string): Each[] {
  const at = steps.findIndex(({ id }) => id === labId);
  const before = steps.slice(0, Math.max(0, at));
  return before.slice(before.findLastIndex(({ kind }) => kind === "lab") + 1);
}

/** The labs of the learner's path, or every lab until a path is chosen. */
async function labsOnPath(): Promise<string[]> {
  const everyLab = labIds();
  const { path } = progress.read();
  if (!path) return everyLab;
  const { loadSyllabus } = await import("../engine/course/syllabus.ts");
  const steps = loadSyllabus().paths.find(({ id }) => id === path)?.steps;
  return steps?.map(({ id }) => id).filter((id) => everyLab.includes(id)) ?? everyLab;
}

/** The ids of the labs in the order in which this learner meets them: their path, then the rest. */
export async function labOrder(): Promise<string[]> {
  return [...new Set([...(await labsOnPath()), ...labIds()])];
}

export async function isPathFinished(): Promise<boolean> {
  return nextLabId(await labsOnPath(), progress.read()) === undefined;
}

/** The next lab of the path. After its end, the next of the others. */
export async function currentLabId(): Promise<string> {
  const saved = progress.read();
  const order = nextLabId([], saved) ? [] : await labOrder();
  return nextLabId(order, saved) ?? order.at(-1) ?? missingLabs()[0]?.id ?? saved.current ?? "";
}
