import { describe, expect, test } from "vitest";
import { drawQuestions, judge, loadBanks, loadFinal } from "../../grader/quiz/index.ts";

const banks = loadBanks();
const practice = Array.from({ length: 20 }, (_, seed) => drawQuestions(banks, { seed })).flat();
const final = loadFinal().keyed;

const PREFERENCES = {
  first: (options) => options,
  last: (options) => options.toReversed(),
  longest: (options) => options.toSorted((a, b) => b.text.length - a.text.length),
  shortest: (options) => options.toSorted((a, b) => a.text.length - b.text.length),
};

const percent = (values) => (100 * values.reduce((sum, value) => sum + value, 0)) / values.length;
const factorial = (n) => (n < 2 ? 1 : n * factorial(n - 1));

function chance({ kind, options: { length } }) {
  if (kind === "order") return 1 / factorial(length);
  return kind === "multiple" ? 1 / (2 ** length - 1) : 1 / length;
}

/** Points above chance. */
function advantage(questions, prefer) {
  const marks = questions.map((question) => {
    const labels = prefer(question.options).map(({ label }) => label);
    return Number(judge(question, question.kind === "order" ? labels : [labels[0]]).correct);
  });
  return percent(marks) - percent(questions.map(chance));
}

const ofKind = (questions, ...kinds) => questions.filter(({ kind }) => kinds.includes(kind));

// Kinds are measured apart, since the hard-to-guess ones would hide a bias in the others.
describe.each([
  ["single choice", ofKind(practice, "single")],
  ["transcripts", ofKind(practice, "fault")],
  ["multiple choice and order", ofKind(practice, "multiple", "order")],
  ["the final's single choice", ofKind(final, "single", "fault")],
  ["the final's multiple choice and order", ofKind(final, "multiple", "order")],
])("in %s", (_, questions) => {
  test.each(Object.keys(PREFERENCES))("the %s option is within 10 points of chance", (name) => {
    expect(advantage(questions, PREFERENCES[name])).toBeLessThanOrEqual(10);
  });
});

// Padding one wrong option would pass the tests above, and make the second longest a safe bet.
test.each([1, 2])("the option after the %i longest is no better a guess", (skipped) => {
  const prefer = (options) => PREFERENCES.longest(options).slice(skipped);
  expect(advantage(ofKind(practice, "single"), prefer)).toBeLessThanOrEqual(10);
  expect(advantage(ofKind(final, "single"), prefer)).toBeLessThanOrEqual(10);
});

test("no one error code answers more than a quarter of the code questions", () => {
  const questions = ofKind([...drawQuestions(banks, { seed: 1 }), ...final], "code");
  const codes = questions.map(({ key }) => key.answer[0]);
  for (const code of codes) {
    expect(percent(codes.map((other) => Number(other === code)))).toBeLessThanOrEqual(25);
  }
});

test("ticking every box earns nothing", () => {
  for (const question of ofKind([...practice, ...final], "multiple")) {
    expect(question.key.answer.length).toBeLessThan(question.options.length);
  }
});

test("the measure does notice a bank whose right answers are the longest", () => {
  const padded = ofKind(practice, "single").map((question) => ({
    ...question,
    options: question.options.map(({ label, text }) => ({
      label,
      text: question.key.answer.includes(label) ? text.padEnd(200) : text,
    })),
  }));
  expect(advantage(padded, PREFERENCES.longest)).toBeGreaterThan(70);
});
