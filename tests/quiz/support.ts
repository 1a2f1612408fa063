import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../grader/engine/course/paths.ts";
import type { Question } from "../../grader/quiz/index.ts";
import { scratch } from "../support/mcplab.ts";

export function copyOfFinal(): string {
  const folder = scratch();
  cpSync(join(ROOT, "course/final"), folder, { recursive: true });
  return folder;
}

export const rightAnswer = ({ key }: Question): string => key.answer.join(" ");

export const answersTo = (questions: Question[], answer = rightAnswer) =>
  Object.fromEntries(questions.map((it) => [it.id, answer(it)]));

/** An answers file as the first release wrote it, and as people write it. */
export const finalAnswersText = (answers) =>
  JSON.stringify({ format: 1, quiz: "final", answers }, null, "\t");

export function wrongAnswer({ kind, options, key }: Question): string {
  if (kind === "code") return "7";
  if (kind === "order") return key.answer.toReversed().join(" ");
  return options.find(({ label }) => !key.answer.includes(label))?.label ?? "a";
}
