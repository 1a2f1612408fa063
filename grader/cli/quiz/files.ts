import { writeFileSync } from "node:fs";
import { UsageError } from "../../engine/course/errors.ts";
import { isFull } from "../../engine/score/result.ts";
import {
  blankAnswers,
  loadBanks,
  loadFinal,
  type QuestionView,
  scoreAnswersFile,
  viewOf,
} from "../../quiz/index.ts";
import { feedbackLines, print, prose, questionLines, reportLines } from "./screens.ts";

/** Prints the questions, and writes an answers file with a blank for each. */
export function writeSheet(
  file: string,
  questions: QuestionView[],
  { seed, json }: { seed?: number; json?: boolean },
): void {
  const text = `${JSON.stringify(blankAnswers(questions, seed), null, 2)}\n`;
  try {
    writeFileSync(file, text, { flag: "wx" });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === "EEXIST" ? "it exists already, and may hold answers" : message;
    throw new UsageError(`Cannot write ${file}: ${cause}.`);
  }
  if (json) {
    console.log(JSON.stringify({ format: 1, seed, questions: questions.map(viewOf) }, null, 2));
    return;
  }
  print(...questions.map((question) => questionLines(question, question.id)));
  print(prose(`Fill in ${file}, then give it to \`node mcplab quiz --answers\`.`));
}

export function scoreFile(
  file: string,
  { json, explain, bank }: { json?: boolean; explain?: boolean; bank?: string[] },
): void {
  const report = scoreAnswersFile(file, {
    banks: () => loadBanks({ extra: bank }),
    final: loadFinal,
  });
  process.exitCode = isFull(report) ? 0 : 1;
  if (json) {
    console.log(JSON.stringify(report, null, 2));
    return;
  }
  for (const { id, view, verdict } of explain ? report.questions : []) {
    if (verdict && !verdict.correct) {
      print([...questionLines(view, id), `> ${verdict.given.join(" ")}`]);
      print(feedbackLines(view, verdict));
    }
  }
  print(reportLines(report));
}
