import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readDataFile } from "../../grader/engine/course/data-file.ts";
import { UsageError } from "../../grader/engine/course/errors.ts";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { loadSyllabus } from "../../grader/engine/course/syllabus.ts";
import { BankFile } from "../../grader/quiz/bank-schema.ts";
import { afterAnswer, isDue } from "../../grader/quiz/history.ts";
import {
  drawQuestions,
  findTopic,
  judge,
  loadBanks,
  readAnswer,
  topicProgress,
  viewOf,
} from "../../grader/quiz/index.ts";
import { KINDS } from "../../grader/quiz/question.ts";
import { scratchFile } from "../support/files.ts";
import { rightAnswer, wrongAnswer } from "./support.ts";

const banks = loadBanks();
const all = drawQuestions(banks, { seed: 1 });
const byId = (id) => all.find((question) => question.id === id);

describe("the practice banks", () => {
  test("have at least 120 questions, of every kind, on every lesson and lab", () => {
    const { lessons, labs } = loadSyllabus();
    expect(all.length).toBeGreaterThanOrEqual(120);
    expect(new Set(all.map(({ kind }) => kind))).toEqual(new Set(KINDS));
    for (const { id } of [...lessons, ...labs]) {
      expect(all.filter(({ topic }) => topic === id).length, id).toBeGreaterThanOrEqual(4);
    }
  });

  test("judge right and wrong answers, and explain every option", () => {
    for (const question of all) {
      const verdictOn = (typed) => judge(question, readAnswer(question, typed).answer);
      expect(verdictOn(rightAnswer(question)).correct, question.id).toBe(true);
      const { correct, options, see } = verdictOn(wrongAnswer(question));
      expect(correct, question.id).toBe(false);
      expect(see.href).toMatch(/^(https:|course\/lessons\/|labs\/)/);
      expect(options.filter(({ why }) => why)).toHaveLength(question.options.length || 2);
      for (const { label } of question.options) expect(question.key.why[label]).toBeTruthy();
    }
  });

  test("keep the right text right under any shuffle", () => {
    for (let seed = 0; seed < 10; seed++) {
      const drawn = drawQuestions(banks, { seed, topics: ["transports"] });
      const answerTo = (id) => {
        const { options, key } = drawn.find((question) => question.id === id);
        return key.answer.map((label) => options.find((option) => option.label === label).text);
      };
      expect(answerTo("transports/log")).toEqual(["To stderr"]);
      expect(answerTo("transports/shutdown").slice(2)).toEqual(["Send SIGTERM", "Send SIGKILL"]);
    }
  });

  test("show nothing of the key in a view", () => {
    for (const question of all) {
      expect(JSON.stringify(viewOf(question))).not.toMatch(/"(key|answer|why|right|see)":/);
    }
  });

  test("find a topic by id, number or folder", () => {
    const names = ["server", "2", "02", "02-Server", "labs/02-server/"];
    expect(names.map((name) => findTopic(banks, name).id)).toEqual(names.map(() => "server"));
    expect(() => findTopic(banks, "servers")).toThrow(/no quiz "servers".*why-mcp/);
  });
});

describe("drawing", () => {
  const ids = (options) => drawQuestions(banks, { count: 3, ...options }).map(({ id }) => id);

  test("repeats for one seed, and varies with another", () => {
    expect(drawQuestions(banks, { seed: 1, count: 9 })).toEqual(all.slice(0, 9));
    expect(ids({ seed: 2 })).not.toEqual(ids({ seed: 1 }));
  });

  test("puts a missed question first, until it is right twice in a row", () => {
    const id = all.at(-1).id;
    const history = {};
    const firsts = [false, true, false, true, true].map((correct) => {
      history[id] = afterAnswer(history[id], correct);
      return ids({ seed: 1, history })[0] === id;
    });
    expect(firsts).toEqual([true, true, true, true, false]);
    expect(isDue(afterAnswer(undefined, true))).toBe(false);
  });

  test("prefers what has not been asked, and counts progress", () => {
    const history = { [all[0].id]: afterAnswer(undefined, true) };
    expect(ids({ seed: 1, history })).not.toContain(all[0].id);
    const progress = topicProgress(banks, history).filter(({ known }) => known > 0);
    expect(progress).toMatchObject([{ id: all[0].topic, known: 1, due: 0 }]);
  });
});

