// A term as an instructor meets it. Each expected grade is worked out by hand, beside its step.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, describe, expect, test } from "vitest";
import { loadLab } from "../../grader/engine/course/catalogue.ts";
import { rubric } from "../../grader/engine/score/points.ts";
import { linkPackages } from "../../scripts/workspace.ts";
import { graded } from "../class/support.ts";
import { RPC, solved, solvedLabs } from "../support/code.ts";
import { filesIn, tree, zip } from "../support/files.ts";
import { mcplab, scratch, writeCode } from "../support/mcplab.ts";
import { styleCode, stylesOf } from "../support/styles.ts";
import { runIn } from "../support/workspace.ts";

const IDS = { Ann: 11, Bo: 12, Cy: 13, Di: 14, Ed: 15 };
const TEAMS = { Ann: "Owls", Bo: "Owls", Cy: "Bats", Di: "Bats", Ed: "" };
const NAMES = Object.keys(IDS);

const COURSE = `title: Lab 1
points: 50
labs: { json-rpc: 40%, server: 60% }
due: 2027-02-01 23:59 Europe/Berlin
penalty: 10%
checks: { json-rpc: private.ts }
`;
const PROJECT = `title: Project
points: 50
labs: { your-server: 70% }
parts: { review: { weight: 30%, max: 10 } }
`;

/** It is worth half of lab 01. With `isUnfair`, it demands an order of keys. */
const privateCheck = (points, isUnfair) => `
import { brief } from "mcplab";
import { build } from "mcplab/labs/01-json-rpc/checks/calls.ts";
export default [{
  id: "shape", title: "A secret title", category: "wire-fidelity", points: ${points},
  rule: brief("Stated in class."), nudge: "", outline: "",
  async run(t) {
    const keys = Object.keys(await build(t, "request", 1, "ping"));
    t.assert(${isUnfair ? 'keys[0] === "jsonrpc"' : 'keys.includes("jsonrpc")'}, "A secret message");
  },
}];`;

const rowsOf = (text) => parse(text, { columns: true, bom: true });

/** Each gives its download's names, its export of the grades that it holds, and reads an import. */
const canvas = {
  name: "canvas",
  upload: (name, isLate) =>
    `${name.toLowerCase()}${isLate ? "_LATE" : ""}_${IDS[name]}_9${IDS[name]}_work.zip`,
  teamUpload: (team, member) => `${team.toLowerCase()}_${IDS[member]}_8${IDS[member]}_work.zip`,
  exported(title, grades, folder, hasTeams) {
    const rows = NAMES.map((name) => `${name},${IDS[name]},A,${grades[name] ?? ""}`);
    const members = NAMES.map((name) => `${name},${IDS[name]},${TEAMS[name]}`);
    tree(
      {
        "gradebook.csv": [`Student,ID,Section,${title} (7)`, "Points Possible,,,50", ...rows].join(
          "\n",
        ),
        "groups.csv": ["name,canvas_user_id,group_name", ...members].join("\n"),
      },
      folder,
    );
    const groups = hasTeams ? ["--groups", join(folder, "groups.csv")] : [];
    return ["--roster", join(folder, "gradebook.csv"), ...groups];
  },
  imported: (text) =>
    rowsOf(text)
      .slice(1)
      .map((row) => [row.Student, Object.values(row).at(-1)]),
};
const moodle = {
  name: "moodle",
  upload: (name) => `${name}_${IDS[name]}_assignsubmission_file/work.zip`,
  teamUpload: (team) => `${team}_${team === "Owls" ? 1 : 2}_assignsubmission_file/work.zip`,
  exported(_title, grades, folder, hasTeams, late = {}) {
    const rows = NAMES.map((name) => {
      const status = `Submitted for grading${late[name] ? ` - ${late[name]} late` : ""}`;
      return `Participant ${IDS[name]},${name},${status},${hasTeams ? `${TEAMS[name]},` : ""}${grades[name] ?? ""},50.00,-`;
    });
    const headings = `Identifier,Full name,Status,${hasTeams ? "Group," : ""}Grade,Maximum Grade,Last modified (grade)`;
    tree({ "worksheet.csv": [headings, ...rows].join("\n") }, folder);
    return ["--worksheet", join(folder, "worksheet.csv")];
  },
  imported: (text) => rowsOf(text).map((row) => [row["Full name"], row.Grade]),
};

