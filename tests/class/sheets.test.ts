import { join } from "node:path";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readCourseFile } from "../../grader/class/course-file.ts";
import { csvText } from "../../grader/class/csv.ts";
import { GradeHistory } from "../../grader/class/out/grade-history.ts";
import { moodleWorksheet } from "../../grader/class/out/gradebooks.ts";
import { readRoster, worksheetRoster } from "../../grader/class/roster.ts";
import { matchRoster } from "../../grader/class/roster-match.ts";
import { readWorksheet } from "../../grader/class/worksheet.ts";
import { xmlText } from "../../grader/engine/report/xml.ts";
import { scratchFile, tree, zip } from "../support/files.ts";

const roster = (text) => readRoster(scratchFile("roster.csv", text));
const course = (text) => readCourseFile(scratchFile("course.yaml", text));
const student = (name, more = {}) => ({ id: name, name, late: false, ...more });
const studentsNamed = (names) => names.map((name) => student(name));

test.each([
  ["a list", "José Núñez\nJane Doe\n"],
  ["a table", "Name,Email\nJosé Núñez,jn@example.edu\nJane Doe,jd@example.edu\n"],
  ["semicolons", "\ufeffClass of 2027;\r\n\r\nNAME ; Room\r\nJosé Núñez;1\r\n;\r\nJane Doe;2\r\n"],
  ["split names", "Surname\tFirst name\nNúñez\tJosé\nDoe\tJane\n"],
  ["below the course's id", "ID,4711\nName,Email\nJosé Núñez,jn@x.edu\nJane Doe,jd@x.edu\n"],
  ["below several labels", "Name,Protocols\nID,CS1\n\nName,Room\nJosé Núñez,1\nJane Doe,2\n"],
  ["one column below a label", "ID,4711\nName\nJosé Núñez\nJane Doe\n"],
  ["German", "Name;Vorname;E-Mail\nNúñez;José;jn@x.edu\nDoe;Jane;jd@x.edu\n"],
  ["French", "NOM;Prénom;Courriel\nNúñez;José;jn@x.edu\nDoe;Jane;jd@x.edu\n"],
  ["German whole names", "Matr.-Nr.;Vollständiger Name\n1;José Núñez\n2;Jane Doe\n"],
  ["French whole names", "N° étudiant;Nom complet\n1;José Núñez\n2;Jane Doe\n"],
  ["Name beside Surname", "Name,Surname\nJosé,Núñez\nJane,Doe\n"],
  ["a whole name beside a part", "Name,First name\nJosé Núñez,José\nJane Doe,Jane\n"],
])("a roster is read from %s", (_kind, text) => {
  expect(roster(text).people.map(({ name }) => name)).toEqual(["José Núñez", "Jane Doe"]);
});

const ACCENTED = [
  ...["Jürgen Müller", "Zoë Weiß", "Käthe Süß", "Ömer Öztürk", "Björn Groß", "Jörg", "É"],
  ...["François Lefèvre", "Éloïse Bœuf", "Maëlle d’Arc", "Anaïs Noël", "Jérôme Châtelet"],
];

