import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { withFinal } from "../../grader/class/final.ts";
import {
  blankAnswers,
  editionOf,
  loadFinal,
  readFinalProgress,
  saveFinalAnswer,
  scoreFinalFile,
} from "../../grader/quiz/index.ts";
import { read, readJson, scratchFile } from "../support/files.ts";
import { answersTo, copyOfFinal, finalAnswersText, rightAnswer, wrongAnswer } from "./support.ts";

const stock = loadFinal();
const fileOf = (content) => scratchFile("final-answers.json", JSON.stringify(content));
const sheet = (final, answers = answersTo(final.keyed)) =>
  fileOf({ ...blankAnswers(final.questions), answers });
const unmarked = (answers) => scratchFile("final-answers.json", finalAnswersText(answers));

/** An instructor's copy of the final. `edit` gets its questions, and its key by id. */
function editedFinal(edit, asSaved = (text) => text) {
  const folder = copyOfFinal();
  const paths = ["questions.yaml", "key.yaml"].map((name) => join(folder, name));
  const files = paths.map((path) => parse(read(path), { schema: "failsafe" }));
  edit(files[0].questions, files[1].answers);
  for (const [at, path] of paths.entries()) writeFileSync(path, asSaved(stringify(files[at])));
  return loadFinal({ folder });
}

/** Swaps the right option with a wrong one, so that an old right answer would now be wrong. */
function moveAnswer(question, key) {
  const [right, other] = [key[question.id].answer, key[question.id].answer === "a" ? "b" : "a"];
  const { options } = question;
  [options[right], options[other]] = [options[other], options[right]];
  key[question.id].answer = other;
}
const oneMoved = () => editedFinal(([first], key) => moveAnswer(first, key));
const allMoved = () =>
  editedFinal((questions, key) => {
    for (const question of questions) if (question.kind === "single") moveAnswer(question, key);
  });
function addQuestion(questions, key) {
  questions.push({ ...structuredClone(questions[0]), id: "extra" });
  key.extra = structuredClone(key["final-01"]);
}
function dropQuestion(questions, key) {
  delete key[questions.shift().id];
}

function graded(file, final) {
  const files = { "final-answers.json": read(file) };
  return withFinal({ status: "graded", notes: [], files }, () => final, true);
}

