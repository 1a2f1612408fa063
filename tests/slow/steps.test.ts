import { expect, test } from "vitest";
import { labNames } from "../../grader/course/catalogue.ts";
import { skeletonCode } from "../../grader/pick/sources.ts";
import { unfilledTodos } from "../../grader/pick/todos.ts";
import { graded, partlyFilled } from "../support/code.ts";

for (const lab of labNames()) {
  test(`${lab.folder}: each TODO, filled in order, raises the score`, async () => {
    const labels = [...new Set(unfilledTodos(skeletonCode(), lab).map(({ label }) => label))];
    let before = 0;
    for (const [index, label] of labels.entries()) {
      const filled = labels.slice(0, index + 1);
      const code = partlyFilled(lab.folder, (each) => filled.includes(each));
      const { score } = await graded(lab.folder, code);
      expect(score, `after TODO ${label}`).toBeGreaterThan(before);
      before = score;
    }
  });
}
