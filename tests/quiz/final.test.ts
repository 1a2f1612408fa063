import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { takeFinal } from "../../grader/cli/quiz/final.ts";
import { violations } from "../../grader/quiz/faults.ts";
import { loadFinal, readFinalAnswers, scoreFinalFile } from "../../grader/quiz/index.ts";
import { read, scratchFile } from "../support/files.ts";
import { scratch } from "../support/mcplab.ts";
import { answersTo, copyOfFinal, finalAnswersText, wrongAnswer } from "./support.ts";

const final = loadFinal();
const { keyed } = final;
const score = (text) => scoreFinalFile(scratchFile("final-answers.json", text), final);
const perfect = answersTo(keyed);

/** Gives these answers and then quits. Returns what was printed. */
async function take(assessment, file, answers, again = false) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  log.mockClear();
  const queue = [...answers];
  await takeFinal(assessment, file, again, { answer: async () => queue.shift() ?? "quit" });
  return log.mock.calls.join("\n");
}

describe("taking the final", () => {
  const right = keyed.map(({ key }) => key.answer);

  test("works in a handout, over two sessions, and the instructor's copy scores it", async () => {
    const folder = copyOfFinal();
    rmSync(join(folder, "key.yaml"));
    const handout = loadFinal({ folder });
    const file = join(scratch(), "final-answers.json");

    expect(await take(handout, file, ["skip", ...right.slice(1, 10)])).toContain("21 of 30 to go");
    const printed = await take(handout, file, [right[0], ...right.slice(10)]);
    expect(printed).toContain("Hand in");
    expect(printed).not.toContain("Score");
    expect(() => scoreFinalFile(file, handout)).toThrow(/instructor scores it/);
    expect(scoreFinalFile(file, final)).toMatchObject({ score: 30, max: 30 });
  });

  test("shows no verdict before the end, and keeps answers that are not changed", async () => {
    const file = join(scratch(), "final-answers.json");
    const miss = [wrongAnswer(keyed[0])];
    expect(await take(final, file, [miss, ...right.slice(1, -1)])).not.toMatch(/Score|Reread|✓|✗/);
    expect(await take(final, file, right.slice(-1))).toMatch(/Reread.*Score 29\/30/s);
    expect(await take(final, file, [right[0]])).toContain("Score 29/30");
    expect(await take(final, file, [right[0], "skip"], true)).toMatch(
      /Score 30\/30.*first attempt at the final scored 29\/30/s,
    );
    expect(scoreFinalFile(file, final).score).toBe(29);
  });

  test("never overwrites an answers file that it cannot read", async () => {
    const file = scratchFile("final-answers.json", finalAnswersText(perfect).slice(0, -9));
    await expect(take(final, file, right)).rejects.toThrow(/final-answers.json:\d+:\d+/);
    expect(read(file)).toBe(finalAnswersText(perfect).slice(0, -9));
  });
});

describe("scoring an answers file", () => {
  test("reports by topic, with what to reread", () => {
    const report = score(finalAnswersText({ ...perfect, "final-16": "-32600", "final-17": "" }));
    expect(report.score).toBe(28);
    expect(report.topics.filter(({ reread }) => reread.length > 0)).toMatchObject([
      { topic: "errors", score: 2, max: 4, reread: [{ href: "course/lessons/10-errors.md" }] },
    ]);
  });

  test("gives nothing, and shows no key, for blank or unreadable answers", () => {
    const report = score(finalAnswersText({ "final-01": "a b c d" }));
    expect(report).toMatchObject({ score: 0, max: 30 });
    expect(report.questions[0]).toMatchObject({ status: "unreadable" });
    expect(report.questions.filter(({ verdict }) => verdict)).toEqual([]);
  });

  test("takes a file as people save it", () => {
    const loose = keyed.map(({ id, kind, key }) => [
      id,
      kind === "code" ? Number(key.answer[0]) : key.answer.map((label) => label.toUpperCase()),
    ]);
    const text = `\uFEFF${finalAnswersText(Object.fromEntries(loose)).replaceAll("\n", "\r\n")}`;
    expect(score(text).score).toBe(30);
  });

  test.each([
    [finalAnswersText({ "final-99": "a" }), /:5:\d+: The final has no such question/],
    [
      finalAnswersText({ "final-01": "a" }).replace('"a"', '"a", "final-01": "b"'),
      /is there twice/,
    ],
    [finalAnswersText({ "final-01": "a".repeat(70_000) }), /limit of 64 KB/],
    ["[".repeat(30_000), /final-answers.json:1:/],
    ["", /final-answers.json:1:1/],
  ])("refuses bad file %# by its cause", (text, message) => {
    expect(() => score(text)).toThrow(message);
  });

  test("counts a missing file as not yet begun", () => {
    expect(readFinalAnswers(join(scratch(), "none.json"), final)).toEqual({});
  });
});

describe("the final's files", () => {
  test("agree with the wire rules on its transcript", () => {
    const { options, key } = keyed.find(({ kind }) => kind === "fault");
    const lines = options.map(({ text }) => ({
      from: text.startsWith("→") ? "client" : "server",
      text: text.slice(2),
    }));
    const faulty = violations(lines).flatMap((violation, at) =>
      violation ? [options[at].label] : [],
    );
    expect(faulty).toEqual(key.answer);
  });

  test.each([
    ["key.yaml", /answer: \w/, "answer: z", /key.yaml:5:13: answer: Use the letters a to d/],
    ["key.yaml", /\n +b: .*/, "", /key.yaml:7:7: why: Explain exactly these/],
    ["key.yaml", "final-01", "final-00", /key.yaml:5:5: There is no question "final-00"/],
    ["questions.yaml", "final-02", "final-01", /questions.yaml:\d+:9: An earlier question/],
    ["questions.yaml", " b: ", " f: ", /questions.yaml:\d+:7: options: .*a, b, c/],
  ])("report a mistake in %s: %s", (name, good, bad, message) => {
    const folder = copyOfFinal();
    writeFileSync(join(folder, name), read(folder, name).replace(good, bad));
    expect(() => loadFinal({ folder })).toThrow(message);
  });
});
