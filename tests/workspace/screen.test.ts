import { expect, test } from "vitest";
import { fitted } from "../../grader/learn/watch/screen.ts";

const lines = (name, length) => Array.from({ length }, (_, at) => `${name} ${at}`);

test.each([12, 16, 24])("with %i rows, hints never push the verdict off the screen", (rows) => {
  const shown = fitted(
    { body: lines("verdict", 30), footer: [...lines("hint", 12), "keys"] },
    rows,
  );
  expect(shown).toHaveLength(rows);
  expect(shown.slice(0, 7)).toEqual(lines("verdict", 7));
  expect(shown.slice(-2)).toEqual(["hint 11", "keys"]);
});
