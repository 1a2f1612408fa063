// What can be seen of the wrong solutions without grading them. tests/slow/mistakes.test.ts grades.

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { labNames, loadLab } from "../grader/engine/course/catalogue.ts";
import { rubric } from "../grader/engine/score/points.ts";
import { edited } from "./support/code.ts";
import { mistakesOf, parseMistakes } from "./support/mistakes.ts";

/** Why the mistakes no longer fit their lab, and which of its checks none of them fails. */
function problemsOf(folder, mistakes, checkIds) {
  const problems = [];
  for (const mistake of mistakes) {
    const { slug, fails, edits, place } = mistake;
    const first = mistakes.find((other) => other.slug === slug);
    if (first !== mistake) problems.push(`${place}: ${slug} is also at ${first.place}.`);
    for (const id of fails.filter((id) => !checkIds.includes(id))) {
      problems.push(`${place}: There is no check ${id}.`);
    }
    try {
      edited(folder, ...edits);
    } catch (error) {
      problems.push(`${place}: ${error.message}`);
    }
  }
  const failed = mistakes.flatMap(({ fails }) => fails);
  const unproven = checkIds.filter((id) => !failed.includes(id));
  return [...problems, ...unproven.map((id) => `No mistake fails the check ${id}.`)];
}

for (const { folder } of labNames()) {
  test(`${folder}: its mistakes fit the reference, and name every check`, async () => {
    const checkIds = rubric(await loadLab(folder)).map(({ id }) => id);
    expect(problemsOf(folder, mistakesOf(folder), checkIds)).toEqual([]);
  });
}

test("a stale mistake is named with its line", () => {
  const text = `@ jsonrpc.ts
gone fails parses with /x/
- no such text

gone fails renamed with /x/
- export function validate(

twice fails parses with /x/
@ lost.ts
- text

many fails parses with /x/
- export function`;
  expect(problemsOf("01-json-rpc", parseMistakes(text, "m"), ["parses", "new"])).toEqual([
    "m:2: jsonrpc.ts has 0 of: no such text",
    "m:5: gone is also at m:2.",
    "m:5: There is no check renamed.",
    "m:8: There is no file lost.ts.",
    expect.stringMatching(/^m:12: jsonrpc.ts has \d+ of: export function$/),
    "No mistake fails the check new.",
  ]);
});

describe("the parser", () => {
  const SETTINGS = { seed: 1, numRuns: 200 };
  const name = fc.stringMatching(/^[a-z][a-z0-9-]{0,8}$/);
  const code = fc.string({ unit: fc.constantFrom(..."-+@#$/\\ \n\ta`é"), maxLength: 12 });
  const edit = fc
    .record({ file: fc.constantFrom("a.ts", "b c.ts"), from: code, to: code })
    .filter(({ from, to }) => from !== to);
  const mistake = fc.record({
    slug: name,
    fails: fc.array(name, { minLength: 1, maxLength: 3 }),
    says: fc.constantFrom(/a/, /tools\/list with \/ fails /i, /^[$"]+ $/s),
    edits: fc.array(edit, { minLength: 1, maxLength: 3 }),
  });
  const mistakes = fc.array(mistake, { minLength: 1, maxLength: 4 });

  const side = (sign, text) =>
    text.split("\n").map((line) => `${sign} ${line.replace(/[\s$]$/, "$&$$")}`);
  const written = ({ slug, fails, says, edits }) => [
    "# A comment",
    `${slug} fails ${fails.join(", ")} with ${says}`,
    ...edits.flatMap(({ file, from, to }, index) => [
      ...(file === (edits[index - 1]?.file ?? "a.ts") ? [] : [`@ ${file}`]),
      ...side("-", from),
      ...side("+", to),
    ]),
    "",
  ];
  const fileWith = (list) => ["@ a.ts", ...list.flatMap(written)];

  test("reads back what was written, however an editor saved it", () => {
    const [starts, ends] = [fc.constantFrom("", "\uFEFF"), fc.constantFrom("\n", "\r\n", " \n")];
    const property = fc.property(mistakes, starts, ends, (list, start, end) => {
      expect(parseMistakes(start + fileWith(list).join(end), "m")).toMatchObject(list);
    });
    fc.assert(property, SETTINGS);
  });

  test("names a stray line, wherever it is", () => {
    const stray = fc.constantFrom("-x", "+x", " - x", "@", "text", "a fails b with c");
    const property = fc.property(mistakes, stray, fc.nat(), (list, line, position) => {
      const lines = fileWith(list);
      const at = position % lines.length;
      const text = lines.toSpliced(at, 0, line).join("\n");
      expect(() => parseMistakes(text, "m")).toThrow(`m:${at + 1}: Expected`);
    });
    fc.assert(property, SETTINGS);
  });

  test("a mistake with no blank line above replaces the same text", () => {
    const text = "@ f\na fails b with /c/\n- x\n- y\n+ z\nd fails e with /f/\n+";
    expect(parseMistakes(text, "m")).toMatchObject([
      { slug: "a", edits: [{ file: "f", from: "x\ny", to: "z" }] },
      { slug: "d", edits: [{ file: "f", from: "x\ny", to: "" }], place: "m:6" },
    ]);
  });

  test.each([
    ["@ f\na fails b with /c/\n- x\nd fails b with /c/\n- y", /m:4: Expected a blank line/],
    ["@ f\na fails b with /c/\n+ x\nd fails b with /c/\n+ y", /m:4: Expected a blank line/],
    ["a fails b with /c/\n- x", /m:2: No "@ FILE"/],
    ["@ f\na fails b with /(/\n- x", /m:2: Invalid regular expression/],
    ["@ f\na fails b with /c/\n\n- x", /m:2: a has no "-" or "\+" line/],
    ["@ f\na fails b with /c/\n- x\n+ x", /m:3: This edit changes nothing/],
    ["@ f\na fails b with /c/\n- x\n@ g", /m:4: No edit follows/],
  ])("refuses %j", (text, message) => {
    expect(() => parseMistakes(text, "m")).toThrow(message);
  });
});
