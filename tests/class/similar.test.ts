import fc from "fast-check";
import { expect, test } from "vitest";
import { howAlike, whoIsAlike } from "../../grader/class/similar/leads.ts";
import { findMatches } from "../../grader/class/similar/pairs.ts";
import { groupsOf, SimilarityFinder } from "../../grader/class/similar/similarities.ts";
import { codeOf, overlay } from "../../grader/engine/pick/code.ts";
import { Fingerprinter } from "../../grader/engine/pick/likeness.ts";
import { referenceOf, skeletonCode } from "../../grader/engine/pick/sources.ts";
import { halfSolved, RPC, solved, untouched } from "../support/code.ts";
import { styleCode } from "../support/styles.ts";

const LABS = [{ folder: "01-json-rpc" }, { folder: "02-server" }];
const reference = referenceOf(LABS);
const skeleton = codeOf(skeletonCode(), LABS);
/** Correct, and written in another way than the reference. */
const original = overlay(
  ...LABS.map(({ folder }) => styleCode(`tests/styles/${folder}/first.txt`)),
);

const edited = (code, edit) => new Map([...code].map(([k, f]) => [k, { text: edit(f.text) }]));
const disguised = (code) =>
  edited(code, (text) =>
    text
      .replace(/(?<![.\w])(message|value|name|error)\b/g, "my_$1")
      .replaceAll("const ", "let ")
      .replace(/;$/gm, " // my own work")
      .replaceAll("\n", "\r\n\r\n"),
  );

function similaritiesAmong(work, groups = {}) {
  const folders = LABS.map(({ folder }) => folder);
  const finder = new SimilarityFinder({ editedCode: ({ id }) => work[id] }, folders);
  for (const id of Object.keys(work)) finder.add({ id, name: id, group: groups[id] });
  return finder.finish();
}
const names = (similarities) =>
  similarities.map(({ student, other }) => [student.id, other?.id].join(" ").trim());

test("a disguised copy is a similarity, and sharing the skeleton or the reference makes no pair", () => {
  const similarities = similaritiesAmong({
    idle: edited(skeleton, (text) => `${text}// Later\n`),
    idler: edited(skeleton, (text) => `${text}// Tomorrow\n`),
    author: original,
    finder: reference,
    copier: disguised(original),
    hider: disguised(reference),
  });
  expect(names(similarities.pairs)).toEqual(["author copier"]);
  expect(similarities.pairs[0].labs).toHaveLength(2);
  expect(names(similarities.reference).sort()).toEqual(["finder", "hider"]);

  const [theirs, copy] = similarities.evidence(similarities.pairs[0]);
  expect(copy.file).toBe(theirs.file);
  expect(copy.firstLine).toBe(2 * theirs.firstLine - 1);
  expect(original.get(theirs.file).text).toContain(theirs.lines.join("\n"));
});

test("copies of one text make a group, and a chain of pairs instead of every pair", () => {
  const { pairs } = similaritiesAmong({ a: original, b: original, c: original, d: original });
  expect(pairs).toHaveLength(3);
  expect(groupsOf(pairs).map((group) => group.length)).toEqual([4]);
});

test("team-mates are no pair, and a group that copied another is one pair", () => {
  const work = { a: original, b: original, c: disguised(original) };
  expect(similaritiesAmong(work, { a: "Owls", b: "Owls", c: "Owls" }).pairs).toEqual([]);
  const groups = { a: "Owls", b: "Owls", c: "Bats", d: "Bats" };
  expect(names(similaritiesAmong({ ...work, d: work.c }, groups).pairs)).toEqual(["a c"]);
});

const lab1 = (text) => new Map([[RPC, { text }]]);
const withBugs = (...bugs) => bugs.reduce((text, [from, to]) => text.replace(from, to), solved());
const BUGS = [
  ["ErrorCode.ParseError", "ErrorCode.InternalError"],
  ["data !== undefined &&", "data &&"],
  ["Number.isInteger(id)", 'typeof id === "number"'],
];

/** `mistakes` has the ids of the checks that each student fails. */
function leadsAmong(work, { mistakes = {}, earlier = {} } = {}) {
  const source = (all) => ({ editedCode: ({ id }) => all[id] });
  const entrant = (id) => {
    const checks = (mistakes[id] ?? []).map((check) => ({ id: check, status: "fail" }));
    return { id, name: id, labs: [{ folder: "01-json-rpc", checks }] };
  };
  const old = {
    ...source(earlier),
    folder: "old",
    students: () => Object.keys(earlier).map(entrant),
  };
  const finder = new SimilarityFinder(source(work), ["01-json-rpc", "05-first-server"], [old]);
  for (const id of Object.keys(work)) finder.add(entrant(id));
  const found = finder.finish();
  const lines = (leads) => leads.map((it) => `${whoIsAlike(it)}: ${howAlike(it)}`).sort();
  return { ...found, leads: lines(found.pairs), likeReference: lines(found.reference) };
}

