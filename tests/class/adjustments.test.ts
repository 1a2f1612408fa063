import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withGrade } from "../../grader/class/adjusted.ts";
import { adjustmentsInForce, readAdjustments } from "../../grader/class/adjustments.ts";
import { readCourseFile } from "../../grader/class/course-file.ts";
import { minutesIn, readDate, showDate, showMinutes } from "../../grader/class/dates.ts";
import { latenessIn } from "../../grader/class/lateness.ts";
import { studentFinder } from "../../grader/class/roster-match.ts";
import { readWorksheet } from "../../grader/class/worksheet.ts";
import { UsageError } from "../../grader/engine/course/errors.ts";
import { scratchFile } from "../support/files.ts";

const BERLIN = "Europe/Berlin";
const LATE = { due: `2027-02-01 23:59 ${BERLIN}`, graceMinutes: 15, penalty: 10 };
const STUDENTS = [
  { id: "jane", name: "Doe, Jane", canvasId: "41" },
  { id: "bo-1", name: "Bo Ek" },
  { id: "bo-2", name: "Bo Ek" },
];
const named = studentFinder(STUDENTS, [{ name: "Doe, Jane", aliases: ["jd@uni.example"] }]);
const runOf = (more = {}) => ({ points: 50, labs: [{}], notes: [], late: LATE, ...more });

function inForce(text, { run = runOf(), stored = [], file = "a.csv", inLms = undefined } = {}) {
  const table = readAdjustments(scratchFile(file, text), run);
  return adjustmentsInForce(run, stored, [table], named, inLms);
}

/** Jane, whose work has earned 80%. */
function jane(table, { run = runOf(), lateness = undefined, ...more } = {}) {
  const work = { status: "graded", notes: [], labs: [{ score: 8, max: 10 }], ...more };
  return withGrade(run, work, table ? inForce(table, { run }) : [], lateness);
}

