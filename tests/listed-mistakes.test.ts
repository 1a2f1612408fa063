// listed-mistakes.json names mistakes from public bug reports. tests/slow/mistakes.test.ts shows
// that the grader catches each wrong solution; this shows that each mistake has one.

import { expect, test } from "vitest";
import { labNames } from "../grader/engine/course/catalogue.ts";
import listed from "./listed-mistakes.json" with { type: "json" };

const CANNOT_BE_MADE_IN_A_LAB = [
  // JSON.stringify never writes 1.0.
  "integer-id-as-float",
  // Students return a host's entry as an object, and write no file. `doctor --config` finds these.
  "config-invalid-json",
  "config-backslashes",
  "config-bom",
  "config-wrong-file",
];

test("every listed mistake that a student could make has a wrong solution", async () => {
  const lists = labNames().map(({ folder }) => import(`../solutions/${folder}/checks/mistakes.ts`));
  const made = (await Promise.all(lists)).flatMap((list) => list.default.map(({ slug }) => slug));
  expect(listed.filter((slug) => !made.includes(slug))).toEqual(CANNOT_BE_MADE_IN_A_LAB);
});
