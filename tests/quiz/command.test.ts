import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drawQuestions, loadBanks } from "../../grader/quiz/index.ts";
import { readJson, scratchFile } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { rightAnswer, wrongAnswer } from "./support.ts";

const banks = loadBanks();
const questions = drawQuestions(banks, { seed: 5, topics: ["errors"], count: 3 });
const SAME = ["errors", "--seed", "5", "--count", "3"];

const quiz = (args, { input = "", state = scratch() } = {}) =>
  mcplab(["quiz", ...args], { input, env: { MCPLAB_STATE: state } });

test("a round explains what was answered, and brings a miss back now and later", async () => {
  const state = scratch();
  const [first, second] = questions;
  const input = ["zz", rightAnswer(first), wrongAnswer(second), "s", "q"].join("\n");
  const { stdout, exitCode } = await quiz(SAME, { input, state });
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/q to quit.*Right\..*Not quite\..*Second try 1 of 1.*Reread.*Score 1\/2/s);
  expect(stdout.match(/Right\.|Not quite\./g)).toHaveLength(2);

  const later = await quiz(["--count", "1", "--json", "--sheet", join(state, "a.json")], { state });
  expect(JSON.parse(later.stdout).questions).toMatchObject([{ id: second.id }]);
});

test("a sheet can be filled in and scored with no terminal", async () => {
  const file = join(scratch(), "my answers.json");
  await quiz([...SAME, "--sheet", file]);
  const sheet = readJson(file);
  for (const question of questions) sheet.answers[question.id] = rightAnswer(question);
  writeFileSync(file, JSON.stringify(sheet));

  const again = await quiz([...SAME, "--sheet", file]);
  expect(again).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("exists already") });
  const scored = await quiz(["--answers", file, "--json"]);
  expect([scored.exitCode, JSON.parse(scored.stdout).score]).toEqual([0, 3]);

  writeFileSync(file, JSON.stringify({ ...sheet, seed: 6 }));
  expect((await quiz(["--answers", file])).stderr).toContain("cannot be trusted");
});

test("a bank's text cannot drive the terminal", async () => {
  const question = '{ id: a, kind: code, ask: "\\e[2J wiped?", code: 1, why: So. }';
  const bank = `{ format: 1, topic: ours, title: Ours, see: errors, questions: [${question}] }`;
  const { stdout } = await quiz(["ours", "--bank", scratchFile("ours.yaml", bank)], { input: "1" });
  expect(stdout).toContain("\\u001b[2J wiped?");
  expect(stdout).toContain("Score 1/1");
});