describe("dates and durations", () => {
  test.each([
    ["2027-02-03 17:00", "2027-02-03T16:00"],
    ["2027-07-03T17:00:00", "2027-07-03T15:00"],
    ["2027-02-03", "2027-02-03T22:59"],
    ["03.02.2027 17:00", "2027-02-03T16:00"],
    ["2/13/2027 5:00 PM", "2027-02-13T16:00"],
    ["13/02/27 17:00", "2027-02-13T16:00"],
    ["3-Feb-27", "2027-02-03T22:59"],
    ["3 February 2027, 17:00", "2027-02-03T16:00"],
    ["2027-02-03 17:00 America/New_York", "2027-02-03T22:00"],
    ["2027-02-03 America/New_York", "2027-02-04T04:59"],
    ["2027-02-03T17:00:00Z", "2027-02-03T17:00"],
    ["2027-02-03T17:00-05:00", "2027-02-03T22:00"],
    ["2027-02-03 17:00 +0530", "2027-02-03T11:30"],
    ["2027-02-03 17:00 UTC-12", "2027-02-04T05:00"],
  ])("%s is %s UTC", (text, utc) => {
    expect(readDate(text, BERLIN).toUTC().toISO().slice(0, 16)).toBe(utc);
  });

  test.each([
    ["2/3/2027", /2027-02-03 or 2027-03-02/],
    ["2027-02-30", /no date/],
    ["2027-02-03 17:00 Europe/Berln", /no time zone/],
  ])("%s is refused", (text, message) => expect(() => readDate(text, BERLIN)).toThrow(message));

  test("what is shown reads back the same, and any text is read or refused", () => {
    const zones = fc.constantFrom(BERLIN, "Asia/Kolkata", "UTC", "UTC-3", "UTC+5:30", "Etc/GMT+5");
    const property = fc.property(
      fc.integer({ min: 1, max: 1e6 }),
      zones,
      fc.string(),
      (minutes, zone, text) => {
        expect(minutesIn(showMinutes(minutes))).toBe(minutes);
        const shown = showDate(readDate("2027-01-01 00:00", zone).plus({ minutes }));
        expect(showDate(readDate(shown, "Asia/Tokyo"))).toBe(shown);
        try {
          readDate(text, zone);
        } catch (error) {
          expect(error).toBeInstanceOf(UsageError);
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test("Moodle's status gives the lateness, in any language that it can", () => {
    const statuses = [
      "Submitted for grading - 2 days 3 hours late - Graded",
      "Submitted for grading - Graded -  - ",
      '"Submitted for grading - Extension granted until: Friday, 5 February 2027, 11:59 PM"',
      "Zur Bewertung abgegeben - 1 Stunde 5 Minuten zu spät",
      "Remis pour évaluation - En retard de 1 jour",
      "Terkirim - terlambat 2 hari",
    ];
    const rows = statuses.map((status, at) => `Participant ${at},Team - 3,${status},,10`);
    const file = scratchFile(
      "w.csv",
      `Identifier,Full name,Status,Grade,Maximum Grade\n${rows.join("\n")}`,
    );
    expect(Object.values(latenessIn(readWorksheet(file)))).toEqual([
      3060,
      0,
      0,
      65,
      1440,
      "unknown",
    ]);
  });
});

describe("a grade", () => {
  test.each([
    [0, 80],
    [15, 80],
    [16, 70],
    [1440, 70],
    [1441, 60],
    [20_000, 0],
  ])("for work that is %i minutes late is %i%%", (lateness, percent) => {
    expect(jane("", { lateness })).toMatchObject({ percent, earned: 80, late: lateness > 0 });
  });

  test("has no penalty unless one is set, or if only the mark is known", () => {
    const steps = [{ what: "2 days 3 hours late. No penalty" }];
    expect(jane("", { run: runOf({ late: undefined }), lateness: 3060 })).toMatchObject({
      percent: 80,
      steps,
    });
    expect(jane("", { late: true })).toMatchObject({ percent: 80, isLatenessUnknown: true });
  });

  test.each([
    ["student,due,reason\njd,2027-02-03,Ill", 70],
    ["student,due,reason\njd,2027-02-04 03:00,Ill", 80],
    ["student,submitted\nJane Doe,2027-02-02 08:00", 70],
    ["student,add,reason\n41,2.5,Appeal\njane,-10%,Copied", 45],
    ["Appeals\r\n\r\nReason;GRADE; Student\r\nAppeal;47,5;DOE, Jane\r\n;;Bo Ek", 95],
  ])("that is 51 hours late and has %j is %i%%", (table, percent) => {
    expect(jane(table, { lateness: 3060 })).toMatchObject({ status: "graded", percent });
  });

  test("can be excused, or given to someone who handed in nothing", () => {
    const table = (grade) => `student,grade,reason\njd,${grade},Agreed`;
    expect(jane(table("ex"), { status: "missing" }).status).toBe("excused");
    expect(jane(table("0"), { status: "missing" })).toMatchObject({ status: "set", percent: 0 });
  });

  test("waits for each part that is graded by hand", () => {
    const parts = [{ name: "Interview", weight: 1, max: 20 }];
    const run = runOf({ labs: [{ weight: 3 }], parts });
    expect(jane("", { run })).toMatchObject({
      status: "pending",
      notes: ["No mark yet for Interview."],
    });
    expect(jane("student,interview\njd,0", { run })).toMatchObject({
      status: "graded",
      percent: 60,
    });
    expect(jane("student,interview\njd,10", { run }).percent).toBe(72.5);
  });
});

describe("a table", () => {
  test.each([
    ["name,grade\njd,1", /headings student, reason/],
    ["student,grade,reason\nJane Roe,1,x", /"Jane Roe" fits nobody/],
    ["student,grade,reason\nDoe,1,x", /"Doe" fits nobody/],
    ["student,grade,reason\nBo Ek,1,x", /fits 2 students/],
    ["student,grade\njd,1", /needs a reason/],
    ["student,grade,reason\n,1,x", /names no student/],
    ["student,grade,reason\nDoe, Jane,1,x", /Put quotes round/],
    ["student,add,grde,reason\njd,,1,x", /has no value/],
    ["student,grade,reason\njd,1,x\njane,2,y", /two values for "grade"/],
    ["student,grade,reason\njd,85,x", /more than the maximum, which is 50/],
    ["student,grade,reason\njd,+2,x", /not points, a percentage or EX/],
    ["student,due,reason\njd,2026-02-03,x", /before the course's due date/],
  ])("like %j is refused", (text, message) => expect(() => inForce(text)).toThrow(message));

  test("needs a percentage while the gradebook has another maximum", () => {
    const table = (grade) => `student,grade,reason\njd,${grade},x`;
    expect(() => inForce(table("40"), { inLms: 100 })).toThrow(
      /out of 50, or of your gradebook's 100/,
    );
    expect(inForce(table("40%"), { inLms: 100 })).toHaveLength(1);
  });

  test("replaces its earlier version, and of other tables only the same cells", () => {
    const stored = inForce("student,due,add,reason\njd,2027-02-05,1,x\nbo-1,,1,x");
    const cells = (file) =>
      inForce("student,add,reason\nJane Doe,2,y", { stored, file }).map(
        (it) => `${it.id} ${it.cell}`,
      );
    expect(cells("a.csv")).toEqual(["jane 2"]);
    expect(cells("b.csv")).toEqual(["jane 2027-02-05", "bo-1 1", "jane 2"]);
  });
});

describe("a course file", () => {
  const read = (text) => readCourseFile(scratchFile("course.yaml", text));

  test("has a due date, parts, and other points for some checks", () => {
    const text = `due: 2027-02-01 ${BERLIN}\ngrace: 15 min\npenalty: 10%\nlabs: { 2: 80% }
parts: { talk: { weight: 20%, max: 5 } }\ndrop: [2/ping]\nreweight: { server/respond: 4 }`;
    expect(read(text)).toMatchObject({
      late: LATE,
      parts: [{ name: "talk", weight: 20, max: 5 }],
      checkPoints: { server: { ping: 0, respond: 4 } },
    });
  });

  test.each(["final: 100%", "labs: []\nfinal: 1"])("%j holds the final alone", (text) => {
    expect(read(text).labs).toEqual([]);
  });

  test.each([
    ["due: 2027-02-01 23:59", /time zone/],
    ["penalty: 10%", /needs "due/],
    [`due: 2027-02-01 UTC\ngrace: 15`, /such as "15 minutes"/],
    ["final: 20%", /give each lab a weight/],
    ["drop: [ping]", /LAB\/CHECK/],
    ["labs: { 1: 1 }\nparts: { Grade: { weight: 1, max: 5 } }", /has a column "Grade"/],
  ])("like %j is refused", (text, message) => expect(() => read(text)).toThrow(message));
});
