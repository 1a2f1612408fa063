// What an answers file holds, for a practice quiz or for the final.

import * as v from "valibot";
import { type DataFile, Format, readDataFile, Text } from "../engine/course/data-file.ts";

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
const Answers = v.record(
  v.string(),
  Typed,
  'Expected a line for each question, such as "q1": "b".',
);

const FinalFile = v.object({
  format: Format,
  quiz: v.literal("final"),
  answers: Answers,
  /** Of the question that each answer is for. The first release wrote none, and nor do people. */
  editions: v.optional(v.record(v.string(), Text), () => ({})),
  /** The answers as they were when the score was first shown. */
  firstAttempt: v.optional(Answers),
  /** To questions that have since changed or gone. They are kept, and never scored. */
  earlierAnswers: v.optional(v.array(v.object({ id: Text, edition: v.string(), answer: Typed }))),
});
const PracticeFile = v.object({
  format: Format,
  quiz: v.literal("practice"),
  seed: v.pipe(Text, v.digits("Expected a whole number."), v.transform(Number)),
  edition: Text,
  answers: Answers,
});
const EitherFile = v.variant(
  "quiz",
  [FinalFile, PracticeFile],
  'An answers file has a line "quiz": "final" or "quiz": "practice". Start from the file that `quiz --sheet` writes.',
);

export type AnswersFile = DataFile<v.InferOutput<typeof EitherFile>>;
export type FinalAnswers = Omit<v.InferOutput<typeof FinalFile>, "format"> & { format: 1 };

export function readAnswersFile(file: string): AnswersFile {
  return readDataFile(file, EitherFile, MAX_KILOBYTES);
}