const home = scratch(afterAll);
const work = {};
const half = rubric(await loadLab("json-rpc")).reduce((sum, { points }) => sum + points, 0);

test("two labs are handed out, and students pack their work there", async () => {
  tree({ "course.yaml": COURSE, "private.ts": privateCheck(half, true) }, home);
  const handout = join(home, "handout");
  const made = await mcplab([
    "init",
    handout,
    "--no-install",
    "--course",
    join(home, "course.yaml"),
  ]);
  expect(made.exitCode, made.stderr).toBe(0);
  linkPackages(handout);
  const packed = async () => {
    expect((await runIn(handout, "pack", "--out", join(home, "work.zip"))).exitCode).toBe(0);
    return readFileSync(join(home, "work.zip"));
  };
  writeCode(join(handout, "labs"), solvedLabs("01-json-rpc"));
  work.firstLab = await packed();
  writeCode(join(handout, "labs"), solvedLabs("02-server"));
  work.bothLabs = await packed();
  writeFileSync(
    join(handout, "labs", RPC),
    solved().replace('jsonrpc: "2.0", id, method', 'id, jsonrpc: "2.0", method'),
  );
  work.otherKeyOrder = await packed();

  const { stdout } = await runIn(handout, "check", "--json");
  expect(JSON.parse(stdout).labs.map(({ id }) => id)).toEqual(["json-rpc", "server"]);
  expect(stdout).not.toContain("secret");
});