describe("reading an answer", () => {
  test.each([
    ["transports/log", " B ", ["b"]],
    ["json-rpc/ids", "c, A;b", ["a", "b", "c"]],
    ["transports/shutdown", "dbca", ["d", "b", "c", "a"]],
    ["json-rpc/bad-json", "−32700", ["-32700"]],
  ])("%s takes %j", (id, typed, answer) => {
    expect(readAnswer(byId(id), typed)).toEqual({ answer });
  });

  test.each([
    ["transports/log", "a b", "just one"],
    ["transports/log", "e", "a to d"],
    ["json-rpc/ids", "", "a to e"],
    ["transports/shutdown", "a b c", "all 4"],
    ["transports/shutdown", "a a b c", "only once"],
    ["json-rpc/bad-json", "32700", "minus sign"],
  ])("%s asks again after %j", (id, typed, problem) => {
    expect(readAnswer(byId(id), typed).problem).toContain(problem);
  });

  test("gives a problem, or an answer that reads back the same", () => {
    const typed = fc.oneof(
      fc.string(),
      fc.stringMatching(/^[a-eA-E, ]{1,6}$/),
      fc.integer().map(String),
    );
    const property = fc.property(fc.constantFrom(...all), typed, (question, text) => {
      const { answer, problem } = readAnswer(question, text);
      if (answer) expect(readAnswer(question, answer.join(" "))).toEqual({ answer });
      else expect(problem).toBeTruthy();
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("an instructor's bank", () => {
  const BANK = `format: 1
topic: errors
questions:
  - id: mine
    kind: single
    ask: Which?
    options:
      - right: no
        why: Because.
      - wrong: 1.10
        why: Not so.
`;
  const read = (text) => readDataFile(scratchFile("my bank.yaml", text), BankFile).data;
  const load = (text) => loadBanks({ extra: [scratchFile("my bank.yaml", text)] });

  test("keeps text as typed, also with a BOM and CRLF", () => {
    expect(read(BANK).questions[0].options.map(({ text }) => text)).toEqual(["no", "1.10"]);
    expect(read(`\uFEFF${BANK.replaceAll("\n", "\r\n")}`)).toEqual(read(BANK));
  });

  test("may bring a topic of its own", () => {
    const own = load(BANK.replace("errors", "ours\ntitle: Ours\nsee: https://example.edu/notes"));
    const [question] = drawQuestions(own, { seed: 1, topics: [findTopic(own, "ours").id] });
    expect(question).toMatchObject({ id: "ours/mine", key: { see: { title: "example.edu" } } });
  });

  test("may be the example in the docs", () => {
    const [, example] = readFileSync(join(ROOT, "docs/quizzes.md"), "utf8").match(
      /```yaml(.*?)```/s,
    );
    expect(load(example).entries).toHaveLength(banks.entries.length + 4);
  });

  test.each([
    ["format: 1", "format: 2", /:1:9: .*format 1 only/],
    ["kind: single", "kind: singel", /:5:11: kind: .*singel/],
    ["ask:", "aks:", /:6:10: Unknown field "aks"/],
    ["        why: Not so.\n", "", /:10:9: "why" is missing/],
    ["wrong:", "right:", /:8:7: options: Exactly one/],
    ["Which?", "`a` or b?", /:6:10: .*needs quotes/],
    ["Which?", "Is it #4?", /:6:15: .*would be lost/],
    ["Which?", "*this*", /:6:10: .*needs quotes/],
    ["Which?", "", /:6:\d+: ask: This is empty/],
    ["  - id", "\t- id", /:4:1: Tabs/],
  ])("with %j as %j is refused with its place", (good, bad, message) => {
    expect(() => read(BANK.replace(good, bad))).toThrow(message);
  });

  test.each([
    ["topic: errors", "topic: erors", /my bank.yaml:2:8: No lesson or lab/],
    ["id: mine", "id: upstream", /my bank.yaml:4:9: .*already has/],
    ["1.10", "no", /my bank.yaml:10:9: This repeats/],
    ["    ask:", "    see: javascript:go()\n    ask:", /my bank.yaml:6:10: see: Expected an https/],
  ])("with %j as %j does not fit the course", (good, bad, message) => {
    expect(() => load(BANK.replace(good, bad))).toThrow(message);
  });

  test("is refused by cause when it is too large", () => {
    expect(() => read(BANK + "#".repeat(2 ** 20))).toThrow(/larger than the limit/);
  });

  test("is read from UTF-16", () => {
    expect(read(Buffer.from(`\ufeff${BANK}`, "utf16le")).questions).toEqual(read(BANK).questions);
  });

  test("is read or refused with a place, however it is damaged", () => {
    const damage = [fc.nat(BANK.length), fc.nat(12), fc.string({ maxLength: 4 })];
    const property = fc.property(...damage, (at, cut, insert) => {
      try {
        read(BANK.slice(0, at) + insert + BANK.slice(at + cut));
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
        expect(error.message).toMatch(/my bank\.yaml:\d+:\d+: /);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
