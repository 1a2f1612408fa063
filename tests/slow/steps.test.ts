import { expect, test } from "vitest";
import { labNames } from "../../grader/engine/course/catalogue.ts";
import { todoLabels } from "../../scripts/partly-filled.ts";
import { graded, partlyFilled } from "../support/code.ts";

for (const lab of labNames()) {
  test(`${lab.folder}: each TODO, filled in order, raises the score`, async () => {
    const labels = todoLabels(lab);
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
