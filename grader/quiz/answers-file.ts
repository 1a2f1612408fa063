// Answers files that are filled in with no terminal.

import { createHash } from "node:crypto";
import { readAnswersFile } from "./answers-format.ts";
import type { Banks } from "./bank.ts";
import { questionFrom } from "./draw.ts";
import type { Final } from "./final.ts";
import { blankFinalAnswers, scoreFinal } from "./final-answers.ts";
import { inFirstWording } from "./first-wording.ts";
import { type QuestionView, viewOf } from "./question.ts";
import { type QuizScore, scoreAnswers } from "./score.ts";

/** The content of an answers file for these questions, all blank. Give a practice quiz's seed. */
export function blankAnswers(questions: QuestionView[], seed?: number): object {
  if (seed === undefined) return blankFinalAnswers(questions);
  const answers = Object.fromEntries(questions.map(({ id }) => [id, ""]));
  return { format: 1, quiz: "practice", seed, edition: sheetEdition(questions), answers };
}

/** An edit to a bank can move the letters. This notices, where scoring on would be wrong. */
function sheetEdition(questions: QuestionView[], reword = (text: string) => text): string {
  const views = questions.map((question) => reword(JSON.stringify(viewOf(question)))).sort();
  return createHash("sha256").update(views.join()).digest("hex").slice(0, 12);
}

/** Scores either kind of answers file, and loads only the questions that it needs. */
export function scoreAnswersFile(
  file: string,
  load: { banks(): Banks; final(): Final },
): QuizScore {
  const { data, mistake } = readAnswersFile(file);
  if (data.quiz === "final") return scoreFinal({ data, mistake }, load.final(), "latest");

  const { entries, topics } = load.banks();
  const asked = Object.keys(data.answers).map((id) => {
    const entry = entries.find((candidate) => candidate.id === id);
    if (!entry) throw mistake(["answers", id], "No bank has a question with this id.");
    return entry;
  });
  const isCurrent = sheetEdition(asked.map((it) => questionFrom(it, data.seed))) === data.edition;
  const questions = asked.map((entry) => questionFrom(entry, data.seed, !isCurrent));
  if (!isCurrent && sheetEdition(questions, inFirstWording) !== data.edition) {
    const cause = "The questions or the seed have changed since this file was made";
    throw mistake(["edition"], `${cause}, so its letters cannot be trusted.`);
  }
  return scoreAnswers(questions, data.answers, topics);
}
