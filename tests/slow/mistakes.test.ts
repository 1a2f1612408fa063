import { describe, expect, test } from "vitest";
import { labNames, loadLab } from "../../grader/engine/course/catalogue.ts";
import { rubric } from "../../grader/engine/score/points.ts";
import { edited, graded } from "../support/code.ts";

for (const { folder } of labNames()) {
  const items = rubric(await loadLab(folder));
  const mistakes = await import(`../../solutions/${folder}/checks/mistakes.ts`).then(
    (module) => module.default,
    (error) => [{ slug: `unreadable list: ${error.message}`, fails: [] }],
  );

  describe(folder, () => {
    test.each(mistakes.map((mistake) => [mistake.slug, mistake]))("%s", async (_slug, mistake) => {
      const { fails, says, also = [] } = mistake;
      const needsAll = items.some(({ id, keeps }) => keeps && fails.includes(id));
      const code = edited(folder, mistake, ...also);
      const { checks, seed } = await graded(folder, code, { only: needsAll ? undefined : fails });

      const named = fails.map((id) => checks.find((check) => check.id === id));
      expect(
        named.map((check) => check?.status),
        `seed ${seed}`,
      ).toEqual(fails.map(() => "fail"));
      expect(named[0].message).not.toMatch(/does not build/);
      expect(named[0].message, `seed ${seed}`).toMatch(says);
    });

    test("every check is failed by some wrong solution", () => {
      const failed = mistakes.flatMap(({ fails }) => fails);
      expect(items.map(({ id }) => id).filter((id) => !failed.includes(id))).toEqual([]);
    });
  });
}