test("the same few bugs in the reference make a pair, also disguised, and other bugs make none", () => {
  const { leads, pairs, evidence } = leadsAmong({
    ann: lab1(withBugs(...BUGS)),
    other: lab1(withBugs(['"2.0", id, result', '"1.0", id, result'])),
    another: lab1(withBugs(["result !== undefined", "result"], ["!isObject(value)", "!value"])),
    bo: lab1(`// By Bo\n${withBugs(...BUGS).replaceAll("\n", "\r\n")}`),
    cy: disguised(lab1(withBugs(...BUGS, ["Not valid JSON", "Bad JSON"]))),
  });
  expect(leads).toEqual([
    "ann and bo: identical in 01-json-rpc",
    expect.stringMatching(/^(ann|bo) and cy: nearly identical in 01-json-rpc$/),
  ]);
  const shown = evidence(pairs[0]).map(({ lines }) => lines.join("\n"));
  expect(shown).toHaveLength(6);
  for (const [, bug] of BUGS) expect(shown.filter((it) => it.includes(bug))).toHaveLength(2);
});

test("a bug that only swaps two names shows by the checks that both fail", () => {
  const swapped = withBugs(["return validate(value)", "return validate(text)"]);
  const work = { ann: lab1(swapped), bo: disguised(lab1(swapped)) };
  expect(leadsAmong(work, { mistakes: { ann: ["a", "b"], bo: ["a", "b"] } }).leads).toEqual([
    "ann and bo: nearly identical in 01-json-rpc (both fail the same 2 checks)",
  ]);
  expect(leadsAmong(work, { mistakes: { ann: ["a", "b"], bo: ["a"] } }).leads).toEqual([]);
});

test("identical work is a lead however short, and other short work is none", () => {
  const oneLine = (code) => lab1(untouched().replace('throw new Error("TODO 1");', code));
  const short = referenceOf([{ folder: "05-first-server" }]);
  const second = styleCode("tests/styles/05-first-server/first.txt");
  const { leads, likeReference } = leadsAmong({
    ann: oneLine("return { id, method };"),
    bo: oneLine("return {id,method} // mine"),
    renamed: oneLine("return { method, id };"),
    half: lab1(halfSolved()),
    cy: second,
    di: disguised(second),
    ed: short,
  });
  expect(leads).toEqual([
    "ann and bo: identical in 01-json-rpc (short, so it may be chance)",
    expect.stringMatching(/^cy and di: .* in 05-first-server/),
  ]);
  expect(likeReference).toEqual([expect.stringMatching(/^ed and the reference: identical in 05/)]);
});

test("an earlier class is searched, and its own copies are no leads", () => {
  const [copied, bugs] = [codeOf(original, LABS.slice(0, 1)), lab1(withBugs(...BUGS))];
  const { leads, likeReference, earlier } = leadsAmong(
    { ann: disguised(copied), bo: lab1(halfSolved()) },
    { earlier: { bo: copied, x: bugs, y: bugs, idle: new Map() } },
  );
  expect(leads).toEqual([expect.stringMatching(/^bo \(from old\) and ann: \d+% in 01-json-rpc$/)]);
  expect(likeReference).toEqual([]);
  expect(earlier).toEqual([{ folder: "old", submissions: 3 }]);
});

const range = (from, count) => Array.from({ length: count }, (_none, at) => from + at);

test("among 2,000, planted copies are found, and what most of the class wrote is no similarity", () => {
  const idiom = range(0, 60);
  const own = (student) => range(100 * (student + 1), 30);
  const students = range(0, 2000).map((at) => [...idiom, ...own(at)]);
  // One pair from the two ends of the class, and 50 who share one text.
  students[3] = students[1990] = own(3);
  for (const at of range(0, 50)) students[100 + 30 * at] = own(100);
  const matches = findMatches(students.map((hashes) => Uint32Array.from(hashes)));
  expect(matches).toHaveLength(1 + 49);
  expect(matches).toContainEqual({ a: 3, b: 1990, size: 30, share: 1 });
});

test("a text that most of the class handed in is still a similarity", () => {
  const students = range(0, 40).map((at) => range(at % 4 === 0 ? 1000 * (at + 1) : 0, 50));
  expect(findMatches(students.map((hashes) => Uint32Array.from(hashes)))).toHaveLength(29);
});

test("any text can be fingerprinted, and its lines are counted", () => {
  const printer = new Fingerprinter(skeleton, reference);
  const pieces = fc.constantFrom(..."`'\"/\\*{}$[]=+ \n\0\ud800", "a+b", "if", "/*", "*/", "\r\n");
  fc.assert(
    fc.property(fc.array(pieces, { minLength: 80 }), (parts) => {
      const text = parts.join("");
      for (const { firstLine, lastLine } of printer.fingerprintsOf(new Map([["a.ts", { text }]]))) {
        expect(firstLine).toBeLessThanOrEqual(lastLine);
        expect(lastLine).toBeLessThanOrEqual(text.split("\n").length);
      }
    }),
    { seed: 1 },
  );
});
