import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { labNames, loadLab } from "../grader/engine/course/catalogue.ts";
import { referenceCode, skeletonCode } from "../grader/engine/pick/sources.ts";
import { unfilledTodos } from "../grader/engine/pick/todos.ts";
import { Locator } from "../grader/engine/score/locate.ts";
import { rubric } from "../grader/engine/score/points.ts";
import { complaints, graded, partlyFilled } from "./support/code.ts";

describe.each(labNames().map((lab) => [lab.folder, lab]))("%s", (folder, name) => {
  test("the reference gets full marks", async () => {
    const result = await graded(folder, referenceCode());
    expect(complaints(result)).toEqual([]);
    expect(result.score).toBeGreaterThan(0);
  });

  test("the skeleton scores 0, and never has to be stopped", async () => {
    const { checks } = await graded(folder, partlyFilled(folder));
    expect(checks.filter(({ score, hung }) => score > 0 || hung).map(({ id }) => id)).toEqual([]);
  });

  test("every failure costs points", async () => {
    const { checks } = await loadLab(folder);
    expect(checks.filter(({ points }) => points <= 0).map(({ id }) => id)).toEqual([]);
  });

  test("every check says where to look, and that place exists", async () => {
    const lab = await loadLab(folder);
    const locator = new Locator(lab, referenceCode());
    const unplaced = lab.checks.filter(({ about }) => !locator.ofFailure({ about }));
    expect(unplaced.map(({ id }) => id)).toEqual([]);
  });

  test("awkward cases come last, and have at most 15% of the points", async () => {
    const lab = await loadLab(folder);
    const flags = lab.checks.map(({ awkward = false }) => awkward);
    expect(flags).toEqual(flags.toSorted());
    const pointsOf = (items) => items.reduce((sum, { points }) => sum + points, 0);
    const share = pointsOf(rubric(lab).filter(({ awkward }) => awkward)) / pointsOf(rubric(lab));
    expect(share).toBeLessThanOrEqual(0.15);
  });

  test("it has a brief, a vitest file and unique check ids", async () => {
    const ids = (await loadLab(folder)).checks.map(({ id }) => id);
    expect(ids).toEqual([...new Set(ids)]);
    expect(existsSync(`labs/${folder}/README.md`)).toBe(true);
    expect(existsSync(`labs/${folder}/${name.id}.test.ts`)).toBe(true);
  });
});

test("the files that students edit have names that are unique across labs", () => {
  const todos = labNames().flatMap((lab) => unfilledTodos(skeletonCode(), lab));
  const paths = new Set(todos.map(({ location }) => location.replace(/:\d+$/, "")));
  const names = [...paths].map((path) => path.split("/").at(-1));
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

test("no region marker survives in a skeleton", () => {
  const marked = [...skeletonCode()].filter(([, { text }]) => /#(end)?region/.test(text));
  expect(marked.map(([key]) => key)).toEqual([]);
});
