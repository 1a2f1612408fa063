import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { GradeHistory } from "../../grader/class/out/grade-history.ts";
import { canvasGradebook, moodleWorksheet } from "../../grader/class/out/gradebooks.ts";
import { readRoster } from "../../grader/class/roster.ts";
import { readWorksheet } from "../../grader/class/worksheet.ts";
import { scratchFile } from "../support/files.ts";

const run = { title: "Lab 1", points: 100, labs: [] };
const rowsOf = (percents) =>
  percents.map((percent, at) => {
    const id = `${at + 1}`;
    return { name: `S${id}`, canvasId: id, moodleId: id, status: "graded", percent, labs: [] };
  });

function canvasExport(cells, heading = "Lab 1 (47)") {
  const lines = cells.map((cell, at) => `S${at + 1},${at + 1},A,55,"${cell}"`);
  const head = `Student,ID,Section,Quiz (46),${heading}\n  Points Possible,,,100.00,100.00`;
  return readRoster(scratchFile("gradebook.csv", [head, ...lines].join("\n")));
}

function worksheet(cells, head = "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)") {
  const lines = cells.map((cell, at) => `Participant ${at + 1},S${at + 1},"${cell}",100.00,-`);
  return readWorksheet(scratchFile("worksheet.csv", [head, ...lines].join("\n")));
}

const LMS = {
  canvas: (rows, history, cells) =>
    canvasGradebook(run, rows, history, cells && canvasExport(cells)),
  moodle: (rows, history, cells) => moodleWorksheet(run, rows, history, worksheet(cells)),
};

/** Runs into one folder. Each gives the grades and what the export holds. */
function folder(lms) {
  let stored: string | undefined;
  return (percents, cells) => {
    const history = new GradeHistory(stored && JSON.parse(stored));
    const gradebook = lms(rowsOf(percents), history, cells);
    stored = JSON.stringify(history.record);
    return { ...gradebook, kept: gradebook.kept.map(({ name, value }) => `${name} ${value}`) };
  };
}

test.each(Object.keys(LMS))("in %s, only a value that mcplab gave is replaced", (name) => {
  const grade = folder(LMS[name]);
  grade(Array(7).fill(7.4), Array(7).fill(""));
  const { kept, filled } = grade(Array(7).fill(9), ["7.40", "7,40", "", "80", "EX", "B+", "7"]);
  expect(filled.map((row) => row.name)).toEqual(["S1", "S2", "S3"]);
  expect(kept).toEqual(["S4 80", "S5 EX", "S6 B+", "S7 7"]);
});

test("a maximum is read as a spreadsheet saves it, and one that cannot be read is named", () => {
  const outOf = (points) => {
    const text = `Student,ID,Section,Lab 1 (47)\nPoints Possible,,,${points}\nS1,1,A,`;
    const roster = readRoster(scratchFile("g.csv", text));
    return canvasGradebook(run, rowsOf([50]), new GradeHistory(), roster);
  };
  expect(outOf("4.00E+01").text).toMatch(/S1,1,,,,20\n$/);
  expect(outOf("#REF!").warnings).toEqual([expect.stringContaining("no points")]);
});

test("a kept grade has no line for Canvas, and its row as it was for Moodle", () => {
  const lines = (lms) => parse(folder(lms)([9, 9], ["", "80.00"]).text, { bom: true }).slice(-2);
  expect(lines(LMS.canvas).map((line) => line.at(-1))).toEqual(["100", "9"]);
  expect(lines(LMS.moodle).map((line) => line[2])).toEqual(["9.00", "80.00"]);
});

