import type { LabName } from "../grader/course/lab.ts";
import { type Code, codeOf, overlay } from "../grader/pick/code.ts";
import { referenceCode, skeletonCode } from "../grader/pick/sources.ts";
import { unfilledTodos } from "../grader/pick/todos.ts";

/** The reference, but with only the first half of this lab's TODOs filled. */
export function halfDone(lab: LabName): Code {
  const labels = [...new Set(unfilledTodos(skeletonCode(), lab).map(({ label }) => label))];
  const firstHalf = labels.slice(0, Math.ceil(labels.length / 2));
  const partial = skeletonCode((label) => firstHalf.includes(label));
  return overlay(referenceCode(), codeOf(partial, [lab]));
}
