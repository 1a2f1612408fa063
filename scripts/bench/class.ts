// A made-up class in which no two students share the text of any lab that they have begun.

import { join } from "node:path";
import { Random } from "../../grader/engine/converse/random.ts";
import type { LabName } from "../../grader/engine/course/lab.ts";
import {
  type Code,
  codeOf,
  overlay,
  type SourceFile,
  writeCode,
} from "../../grader/engine/pick/code.ts";
import { referenceOf, skeletonCode } from "../../grader/engine/pick/sources.ts";
import { unfilledTodos } from "../../grader/engine/pick/todos.ts";
import { partlyFilled } from "../partly-filled.ts";

/** Every second student has finished. The others stopped at some TODO of some lab. */
export function workOf(student: number, labs: LabName[]): Code {
  const random = new Random(student, "class");
  const at = student % 2 === 0 ? labs.length : random.int(0, labs.length - 1);
  const layers = [referenceOf(labs.slice(0, at))];
  const current = labs[at];
  if (current) {
    const labels = unfilledTodos(skeletonCode(), current).map(({ label }) => label);
    const filled = labels.slice(0, labels.indexOf(random.pick(labels)));
    const partial = partlyFilled(current.folder, (label) => filled.includes(label));
    layers.push(codeOf(partial, [current]));
  }
  const signed = [...overlay(...layers)].map(([key, file]): [string, SourceFile] => [
    key,
    { ...file, text: `${file.text}// By student ${student}\n` },
  ]);
  return overlay(codeOf(skeletonCode(), labs), new Map(signed));
}

export function writeClass(folder: string, size: number, labs: LabName[]): void {
  for (let student = 0; student < size; student++) {
    writeCode(join(folder, `student-${student}`, "labs"), workOf(student, labs));
  }
}
