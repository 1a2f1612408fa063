// An exception in a check is the grader's fault. So no value from a student may cause one.

import { expect, test } from "vitest";
import { labNames } from "../../grader/engine/course/catalogue.ts";
import { cutRegions, TODO_THROW } from "../../grader/engine/course/regions.ts";
import { overlay } from "../../grader/engine/pick/code.ts";
import { referenceCode, referenceOf } from "../../grader/engine/pick/sources.ts";
import { todoLabels } from "../../scripts/partly-filled.ts";
import { graded } from "../support/code.ts";

const VALUES = ["undefined", "null", "{}", "7", '"text"', "[null]", "{ toString: null }"];
/** How many of the values each TODO is tried with. */
const TRIES = Number(process.env.WRONG_TYPES ?? 1);

for (const lab of labNames()) {
  const cases = todoLabels(lab).flatMap((label, at) =>
    Array.from({ length: TRIES }, (_none, n) => [label, VALUES[(at + n) % VALUES.length]]),
  );
  test.each(cases)(`${lab.folder}: TODO %s that returns %s gets a score`, async (label, value) => {
    const files = [...referenceOf([lab])].map(([key, { path, text }]) => {
      const cut = cutRegions(text, (each) => each !== label);
      return [key, { path, text: cut.replace(TODO_THROW, `return ${value}`) }];
    });
    const code = overlay(referenceCode(), new Map(files));
    const { score, max } = await graded(lab.folder, code, { hangLimit: 1 });
    expect(score).toBeLessThan(max);
  });
}
