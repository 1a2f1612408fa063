import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { loadAssignment } from "../../grader/class/assignment.ts";
import { loadFinal } from "../../grader/quiz/index.ts";
import { answersTo, finalAnswersText } from "../quiz/support.ts";
import { halfSolved, RPC, solved } from "../support/code.ts";
import { scratchFile, tree, zip } from "../support/files.ts";
import { graded } from "./support.ts";

// On a system without isolation, the tests' own code is safe to run as it is.
const ANYWHERE = ["--disposable"];

const PRIVATE_CHECKS = `
import { brief, type Check, exactly } from "mcplab";
import { build } from "mcplab/labs/01-json-rpc/checks/calls.ts";
export default [{
  id: "extra", title: "An empty method survives", category: "wire-fidelity", points: 3,
  rule: brief("Stated in class."), hints: { nudge: "", outline: "" },
  async run(t) {
    const sent = await build(t, "request", 1, "");
    t.match(sent, exactly({ jsonrpc: "2.0", id: 1, method: "" }), "The request");
  },
}] satisfies Check[];`;

test("from a Canvas download to the gradebook, with weights, private checks and the final", async () => {
  const answers = answersTo(loadFinal().keyed);
  const final = finalAnswersText(answers);
  const renames = solved().replace("id, method,", 'id, method: method || "none",');
  const folder = tree({
    "submissions.zip": await zip({
      "doejane_LATE_1_91_w.zip": await zip({ [RPC]: solved(), "final-answers.json": final }),
      "hyper_2_92_jsonrpc-1.ts": renames,
      "roerick_3_93_work.rar": "",
    }),
    "course.yaml": "title: Lab 1\nlabs:\n  1: 75%\nfinal: 25%\nchecks:\n  json-rpc: mine.ts\n",
    "mine.ts": PRIVATE_CHECKS,
    "roster.csv": `Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (47),Lab 10 (48)
    Points Possible,,,,,40.00,5.00
"Doe, Jane",1,,jd,A,,\n=HYPERLINK(1),2,,h,A,,\n"Roe, Rick",3,,rr,A,,\n"Ek, Bo",4,,be,A,,\n`,
  });
  const [course, roster] = [join(folder, "course.yaml"), join(folder, "roster.csv")];
  const args = ["--course", course, "--roster", roster, ...ANYWHERE];
  const { results, read } = await graded(join(folder, "submissions.zip"), args);

  const max = results.labs[0].max;
  expect(parse(read("grades.csv"), { columns: true, bom: true })).toMatchObject([
    { name: "'=HYPERLINK(1)", status: "graded", "01-json-rpc": `${max - 3}`, final: "" },
    { name: "Doe, Jane", late: "late", percent: "100", final: `${Object.keys(answers).length}` },
    { name: "Ek, Bo", status: "missing", score: "0", max: `${max}` },
    { name: "Roe, Rick", status: "refused", notes: expect.stringContaining("work.rar") },
  ]);
  expect(parse(read("canvas.csv"), { bom: true })).toEqual([
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 1 (47)"],
    ["Points Possible", "", "", "", "", "40"],
    ["'=HYPERLINK(1)", "2", "", "", "", `${Math.round((3000 * (max - 3)) / max) / 100}`],
    ["Doe, Jane", "1", "", "", "", "40"],
  ]);
  expect(results.labs[0].privateChecks).toEqual(["extra"]);
  expect(read("junit.xml").match(/<failure /g)).toHaveLength(1);
});

test("a regrade keeps its seed, fills in Moodle's worksheet, and runs only what changed", async () => {
  const of = (id) => `${{ 7: "Ann", 8: "Bo", 9: "Di" }[id]}_${id}_assignsubmission_file/jsonrpc.ts`;
  const folder = tree({ [of(7)]: solved(), [of(8)]: halfSolved(), [of(9)]: solved() });
  const worksheet = scratchFile(
    "worksheet.csv",
    "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n" +
      "Participant 7,Ann,,10.00,-,Well done\nParticipant 8,Bo,,10.00,-,\nParticipant 5,Cy,,10.00,-,\n",
  );
  const args = ["--labs", "json-rpc", "--worksheet", worksheet, ...ANYWHERE];
  const first = await graded(folder, args);
  expect(first.stdout).toContain("2 labs run");

  tree({ [of(8)]: `${solved()}// Mended\n` }, folder);
  const second = await graded(folder, args, first.out);
  expect(second.stdout).toContain("1 lab run");
  expect(second.results.seed).toBe(first.results.seed);
  expect(second.read("moodle.csv").split("\n").slice(1)).toEqual([
    "Participant 7,Ann,10.00,10.00,-,Well done",
    expect.stringMatching(/^Participant 8,Bo,10.00,10.00,-,mcplab: 01-json-rpc (\d+)\/\1\.$/),
    "Participant 5,Cy,,10.00,-,",
    "",
  ]);
});

test("a private check that the reference fails stops the run", async () => {
  const wrong = PRIVATE_CHECKS.replace("id: 1,", "id: 2,");
  const folder = tree({ "c.yaml": "labs: [1]\nchecks:\n  1: mine.ts", "mine.ts": wrong });
  const loading = loadAssignment({ course: join(folder, "c.yaml") });
  await expect(loading).rejects.toThrow(/The reference fails the private check "extra"/);
});

test("the final can be graded alone", async () => {
  const { keyed } = loadFinal();
  const folder = tree({ "ann/final-answers.json": finalAnswersText(answersTo(keyed.slice(3))) });
  const course = scratchFile("course.yaml", `final: 100%\npoints: ${keyed.length}`);
  const { read } = await graded(folder, ["--course", course]);
  expect(parse(read("grades.csv"), { columns: true, bom: true })).toMatchObject([
    { name: "ann", status: "graded", grade: `${keyed.length - 3}` },
  ]);
});
