import { expect, test } from "vitest";
import { edited, graded } from "../support/code.ts";
import { mistakesOf } from "../support/mistakes.ts";

const LAB = "14-stateless";

test.each([
  ["era-by-header-alone", "era-before-method"],
  ["refusal-without-id", "wire-rules"],
])("a 400 without an id costs once: %s", async (slug, id) => {
  const { edits } = mistakesOf(LAB).find((mistake) => mistake.slug === slug);
  const { checks } = await graded(LAB, edited(LAB, ...edits));
  expect(checks.filter(({ status }) => status === "fail")).toMatchObject([{ id }]);
});