test.each(Object.keys(LMS))("in %s, grades are told apart over many regrades", (name) => {
  const grade = folder(LMS[name]);
  grade([1, 1, 1], ["", "", ""]);
  grade([2, 2, 2], ["", "", ""]);
  // Only the first file was imported. A grade by hand that happens to be mcplab's stays by hand.
  expect(grade([3, 3, 3], ["1", "1", "3"]).kept).toEqual([]);
  expect(grade([4, 4, 4], ["3", "3", "3"]).kept).toEqual(["S3 3"]);
  expect(grade([4, 4, 4], ["4", "1", "3"]).kept).toEqual(["S2 1", "S3 3"]);
  // The first export, given again, clears nothing. A new one does.
  expect(grade([5, 5, 5], ["", "", ""]).kept).toEqual(["S2 1", "S3 3"]);
  expect(grade([5, 5, 5], ["4", "1", ""]).kept).toEqual(["S2 1"]);
});

test("with a new export each time, no order of regrades, imports and edits loses an edit", () => {
  const step = fc.tuple(
    fc.integer({ min: 0, max: 3 }),
    fc.constantFrom("import", "wait", "edit", "clear"),
  );
  const holds = fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
    const history = new GradeHistory();
    let cell = "";
    for (const [at, [grade, action]] of steps.entries()) {
      history.readExport({ 1: cell }, at);
      const kept = history.give("1", grade);
      expect(kept).toBe(cell === "80" ? cell : undefined);
      if (action === "import" && !kept) cell = grade.toFixed(2);
      if (action === "edit" || action === "clear") cell = action === "edit" ? "80" : "";
    }
  });
  fc.assert(holds, { seed: 1 });
});

test("a regrade for Canvas without a new export keeps what it knows, and asks for one", () => {
  const grade = folder(LMS.canvas);
  expect(grade([1, 1], ["", ""]).warnings).toEqual([]);
  expect(grade([1, 1], ["1", "EX"]).warnings).toEqual([]);
  for (const cells of [["1", "EX"], undefined]) {
    expect(grade([2, 2], cells)).toMatchObject({
      kept: ["S2 EX"],
      column: '"Lab 1 (47)", out of 100',
      warnings: [expect.stringContaining("export the gradebook again")],
    });
  }
});

test("grades that were imported into a column of another name are protected there", () => {
  const grade = folder((rows, history, cells) =>
    canvasGradebook(run, rows, history, canvasExport(cells, "Homework (47)")),
  );
  expect(grade([7.41, 55], ["", ""]).warnings).toEqual([
    expect.stringMatching(/no assignment "Lab 1"/),
  ]);
  expect(grade([9, 9], ["7.41", "80"]).kept).toEqual(["S2 80"]);
});

test("a merge knows what its shards gave and what they saw", () => {
  const shard = new GradeHistory();
  LMS.canvas(rowsOf([1, 1]), shard, ["", "EX"]);
  const merged = (cells) =>
    LMS.canvas(rowsOf([2, 2]), new GradeHistory(undefined, [shard.record]), cells);
  for (const cells of [undefined, ["1", "EX"]]) {
    expect(merged(cells).kept).toEqual([{ name: "S2", value: "EX", grade: 2 }]);
  }
});

test("a worksheet from before the last upload names those whom Moodle will skip", () => {
  const grade = folder(LMS.moodle);
  grade([1, 1], ["", ""]);
  expect(grade([1, 1], ["", ""]).warnings).toEqual([]);
  for (const _again of [1, 2]) {
    expect(grade([1, 2], ["", ""]).warnings).toEqual([
      expect.stringMatching(/skip the new grade of S2\. Download the worksheet again/),
    ]);
  }
  expect(grade([1, 2], ["1.00", "1.00"]).warnings).toEqual([]);
});

test("a changed grade in a translated worksheet needs Moodle's override", () => {
  const grade = folder((rows, history, cells) =>
    moodleWorksheet(run, rows, history, worksheet(cells, "ID,Name,Bewertung,Bestwertung,Geändert")),
  );
  expect(grade([1], [""]).warnings).toEqual([]);
  expect(grade([2], ["1,00"]).warnings).toEqual([expect.stringMatching(/tick "Allow updating/)]);
});
