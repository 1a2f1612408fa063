import { expect, test } from "vitest";
import { complaints, graded, partlyFilled } from "../support/code.ts";

test("a student who skipped lab 02 gets full marks in lab 11", async () => {
  const result = await graded("11-long-calls", partlyFilled("02-server"));
  expect(complaints(result)).toEqual([]);
  expect(result.score).toBeGreaterThan(0);
});