describe.each([canvas, moodle])("on $name", (lms) => {
  /** Grades as the docs say: with a fresh export, and an import afterwards. */
  function assignment(title, files, hasTeams = false) {
    const folder = tree(files);
    const [out, grades, late] = [join(folder, "out"), {}, {}];
    let downloads = 0;
    let download = "";
    return {
      ...{ folder, out, grades, late },
      async grade({ uploads, table } = {}) {
        if (uploads) {
          download = join(folder, `download-${++downloads}.zip`);
          writeFileSync(download, await zip(uploads));
        }
        if (table) writeFileSync(join(folder, table.name), table.text);
        const run = await graded(
          download,
          [
            ...["--course", join(folder, "course.yaml"), "--disposable"],
            ...lms.exported(title, grades, folder, hasTeams, late),
            ...(table ? ["--adjust", join(folder, table.name)] : []),
          ],
          out,
        );
        for (const [name, cell] of lms.imported(run.read(`${lms.name}.csv`))) {
          if (cell !== "") grades[name] = cell === "EX" ? cell : Number(cell);
        }
        return { ...run, stdout: run.stdout.replace(/\s+/g, " ") };
      },
    };
  }

  test("two labs: late work, an extension, a late batch, an appeal and a mended check", async () => {
    const lab = assignment("Lab 1", {
      "course.yaml": COURSE,
      "private.ts": privateCheck(half, true),
    });
    const { grades } = lab;

    // Lab 01 is worth 20 and lab 02 is worth 30. Ed fails the private check, which is half of lab 01.
    // Cy is three started days late, at 5 points a day. Canvas does not say how late.
    lab.late.Cy = "2 days 3 hours";
    const first = await lab.grade({
      uploads: {
        [lms.upload("Ann")]: work.bothLabs,
        [lms.upload("Bo")]: work.firstLab,
        [lms.upload("Cy", true)]: work.bothLabs,
        [lms.upload("Ed")]: work.otherKeyOrder,
      },
    });
    expect(grades).toEqual({ Ann: 50, Bo: 20, Cy: lms === moodle ? 35 : 50, Ed: 40 });
    expect(first.stdout.includes("no penalty for Cy")).toBe(lms === canvas);

    // Di may take until the 5th, and hands in on the 6th: one day. For Canvas, the times are typed in.
    const times = lms === canvas ? "Cy,,2027-02-04 03:00,\r\nDi,,2027-02-06 10:00,\r\n" : "";
    const text = `\uFEFFStudent,Due,Submitted,Reason\r\nDi,2027-02-05,,In hospital\r\n${times}`;
    await lab.grade({ table: { name: "extensions.csv", text } });
    expect(grades).toEqual({ Ann: 50, Bo: 20, Cy: 35, Ed: 40 });
    lab.late.Di = "4 days 10 hours";
    const batch = await lab.grade({ uploads: { [lms.upload("Di", true)]: work.bothLabs } });
    expect(grades).toEqual({ Ann: 50, Bo: 20, Cy: 35, Di: 45, Ed: 40 });
    expect(batch.stdout).toContain("Di: missing → 45 New submission.");

    const appeal = await lab.grade({
      table: { name: "appeals.csv", text: "student;add;reason\nBo;2,5;A fair reading" },
    });
    expect(grades).toEqual({ Ann: 50, Bo: 22.5, Cy: 35, Di: 45, Ed: 40 });
    expect(appeal.stdout).toMatch(
      / 0 labs run.*Bo: 20 → 22.5 Now: 2.5 points added \(A fair reading\)/,
    );

    async function pages() {
      const files = Object.values(await filesIn(join(lab.out, `${lms.name}-feedback.zip`)));
      // Canvas keeps the name of the student's upload, so their page is in a zip too.
      const pageIn = async (file) =>
        lms === canvas ? (await filesIn(file))["feedback.html"] : file;
      return (await Promise.all(files.map(pageIn))).map(String);
    }
    expect((await pages()).length).toBe(5);
    expect((await pages()).join()).not.toMatch(/secret (title|message)/);

    tree({ "private.ts": privateCheck(half, false) }, lab.folder);
    const mended = await lab.grade();
    expect(grades).toEqual({ Ann: 50, Bo: 22.5, Cy: 35, Di: 45, Ed: 50 });
    const changes = rowsOf(mended.read("changes.csv")).map(
      ({ name, from, to }) => `${name} ${from} ${to}`,
    );
    const typedIn = lms === canvas ? ["Cy 50 35"] : [];
    expect(changes).toEqual([...typedIn, "Di missing 45", "Bo 20 22.5", "Ed 40 50"]);
    expect(mended.stdout).toContain("Ed: 40 → 50 No longer fails: json-rpc/shape.");
    for (const reason of ["In hospital", "A fair reading"]) {
      expect(mended.read("report.html")).toContain(reason);
      expect((await pages()).filter((page) => page.includes(reason))).toHaveLength(1);
    }
  });

  test("a group project on lab 26, with a review by hand", async () => {
    const project = assignment("Project", { "course.yaml": PROJECT }, true);
    const server = [...styleCode(stylesOf("26-your-server")[0])].map(([key, { text }]) => [
      `labs/${key}`,
      text,
    ]);
    const uploads = {
      [lms.teamUpload("Owls", "Bo")]: await zip(Object.fromEntries(server)),
      [lms.teamUpload("Bats", "Cy")]: await zip({
        "labs/26-your-server/your-server.ts": "// Soon.",
      }),
    };
    expect((await project.grade({ uploads })).stdout).toContain("No mark yet for review");
    expect(project.grades).toEqual({});

    // The server is worth 35, and each mark of the review 1.5. Moodle cannot take Ed's EX.
    const text =
      "student,review,grade,reason\nAnn,10,,\nBo,8,,\nCy,4,,\nDi,0,,\nEd,,EX,Joined late";
    const { stdout, read } = await project.grade({ table: { name: "review.csv", text } });
    const excused = lms === canvas ? { Ed: "EX" } : {};
    expect(project.grades).toEqual({ Ann: 50, Bo: 47, Cy: 6, Di: 0, ...excused });
    expect(stdout.includes("tick Excluded for Ed")).toBe(lms === moodle);
    expect(rowsOf(read("similarity.csv"))).toEqual([]);
    expect(Object.keys(await filesIn(join(project.out, `${lms.name}-feedback.zip`)))).toHaveLength(
      2,
    );
  });
});
