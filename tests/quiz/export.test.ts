import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "gift-pegjs";
import { expect, test, vi } from "vitest";
import { exportQuiz } from "../../grader/cli/quiz/export.ts";
import { giftOf } from "../../grader/quiz/export/gift.ts";
import { itemOf } from "../../grader/quiz/export/items.ts";
import { qtiFiles } from "../../grader/quiz/export/qti.ts";
import { drawQuestions, loadBanks, loadFinal } from "../../grader/quiz/index.ts";
import { labelled } from "../../grader/quiz/question.ts";
import { read } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { decoded } from "../support/text.ts";

const MOODLE_WEIGHTS = [100, 50, 33.33333, 25, 20, 16.66667, 14.28571, 12.5, 11.11111, 10, 5];

const questions = drawQuestions(loadBanks(), { seed: 3 });
const quizOf = (list) => [
  { id: "all", title: "A/B", isExam: false, items: list.map((it) => itemOf(it, true)) },
];
/** As a browser would take it. */
const seen = (markup) => decoded(markup).replace(/\s+/g, " ").trim();

function question(kind, texts, answer) {
  const { options, why } = labelled(texts.map((text) => ({ text, why: `Why ${text}` })));
  const see = { title: "Rule", href: "https://example.com/#a=b" };
  return {
    id: "t/q",
    topic: "t",
    kind,
    ask: `Ask ${texts[0]}`,
    options,
    key: { answer, why, see },
  };
}

function expectRoundTrip(list) {
  const [category, ...parsed] = parse(giftOf(quizOf(list)));
  expect(category).toMatchObject({ type: "Category", title: "mcplab/A//B" });
  expect(parsed.map(({ title }) => title)).toEqual(list.map(({ id }) => id));
  list.forEach((source, at) => {
    const [got, item, { kind, key, options }] = [parsed[at], itemOf(source, true), source];
    expect(seen(got.stem.text)).toBe(seen(item.stem));
    expect(seen(got.globalFeedback.text)).toBe(seen(item.feedback));
    if (kind === "code") {
      expect(got.choices).toMatchObject([{ text: { number: Number(key.answer[0]), range: 0 } }]);
    } else if (kind === "order") {
      const pairs = got.matchPairs.map((it) => [seen(it.subquestion.text), it.subanswer]);
      const position = (step) => `${key.answer.indexOf(options[step].label) + 1}`;
      expect(pairs).toEqual(item.steps.map(({ text }, step) => [seen(text), position(step)]));
    } else {
      expect(got.type).toBe("MC");
      expect(got.choices.map((it) => [seen(it.text.text), seen(it.feedback.text)])).toEqual(
        item.choices.map((it) => [seen(it.text), seen(it.feedback)]),
      );
      const earns = ({ isCorrect, weight }) => (kind === "multiple" ? weight > 0 : isCorrect);
      const right = options.filter((_option, choice) => earns(got.choices[choice]));
      expect(right.map(({ label }) => label)).toEqual(key.answer.toSorted());
    }
  });
}

test("every question comes back from GIFT with its text, key and explanations", () => {
  expect(new Set(questions.map(({ kind }) => kind)).size).toBe(5);
  expectRoundTrip([...questions, ...loadFinal().keyed]);
});

test("GIFT's own symbols in a question stay text", () => {
  const symbols = ["\\", "\\n", "\n\n", "// ", "->", "%50%", "[html]", "####", "::", "`", "<b>"];
  const text = fc
    .array(fc.constantFrom(...symbols, ..."{}=~#:é "), { maxLength: 6 })
    .map((parts) => `${parts.join("")}x`);
  const kind = fc.constantFrom(["single", ["b"]], ["multiple", ["a"]], ["order", ["b", "a"]]);
  fc.assert(
    fc.property(text, text, kind, (a, b, [name, answer]) =>
      expectRoundTrip([question(name, [a, b], answer)]),
    ),
    { seed: 1, numRuns: 150 },
  );
});

test.each([1, 3, 7, 11, 12])("%i right choices of 12 get weights that Moodle takes", (count) => {
  const letters = [..."abcdefghijkl"];
  const source = question("multiple", letters, letters.slice(0, count));
  const weights = parse(giftOf(quizOf([source])))[1].choices.map(({ weight }) => weight);
  const sum = (list) => list.reduce((a, b) => a + b, 0);
  for (const weight of weights) expect(MOODLE_WEIGHTS).toContain(Math.abs(weight));
  expect(sum(weights.slice(0, count))).toBeCloseTo(100);
  expect(sum(weights.slice(count))).toBeCloseTo(count === 12 ? 0 : -100);
});

test("QTI awards its points for the key, and its manifest lists each file", () => {
  const [[, manifest], ...files] = qtiFiles(quizOf(questions));
  expect([...manifest.matchAll(/<file href="(.*?)"/g)].map(([, path]) => path)).toEqual(
    files.map(([path]) => path),
  );
  const items = files[0][1].match(/<item .*?<\/item>/g);
  expect(items).toHaveLength(questions.length);
  questions.forEach(({ kind, key, options }, at) => {
    const scoring = items[at].split("<respcondition").filter((rule) => rule.includes("<setvar"));
    const conditions = scoring.join("").replace(/<not>.*?<\/not>/g, "");
    const wanted = [...conditions.matchAll(/<varequal[^>]*>(.*?)</g)].map(([, value]) => value);
    const labels = options.map(({ label }) => label);
    const expected = {
      code: key.answer,
      order: labels.map((label) => `${key.answer.indexOf(label) + 1}`),
    }[kind];
    expect(wanted).toEqual(
      expected ?? key.answer.toSorted().map((it) => `${labels.indexOf(it) + 1}`),
    );
    const stem = /<mattext[^>]*>(.*?)</.exec(items[at])[1];
    expect(decoded(stem)).toBe(itemOf(questions[at], true).stem);
  });
});

test("the final is exported only by name, and without its explanations", async () => {
  vi.spyOn(console, "log").mockImplementation(() => {});
  const out = join(scratch(), "quiz.gift");
  await exportQuiz([], { out });
  expect(read(out)).not.toContain("::final-");
  await exportQuiz(["final"], { out });
  const [, ...items] = parse(read(out));
  expect(items).toHaveLength(loadFinal().questions.length);
  expect(JSON.stringify(items)).not.toMatch(/feedback":{/i);
  await expect(exportQuiz(["final", "errors"], { out })).rejects.toThrow(/cannot be mixed/);
  await expect(exportQuiz([], { out, format: "xml" })).rejects.toThrow(/no format "xml"/);
});

test("the command takes the format from the file's name", async () => {
  const out = join(scratch(), "new folder", "Errors.ZIP");
  const { stdout } = await mcplab(["export", "quiz", "errors", "--out", out]);
  expect(stdout).toMatch(/on 1 topic.*Canvas/s);
  expect(readFileSync(out, "latin1")).toMatch(/^PK.*imsmanifest\.xml/s);
});
