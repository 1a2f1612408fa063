import { describe, expect, test } from "vitest";
import { Random } from "../../grader/engine/converse/random.ts";
import { CONVERSATIONS } from "../../grader/quiz/conversations.ts";
import { faultQuestion, transcript, violations } from "../../grader/quiz/faults.ts";

describe.each(Object.keys(CONVERSATIONS))("the conversation %s", (name) => {
  const versions = [1, 2, 3, 4, 5].map((seed) => CONVERSATIONS[name].turns(new Random(seed, name)));

  test("breaks no rule until it is spoiled", () => {
    for (const turns of versions) expect(violations(transcript(turns)).filter(Boolean)).toEqual([]);
  });

  test("has each fault found by the wire rules, on the line that was spoiled", () => {
    for (const turns of versions) {
      for (const turn of turns) {
        expect(turn.faults).not.toEqual([]);
        for (const fault of turn.faults) {
          const lines = transcript(turns, turn, fault);
          const first = lines[violations(lines).findIndex(Boolean)];
          expect(first?.faults, JSON.stringify(fault)).toBe(turn.faults);
        }
      }
    }
  });

  test("gives fresh questions whose answer moves, and repeats for one seed", () => {
    const ask = (seed) => faultQuestion(name, new Random(seed, name));
    const questions = Array.from({ length: 20 }, (_, seed) => ask(seed));
    expect(new Set(questions.map(({ options }) => JSON.stringify(options))).size).toBe(20);
    expect(new Set(questions.map(({ key }) => key.answer[0])).size).toBeGreaterThan(2);
    expect(ask(7)).toEqual(questions[7]);
    for (const { key, revision } of questions) expect(key.see.href).toContain(`/${revision}/`);
  });
});