test.each([
  ["UTF-8", (text) => text],
  ["Windows-1252", (text) => createSinglebyteEncoder("windows-1252")(text)],
  ["Unicode text", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
])("short files in %s keep their accents", (_kind, encode) => {
  for (const name of ACCENTED) {
    for (const text of [
      `${name}\r\n`,
      `Name\r\n${name}\r\n`,
      `Étudiant\tSalle\r\n${name}\t1\r\n`,
    ]) {
      expect(roster(encode(text)).people).toMatchObject([{ name }]);
    }
  }
  const long = `Name,Room\n${`Ann,${"1".repeat(999)}\n`.repeat(600)}Zoë,2\n`;
  expect(roster(encode(long)).people.at(-1).name).toBe("Zoë");
});

test("a course file is Unicode, or is refused", () => {
  expect(course(Buffer.from("\ufefftitle: Übung", "utf16le")).title).toBe("Übung");
  expect(() => course(Buffer.from("title: Übung", "latin1"))).toThrow(/not UTF-8/);
});

test("a workbook is named as one, with what to do", async () => {
  const [zipped, old] = [
    await zip({ "xl/workbook.xml": "" }),
    Buffer.from("d0cf11e0a1b11ae10000", "hex"),
  ];
  const files = { "a.xlsx": zipped, "a.ods": zipped, "a.xls": old, "a.csv": zipped };
  const folder = tree({ ...files, "a.numbers/Index.zip": zipped, "text.xls": "Name\tID\nAnn\t1" });
  for (const name of [...Object.keys(files), "a.numbers"]) {
    expect(() => readRoster(join(folder, name))).toThrow(/a workbook. Open it, .* as CSV/);
  }
  expect(readRoster(join(folder, "text.xls")).people).toMatchObject([{ name: "Ann" }]);
});

test("a login that reads like a heading is a student", () => {
  const { people } = roster("Username\nann\nstudent\nbo\n");
  expect(people.map(({ name }) => name)).toEqual(["ann", "student", "bo"]);
});

test.each([
  ["a,b,c\nd,e,f\n", /needs a heading/],
  ["Name\n", /lists nobody/],
  ['Name\n"Jane\nJoe\n', /cannot be read as CSV/],
])("a roster that cannot be trusted is refused: %j", (text, cause) => {
  expect(() => roster(text)).toThrow(cause);
});

test("submissions find their owners by name, login or the end of a repository's name", () => {
  const { people } = roster(
    'Name,Username\n"van Doe, Jane",jvd\nJosé Núñez,jn\nAnn Lee,alee\nBo Ek,bek\n',
  );
  const handedIn = ["Jane van Doe", "nunez_jose", "cs1-lab2-alee", "stranger"];
  const { present, missing } = matchRoster(studentsNamed(handedIn), people);
  expect([...present.values()].map(({ student, notes }) => `${student.name}|${notes}`)).toEqual([
    "van Doe, Jane|",
    "José Núñez|",
    "Ann Lee|",
    "stranger|Not on the roster.",
  ]);
  expect(missing.map(({ student }) => student.name)).toEqual(["Bo Ek"]);
});

test("part of a name, or a counter at its end, makes nobody the owner", () => {
  const { people } = roster('Student,ID,Section\n"Lee, Ann",2,A\n');
  const { missing } = matchRoster([student("mary-ann-lee"), student("attempt-2")], people);
  expect(missing).toHaveLength(1);
});

test("namesakes are told apart by the LMS's id, and otherwise flagged", () => {
  const { people } = roster('Student,ID,Section\n"Lee, Ann",1,A\n"Lee, Ann",2,B\n');
  const byId = matchRoster([student("leeann", { canvasId: "2" })], people);
  expect(byId.missing.map(({ student }) => student.canvasId)).toEqual(["1"]);
  expect(matchRoster([student("Ann Lee")], people).present.get("Ann Lee").isInDoubt).toBe(true);
});

function inDoubt(names, listed = []) {
  const people = listed.map((name) => ({ name, aliases: [] }));
  const { present, missing } = matchRoster(studentsNamed(names), people);
  const doubted = names.filter((name) => present.get(name).isInDoubt);
  return { doubted, missing: missing.map(({ student }) => student.name) };
}

test.each([
  ...["jdoe (2)", "jdoe(1)", "jdoe-1", "jdoe 2", "jdoe_v2", "JDoe", "jdoe-final"],
  ...["jdoe copy", "jdoe - Copy (2)", "Copy of jdoe", "jdoe - Kopie", "jdoe-1 (1)"],
])("%s beside jdoe is in doubt, with a roster or without", (copy) => {
  const both = { doubted: ["jdoe", copy], missing: [] };
  expect(inDoubt(["jdoe", copy, "bo"])).toEqual(both);
  expect(inDoubt(["jdoe", copy, "bo"], ["jdoe", "bo"])).toEqual(both);
  expect(inDoubt(["jdoe", copy, "bo"], ["bo"])).toEqual(both);
  expect(inDoubt([copy], ["jdoe"])).toEqual({ doubted: [], missing: [] });
});

test.each([
  [["student-1", "student-2", "student-11"], [], []],
  [["student-1", "student-2", "student-3"], ["student-1", "student-2"], []],
  [["jdoe", "jdoe-1"], ["jdoe", "jdoe-1"], []],
  [["jdoe", "jdoe2", "Lê", "Le"], [], []],
  [["jdoe (1)", "jdoe (2)"], [], ["jdoe (1)", "jdoe (2)"]],
  [["jdoe-1", "jdoe-2"], ["jdoe"], ["jdoe-1", "jdoe-2"]],
  [
    ["jdoe", "jdoe (1)", "jdoe1"],
    ["jdoe", "jdoe1"],
    ["jdoe", "jdoe (1)"],
  ],
  [["jdoe-1"], ["jdoe", "jdoe1"], ["jdoe-1"]],
])("of %j, with the roster %j, %j are in doubt", (names, listed, doubted) => {
  expect(inDoubt(names, listed).doubted).toEqual(doubted);
});

test("a Moodle group's grade never goes to the participant of the same number", () => {
  const sheet = "Identifier,Full name,Grade,Maximum Grade\nParticipant 8,Ann Lee,,20\n";
  const { people } = worksheetRoster(readWorksheet(scratchFile("w.csv", sheet)));
  const isInDoubt = (name) =>
    Boolean(matchRoster([student(name, { moodleId: "8" })], people).present.get(name).isInDoubt);
  expect(["Team A", "Lee Ann", "Participant"].map(isInDoubt)).toEqual([true, false, false]);
});

test("a translated worksheet is filled in its own delimiter and decimals", () => {
  const head = "ID;Name;E-Mail;Status;Bewertung;Bestwertung;Änderbar;Zuletzt geändert";
  const line = (id, grade) => `Teilnehmer/in${id};A B;a@example.edu;Abgegeben;${grade};20,00;Ja;-`;
  const worksheet = readWorksheet(
    scratchFile("w.csv", [head, line(7, ""), line(8, "")].join("\r\n")),
  );
  const rows = [
    { moodleId: "7", status: "graded", percent: 62.5, labs: [] },
    { moodleId: "8", status: "refused", percent: 0, labs: [] },
  ];
  const { text } = moodleWorksheet({ labs: [] }, rows, new GradeHistory(), worksheet);
  expect(text.replaceAll('"', "")).toBe(`\ufeff${head}\n${line(7, "12,50")}\n${line(8, "")}\n`);
});

test.each([
  ["Name,Grade\nJane,1\n", /Participant N/],
  ["Identifier,Grade,Scale\nParticipant 1,,Pass\n", /graded by points/],
])("a file that is no usable worksheet is refused: %j", (text, cause) => {
  expect(() => readWorksheet(scratchFile("w.csv", text))).toThrow(cause);
});

test("no cell becomes a formula, whichever delimiter a spreadsheet assumes", () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@,;\t\r\n" a1') });
  const staysText = fc.property(text, (cell) => {
    const written = csvText([["x", cell]]);
    const pieces = [parse(written, { bom: true })[0][1], ...written.split(/[,;\t\r\n]/)];
    for (const piece of pieces) if (piece !== "-") expect(piece).not.toMatch(/^[ "]*[=+\-@]/);
  });
  fc.assert(staysText, { seed: 1, numRuns: 500 });
});

test("XML text holds no markup and no character that XML forbids", () => {
  expect(xmlText('<a b="\0\x1b\ud800">&😀')).toBe(
    "&#60;a b=&#34;\ufffd\ufffd\ufffd&#34;&#62;&#38;😀",
  );
});

test.each([
  ["labs: [1, sever]", /course.yaml:1:11: There is no lab "sever"/],
  ["labs: [1, json-rpc]", /named twice/],
  ["labs:\n  1: heavy", /2:6: .*Expected a weight/],
  ["labs: [1]\nfinal: 10", /give each lab a weight/],
  ["labs:\n  1: 25%\n  2: 75%\nfinal: 20%", /add up to 120%/],
  ["labs:\n  1: 25%\n  2: 74%", /add up to 99%/],
  ["labs:\n  1: 1\n  2: 3\nfinal: 20%", /every weight as a percentage, or none/],
  ["lab: [1]", /Unknown field "lab"/],
  ["checks:\n  1: gone.ts", /There is no .*gone.ts/],
])("a mistake in a course file is reported with its place: %j", (text, cause) => {
  expect(() => course(text)).toThrow(cause);
});

test.each([
  ["labs: {1: 25, 2: 75}\nfinal: 20", [25, 75]],
  ["labs: {1: 33.3%, 2: 33.3%, 3: 0}\nfinal: 33.3%", [33.3, 33.3, 0]],
])("relative weights and rounded percentages are taken: %j", (text, weights) => {
  expect(Object.values(course(text).weights)).toEqual(weights);
});

test("a course file may have comments, but a title is not cut short at a #", () => {
  expect(course("labs:\r\n  1: 25 # easy\r\n").weights).toEqual({ "json-rpc": 25 });
  expect(() => course("title: Lab #1")).toThrow(/would be lost/);
});
