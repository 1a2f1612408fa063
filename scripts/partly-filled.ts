// Labs on their way to being solved, for the tests and the measurements.

import type { LabName } from "../grader/engine/course/lab.ts";
import { type Code, codeOf, overlay } from "../grader/engine/pick/code.ts";
import { referenceCode, skeletonCode } from "../grader/engine/pick/sources.ts";
import { unfilledTodos } from "../grader/engine/pick/todos.ts";

/** The lab's TODO labels, each once, in the order in which to fill them. */
export function todoLabels(lab: LabName): string[] {
  return [...new Set(unfilledTodos(skeletonCode(), lab).map(({ label }) => label))];
}

/** One lab with only some TODOs filled, on the reference for the others. */
export function partlyFilled(folder: string, isFilled = (_label: string) => false): Code {
  return overlay(referenceCode(), codeOf(skeletonCode(isFilled), [{ folder }]));
}

export function halfDone(lab: LabName): Code {
  const labels = todoLabels(lab);
  const firstHalf = labels.slice(0, Math.ceil(labels.length / 2));
  return partlyFilled(lab.folder, (label) => firstHalf.includes(label));
}
