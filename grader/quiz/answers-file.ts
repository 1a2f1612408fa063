import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import * as v from "valibot";
import { type DataFile, Format, readDataFile, Text } from "../engine/course/data-file.ts";
import { replaceFile } from "../engine/course/disk.js";
import { UsageError } from "../engine/course/errors.ts";
import { FINAL_KEY } from "../engine/course/paths.ts";
import type { Banks } from "./bank.ts";
import { questionFrom } from "./draw.ts";
import type { Final } from "./final.ts";
import { type QuestionView, type QuizAnswer, viewOf } from "./question.ts";
import { type QuizScore, scoreAnswers } from "./score.ts";

const MAX_KILOBYTES = 64;

/** A list of letters is as good as a string of them. */
const Typed = v.union(
  [
    v.string(),
    v.pipe(
      v.array(v.string()),
      v.transform((labels) => labels.join(" ")),
    ),
  ],
  'Expected an answer such as "b", "a c" or "-32602".',
);
const Answers = v.record(v.string(), Typed);
const AnswersFile = v.variant("quiz", [
  v.object({ format: Format, quiz: v.literal("final"), answers: Answers }),
  v.object({
    format: Format,
    quiz: v.literal("practice"),
    seed: v.pipe(Text, v.digits("Expected a whole number."), v.transform(Number)),
    edition: Text,
    answers: Answers,
  }),
]);
type AnswersFile = DataFile<v.InferOutput<typeof AnswersFile>>;

function readAnswersFile(file: string): AnswersFile {
  return readDataFile(file, AnswersFile, MAX_KILOBYTES);
}

/** The content of an answers file for these questions, all blank. Give a practice quiz's seed. */
export function blankAnswers(questions: QuestionView[], seed?: number): object {
  const answers = Object.fromEntries(questions.map(({ id }) => [id, ""]));
  if (seed === undefined) return { format: 1, quiz: "final", answers };
  return { format: 1, quiz: "practice", seed, edition: editionOf(questions), answers };
}

/** An edit to a bank can move the letters. This notices, where scoring on would be wrong. */
function editionOf(questions: QuestionView[]): string {
  const views = questions.map((question) => JSON.stringify(viewOf(question))).sort();
  return createHash("sha256").update(views.join()).digest("hex").slice(0, 12);
}

/** What has been typed for the final so far, by question id. No file means nothing yet. */
export function readFinalAnswers(file: string, final: Final): Record<string, string> {
  return existsSync(file) ? finalAnswers(readAnswersFile(file), final) : {};
}

/** Reads the file again first, so that answers given elsewhere in the meantime are kept. */
export function saveFinalAnswer(file: string, final: Final, id: string, answer: QuizAnswer): void {
  const typed = new Map(Object.entries(readFinalAnswers(file, final))).set(id, answer.join(" "));
  const answers = Object.fromEntries(final.questions.map(({ id }) => [id, typed.get(id) ?? ""]));
  replaceFile(file, `${JSON.stringify({ format: 1, quiz: "final", answers }, null, 2)}\n`);
}

/** Scores a student's file as the final. A file that cannot be read throws, with the place. */
export function scoreFinalFile(file: string, final: Final): QuizScore {
  return scoreFinal(readAnswersFile(file), final);
}

/** Scores either kind of answers file, and loads only the questions that it needs. */
export function scoreAnswersFile(
  file: string,
  load: { banks(): Banks; final(): Final },
): QuizScore {
  const { data, mistake } = readAnswersFile(file);
  if (data.quiz === "final") return scoreFinal({ data, mistake }, load.final());

  const { entries, topics } = load.banks();
  const questions = Object.keys(data.answers).map((id) => {
    const entry = entries.find((candidate) => candidate.id === id);
    if (!entry) throw mistake(["answers", id], "No bank has a question with this id.");
    return questionFrom(entry, data.seed);
  });
  if (editionOf(questions) !== data.edition) {
    const cause = "The questions or the seed have changed since this file was made";
    throw mistake(["edition"], `${cause}, so its letters cannot be trusted.`);
  }
  return scoreAnswers(questions, data.answers, topics);
}

function scoreFinal(file: AnswersFile, final: Final): QuizScore {
  const answers = finalAnswers(file, final);
  if (!final.keyed) {
    throw new UsageError(`This copy of the course has no ${FINAL_KEY}. Your instructor scores it.`);
  }
  return scoreAnswers(final.keyed, answers, final.topics);
}

function finalAnswers({ data, mistake }: AnswersFile, final: Final): Record<string, string> {
  if (data.quiz !== "final") throw mistake(["quiz"], "These are not answers to the final.");
  const stray = Object.keys(data.answers).find(
    (id) => !final.questions.some((question) => question.id === id),
  );
  if (stray !== undefined) throw mistake(["answers", stray], "The final has no such question.");
  return data.answers;
}
