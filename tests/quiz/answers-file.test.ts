import { expect, test } from "vitest";
import { blankAnswers, scoreAnswersFile } from "../../grader/quiz/answers-file.ts";
import { readAnswersFile } from "../../grader/quiz/answers-format.ts";
import { loadBanks, questionFrom } from "../../grader/quiz/index.ts";
import { scratchFile } from "../support/files.ts";

const FILE = '{\n"format": 1,\n"quiz": "final",\n"answers": {\n"q1": "a",\n"q2": "b"\n}\n}\n';

test.each([
  ['"a",', '"a"', /:6:1: A quote, a colon, a comma or a bracket is missing/],
  ['"a"', '"a', /:5:7: A quote, a colon/],
  ['"a"', '"a" "c"', /:5:11: A quote, a colon/],
  ['"b"\n}', '"b"', /A closing } is missing/],
  ['"final"', '"Final"', /has a line "quiz": "final"/],
  [FILE, "1. a", /Start from the file that `quiz --sheet` writes/],
])("with %j changed to %j, the message is in plain words", (from, to, message) => {
  const file = scratchFile("answers.json", FILE.replace(from, to));
  expect(() => readAnswersFile(file)).toThrow(message);
});

test("steps are never dealt in order, but a sheet of 0.1.0 that has them so is still scored", () => {
  const banks = loadBanks();
  const entry = banks.entries.find(({ written }) => written.kind === "order");
  const isInOrder = ({ key: { answer } }) => answer.join() === answer.toSorted().join();
  const seeds = Array.from({ length: 1000 }, (_none, seed) => seed);
  expect(seeds.filter((seed) => isInOrder(questionFrom(entry, seed)))).toEqual([]);

  const seed = seeds.find((each) => isInOrder(questionFrom(entry, each, true)));
  const question = questionFrom(entry, seed, true);
  const answers = { [entry.id]: question.key.answer.join(" ") };
  const file = scratchFile(
    "a.json",
    JSON.stringify({ ...blankAnswers([question], seed), answers }),
  );
  expect(scoreAnswersFile(file, { banks: () => banks }).score).toBe(1);
});