describe("answers that name their edition", () => {
  test.each([
    [
      "moved options",
      ([first], key) => moveAnswer(first, key),
      /final-01 \(\w{8}\) asked something else/,
    ],
    [
      "another question",
      (all) => Object.assign(all[15], { ask: "And now?" }),
      /final-16 \(\w{8}\) asked/,
    ],
    ["a new question", addQuestion, /did not have extra/],
  ])("are not scored against %s", (_name, edit, cause) => {
    const result = graded(sheet(stock), editedFinal(edit));
    expect(result).toMatchObject({ status: "ambiguous", notes: [expect.stringMatching(cause)] });
    expect(result.final).toBeUndefined();
  });

  test("outlast a mended explanation, another order of questions, new line breaks and CRLF", () => {
    const edit = (questions, key) => {
      key["final-01"].why.a = "Mended.";
      questions[0].ask = questions[0].ask.replaceAll(". ", ".\n");
      questions.reverse();
    };
    const final = editedFinal(edit, (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`);
    expect(scoreFinalFile(sheet(stock), final)).toMatchObject({ score: 30, notes: [] });
  });

  test("outlast new wording that the instructor declares, and a dropped question", () => {
    const reworded = editedFinal(([first]) => {
      Object.assign(first, { ask: "In other words?", earlier: [editionOf(stock.questions[0])] });
    });
    expect(scoreFinalFile(sheet(stock), reworded)).toMatchObject({ score: 30, notes: [] });
    expect(graded(sheet(stock), editedFinal(dropQuestion))).toMatchObject({
      status: "graded",
      notes: [expect.stringContaining("no longer has final-01")],
      final: { score: 29, max: 29 },
    });
  });

  test("a changed question is asked again, its old answer is kept, and the rest stay locked", () => {
    const [final, file] = [oneMoved(), sheet(stock, { ...answersTo(stock.keyed), "final-02": "" })];
    saveFinalAnswer(file, stock, "final-02", [wrongAnswer(stock.keyed[1])]);
    expect(readFinalProgress(file, final)).toMatchObject({
      open: [{ id: "final-01" }],
      notice: expect.stringContaining("final-01"),
    });
    expect(() => saveFinalAnswer(file, final, "final-02", final.keyed[1].key.answer)).toThrow(
      /first attempt/,
    );

    saveFinalAnswer(file, final, "final-01", final.keyed[0].key.answer);
    expect(scoreFinalFile(file, final)).toMatchObject({ score: 29, notes: [] });
    expect(readJson(file).earlierAnswers).toEqual([
      {
        id: "final-01",
        edition: editionOf(stock.questions[0]),
        answer: rightAnswer(stock.keyed[0]),
      },
    ]);
  });

  test("through any changes of edition, an answer leaves the file only for a new one to the same question", () => {
    const finals = [stock, allMoved(), editedFinal(addQuestion), editedFinal(dropQuestion)];
    const step = fc.tuple(fc.nat(3), fc.constantFrom(0, 1, -1), fc.constantFrom("a", "b"));
    const property = fc.property(fc.array(step, { minLength: 4, maxLength: 8 }), (steps) => {
      const file = fileOf(blankAnswers(stock.questions));
      const latest = new Map();
      for (const [which, at, answer] of steps) {
        const question = finals[which].questions.filter(({ kind }) => kind === "single").at(at);
        saveFinalAnswer(file, finals[which], question.id, [answer]);
        latest.set(`${question.id} ${editionOf(question)}`, answer);
      }
      const { answers, editions, earlierAnswers = [] } = readJson(file);
      const held = [
        ...Object.entries(answers).map(([id, answer]) => `${id} ${editions[id]},${answer}`),
        ...earlierAnswers.map(({ id, edition, answer }) => `${id} ${edition},${answer}`),
      ];
      expect(held).toEqual(expect.arrayContaining([...latest].map(String)));
    });
    fc.assert(property, { seed: 1, numRuns: 15 });
  });
});

describe("answers from the first release", () => {
  // If this fails, a question of the course's final has changed. Give it a new id, or `earlier`.
  test("score against the course's final, with nothing to note", () => {
    expect(scoreFinalFile(unmarked(answersTo(stock.keyed)), stock)).toMatchObject({
      score: 30,
      notes: [],
    });
  });

  test("score against the instructor's final that they answer, with a note", () => {
    const final = allMoved();
    expect(graded(unmarked(answersTo(final.keyed)), final)).toMatchObject({
      status: "graded",
      notes: [expect.stringContaining("name no edition")],
      final: { score: 30 },
    });
  });

  test.each([
    ["its options moved", allMoved, /fit the course's own questions better/],
    ["more questions", () => editedFinal(addQuestion), /did not have extra/],
    ["other ids", () => editedFinal(dropQuestion), /no such question.*another edition/],
  ])("to the course's final are not scored against one with %s", (_name, load, cause) => {
    expect(() => scoreFinalFile(unmarked(answersTo(stock.keyed)), load())).toThrow(cause);
  });

  test("are not given an edition that nobody knows, and a complete file is a first attempt", () => {
    const begun = unmarked({ "final-01": "a" });
    saveFinalAnswer(begun, stock, "final-02", ["a"]);
    expect(readJson(begun).answers).toMatchObject({ "final-01": "a", "final-02": "a" });
    expect(["final-01", "final-02"].map((id) => id in readJson(begun).editions)).toEqual([
      false,
      true,
    ]);

    const complete = unmarked(answersTo(stock.keyed, wrongAnswer));
    const save = (options) =>
      saveFinalAnswer(complete, stock, "final-01", stock.keyed[0].key.answer, options);
    expect(save).toThrow(/first attempt/);
    save({ again: true });
    const scores = ["first", "latest"].map((it) => scoreFinalFile(complete, stock, it).score);
    expect(scores).toEqual([0, 1]);
  });
});
