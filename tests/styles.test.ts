// What can be seen of the second solutions without grading them. tests/slow/styles.test.ts grades.

import { basename } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { labNames } from "../grader/engine/course/catalogue.ts";
import { cutRegions } from "../grader/engine/course/regions.ts";
import { referenceCode, skeletonCode } from "../grader/engine/pick/sources.ts";
import { extractStyle, programOf } from "./support/extract-style.ts";
import { rebuild, styleCode, stylesOf } from "./support/styles.ts";
import { typeErrors } from "./support/type-errors.ts";

test("every lab has a second solution", () => {
  expect(labNames().filter(({ folder }) => stylesOf(folder).length === 0)).toEqual([]);
});

test("every second solution fits its skeleton, and type-checks", async () => {
  // Each gets a folder beside the references, such as 02-server.first.txt.
  const code = new Map(referenceCode());
  for (const path of labNames().flatMap(({ folder }) => stylesOf(folder))) {
    for (const [key, file] of styleCode(path)) {
      code.set(key.replace("/", `.${basename(path)}/`), file);
    }
  }
  code.set("stale/a.ts", { text: "export const a = renamed;" });
  expect(await typeErrors(code)).toEqual([expect.stringMatching(/^stale.a.ts.*'renamed'/)]);
});

const SKELETON = `export function f(x) {
  // TODO 1: One thing.
  // More about it.
  throw new Error("TODO 1");
}

export function g(x) {
  // TODO 1: Another, in code that works.
  const y = x;

  return y;
}
`;
const SOLUTION = "@ a.ts TODO 1\n  return 1;\n\n@ a.ts TODO 1\n  return 2;\n";
const rebuilt = (solution, skeleton = SKELETON) =>
  rebuild(new Map([["a.ts", skeleton]]), solution, "s").get("a.ts");

test("a solution survives new wording and new given code", () => {
  const later = SKELETON.replace("One thing", "Other words\n  // here").replace("(x)", "(x, z)");
  expect(rebuilt(SOLUTION.replaceAll("\n", "\r\n"), later)).toBe(
    "export function f(x, z) {\n  return 1;\n}\n\nexport function g(x) {\n  return 2;\n}\n",
  );
});

test.each([
  ["@ a.ts TODO 1\n  return 1;", "s: TODO 1 of a.ts is not filled."],
  [`${SOLUTION}@ a.ts TODO 2`, "s:6: a.ts has no TODO 2 left to fill."],
  [`${SOLUTION}@ b.ts own`, "s:6: There is no file b.ts."],
  [`${SOLUTION}@ a.ts edit\n- gone`, "s:6: a.ts has 0 of: gone"],
  [`${SOLUTION}@ a.ts edit\ngone`, 's:7: Expected "- old text"'],
  [`${SOLUTION}@ a.ts`, 's:6: Expected "@ FILE"'],
])("a stale or malformed solution is named with its line, case %#", (solution, message) => {
  expect(() => rebuilt(solution)).toThrow(message);
});

test("what is extracted from a solved file rebuilds the same program, and repeats no given code", () => {
  const skeletons = skeletonCode();
  const files = [...referenceCode()].filter(([, { text }]) => text.includes("#region TODO"));
  const own = fc.subarray([
    'import { EOL as END } from "node:os";\n',
    "export const mine = END;\n",
  ]);
  const property = fc.property(fc.constantFrom(...files), own, ([key, { text }], lines) => {
    const solved = lines.join("") + cutRegions(text, () => true);
    const skeleton = skeletons.get(key).text;
    const solution = extractStyle("a.ts", skeleton, solved.replaceAll("\n", "\r\n"));
    expect(solution).not.toMatch(/^@ a.ts (whole|edit)$/m);
    expect(programOf(rebuilt(solution, skeleton))).toBe(programOf(solved));
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test("a file whose TODO moved is kept whole", () => {
  const solved = "export const f = () => 1;\nexport const g = () => 2;\n";
  expect(extractStyle("a.ts", SKELETON, solved)).toBe(`@ a.ts whole\n${solved}`);
});
