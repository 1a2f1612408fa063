// The output folder over time: late work, changed kits and labs, and what the first release left in it.

import { cpSync, existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { skeletonCode } from "../../grader/engine/pick/sources.ts";
import { copyKit, linkPackages } from "../../scripts/workspace.ts";
import { graded, scores } from "../class/support.ts";
import { halfSolved, RPC, solved } from "../support/code.ts";
import { read, readJson, scratchFile, tree, zip } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { unpackRelease } from "../support/release.ts";

const LAB = ["--labs", "json-rpc", "--disposable"];
const GIVEN = "01-json-rpc/demo.ts";
const half = halfSolved();
const statuses = ({ results }) => results.students.map(({ name, status }) => `${name} ${status}`);
const percents = ({ results }) => results.students.map(({ percent }) => percent);
const table = (...path) => parse(read(...path), { bom: true });
const storedFiles = (out, id) => Object.keys(readJson(out, `records/students/${id}.json`).files);

async function succeed(args, root = ROOT) {
  const { exitCode, stdout, stderr } = await mcplab(args, { root });
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

async function handoutOf(kit) {
  const handout = join(scratch(), "handout");
  await succeed(["init", handout, "--no-solutions", "--no-install"], kit);
  return linkPackages(handout);
}

test("late work is added to the class, and a regrade of the first download does not undo it", async () => {
  const roster = scratchFile(
    "roster.csv",
    "Name,Login\nAnn Lee,ann\nBo Ek,bo\nCy Wu,cy\nDi Ng,di\n",
  );
  const onTime = tree({ [`ann/${RPC}`]: solved(), "bo/work.rar": "" });
  const { out } = await graded(onTime, [...LAB, "--roster", roster]);
  const late = tree({ [`bo/${RPC}`]: solved(), [`cy/${RPC}`]: solved() });
  const everyone = ["Ann Lee graded", "Bo Ek graded", "Cy Wu graded", "Di Ng missing"];

  const added = await graded(late, LAB, out);
  expect([statuses(added), percents(added)]).toEqual([everyone, [100, 100, 100, 0]]);
  expect(added.stdout).toContain("1 student kept from earlier runs");
  const again = await graded(onTime, [...LAB, "--roster", roster], out);
  expect(again.read("grades.csv")).toBe(added.read("grades.csv"));
  expect(again.stdout).toContain("bo has later work");

  const forgetful = await mcplab(["grade", late, "--out", out, "--disposable"]);
  expect(forgetful.stderr).toContain("--labs json-rpc");
  writeFileSync(join(out, "records/students/ann.json"), "{");
  expect((await mcplab(["grade", late, "--out", out, ...LAB])).stderr).toContain(
    "ann.json is damaged",
  );
  rmSync(join(out, "records/students/ann.json"));
  expect(statuses(await graded(late, LAB, out))[0]).toBe("Ann Lee missing");
  expect(existsSync(join(out, "feedback/ann.html"))).toBe(false);
});

test("earlier students are graded as in one run, after a change of seed and labs", async () => {
  const SERVER = "05-first-server";
  const more = [...skeletonCode().keys()].filter((key) => key.startsWith(SERVER));
  const ann = Object.fromEntries([RPC, ...more].map((key) => [`ann/labs/${key}`, solved(key)]));
  const bo = { [`bo/${RPC}`]: half };
  const { out } = await graded(tree(ann), LAB);
  const args = ["--labs", "1,5", "--seed", "9", "--disposable"];
  const [added, whole] = [
    await graded(tree(bo), args, out),
    await graded(tree({ ...ann, ...bo }), args),
  ];
  expect(added.read("grades.csv")).toBe(whole.read("grades.csv"));
  expect(percents(added)[0]).toBe(100);
});

test("a second upload is ambiguous until one of the two is taken out", async () => {
  const [older, newer] = [await zip({ [RPC]: half }), await zip({ [RPC]: solved() })];
  const folder = tree({ "jdoe.zip": older, "jdoe (2).zip": newer, "oops.zip": older });
  const args = [...LAB, "--roster", scratchFile("roster.csv", "bo\njdoe\n")];
  const first = await graded(folder, args);
  expect(statuses(first)).toEqual([
    "bo missing",
    "jdoe ambiguous",
    "jdoe (2) ambiguous",
    "oops graded",
  ]);

  rmSync(join(folder, "jdoe.zip"));
  renameSync(join(folder, "oops.zip"), join(folder, "bo.zip"));
  const second = await graded(folder, args, first.out);
  expect([statuses(second), percents(second)[1]]).toEqual([["bo graded", "jdoe graded"], 100]);

  const third = await graded(tree({ "bo-1.zip": newer }), args, first.out);
  expect(statuses(third)).toEqual(["bo ambiguous", "bo-1 ambiguous", "jdoe graded"]);
  expect(third.stdout).toContain("records/students/bo.json");
});

test("late work is added to a merged folder, and another merge does not remove it", async () => {
  const folder = tree({ [`ann/${RPC}`]: solved(), [`bo/${RPC}`]: solved() });
  const shard = (part, from = folder) => [
    "grade",
    from,
    ...LAB,
    "--seed=5",
    `--shard=${part}/2`,
    "--out",
  ];
  const [first, second, out] = [scratch(), scratch(), scratch()];
  await succeed([...shard(1), first]);
  await succeed([...shard(2), second]);
  const merge = ["merge", first, second, "--out", out];
  await succeed(merge);
  const late = tree({ [`cy/${RPC}`]: solved() });
  expect(percents(await graded(late, LAB, out))).toEqual([100, 100, 100]);
  expect((await mcplab(merge)).stderr).toContain("these shards lack, by cy");
  expect((await mcplab([...shard(1, late), first])).stderr).toContain("without --shard");
});

test("the instructor's later fix to a given file holds, however the work is handed in", async () => {
  const kit = linkPackages(copyKit(scratch()));
  writeFileSync(join(kit, "solutions", GIVEN), "// A mistake\n", { flag: "a" });
  const [handout, folder] = [await handoutOf(kit), scratch()];
  await succeed(["pack", "--out", join(folder, "idle.zip")], handout);
  tree({ [`labs/${RPC}`]: solved(), "labs/final_answers.json.txt": '{"quiz": "final"}' }, handout);
  await succeed(["pack", "--out", join(folder, "packed.zip")], handout);
  for (const part of ["labs", "mcplab.lock"]) {
    cpSync(join(handout, part), join(folder, "whole", part), { recursive: true });
  }

  const run = await graded(folder, LAB);
  expect(statuses(run)).toEqual(["idle graded", "packed graded", "whole graded"]);
  expect(percents(run)).toEqual([0, 100, 100]);
  const work = [RPC, "final-answers.json"];
  expect(["idle", "packed", "whole"].map((id) => storedFiles(run.out, id))).toEqual([
    [],
    work,
    work,
  ]);

  // Without a lock file, the folder remembers the kit that it was graded with.
  const [bare, out] = [scratch(), scratch()];
  cpSync(join(handout, "labs"), join(bare, "bare/labs"), { recursive: true });
  await succeed(["grade", bare, "--out", out, ...LAB], kit);
  expect(storedFiles((await graded(bare, LAB, out)).out, "bare")).toEqual(work);
});

test("what the first release packed holds nothing but the student's work", async () => {
  const [handout, folder] = [await handoutOf(await unpackRelease()), scratch()];
  tree({ [`labs/${RPC}`]: solved() }, handout);
  await succeed(["pack", "--out", join(folder, "ann.zip")], handout);
  const { out, results } = await graded(folder, LAB);
  expect(results.students).toMatchObject([{ percent: 100, notes: [] }]);
  const record = readJson(out, "records/students/ann.json");
  expect(Object.keys(record.received.forAllLabs.files)).toEqual([RPC]);
});

const NAMES = ["Ann", "Bo", "Cy", "Di"];
const LMS = {
  canvas: {
    upload: (id) => `student_${id}_9${id}_jsonrpc.ts`,
    option: "--roster",
    head: "Student,ID,Section,mcplab (47)\nPoints Possible,,,100.00",
    line: (id, cell) => `${NAMES[id - 1]},${id},A,${cell}`,
    gradesIn: (out) =>
      table(out, "canvas.csv")
        .slice(2)
        .map((row) => [row[0], row[5]]),
    kept: [],
  },
  moodle: {
    upload: (id) => `${NAMES[id - 1]}_${id}_assignsubmission_file/jsonrpc.ts`,
    option: "--worksheet",
    head: "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)",
    line: (id, cell) => `Participant ${id},${NAMES[id - 1]},${cell},100.00,-`,
    gradesIn: (out) =>
      table(out, "moodle.csv")
        .slice(1)
        .map((row) => [row[1], row[2]]),
    kept: [
      ["Bo", "80.00"],
      ["Cy", "EX"],
    ],
  },
};

test.each(Object.keys(LMS))(
  "a %s class that the first release graded is regraded",
  async (name) => {
    const { upload, option, head, line, gradesIn, kept } = LMS[name];
    const exported = (cells) => [
      ...[...LAB, option],
      scratchFile("export.csv", [head, ...cells.map((cell, at) => line(at + 1, cell))].join("\n")),
    ];
    const [folder, out] = [
      tree({ [upload(1)]: half, [upload(2)]: half, [upload(3)]: half }),
      scratch(),
    ];
    await succeed(
      ["grade", folder, "--out", out, ...exported(["", "", "", ""])],
      await unpackRelease(),
    );
    const before = readJson(out, "results.json");
    const [[, given]] = gradesIn(out);
    expect(Number(given)).toBeGreaterThan(0);
    const [copy, widened] = [scratch(), scratch()];
    for (const each of [copy, widened]) cpSync(out, each, { recursive: true });

    const args = exported([Number(given).toFixed(2), "80.00", "EX", ""]);
    const same = await graded(folder, args, out);
    // The lab has gained checks since, so the scores are those of a first grading today.
    const today = scores((await graded(folder, [...args, "--seed", `${before.seed}`])).results);
    expect(today.Ann).toBeGreaterThanOrEqual(scores(before).Ann);
    expect([same.results.seed, scores(same.results)]).toEqual([before.seed, today]);
    expect(same.stdout).toMatch(/kept +Bo: 80.00, .*\nkept +Cy: EX, /);

    // Straight after the first release: Ann has improved her work, and Di's is late.
    const late = tree({ [upload(1)]: solved(), [upload(4)]: solved() });
    const added = await graded(late, args, copy);
    expect(statuses(added)).toEqual(NAMES.map((each) => `${each} graded`));
    expect(scores(added.results)).toMatchObject({ Bo: today.Bo, Cy: today.Cy });
    const full = expect.stringMatching(/^100(\.00)?$/);
    expect(gradesIn(copy)).toEqual([["Ann", full], ...kept, ["Di", full]]);

    // That release stored only the labs that it graded.
    const wider = await graded(
      tree({ [upload(1)]: half }),
      ["--labs", "1,5", "--disposable"],
      widened,
    );
    expect(statuses(wider)).toEqual(["Ann graded", "Bo ambiguous", "Cy ambiguous", "Di missing"]);
  },
);

test("a given file that the first release found untouched stays so after a fix", async () => {
  const [release, out] = [await unpackRelease(), scratch()];
  writeFileSync(join(release, "solutions", GIVEN), "// A mistake\n", { flag: "a" });
  const folder = tree({
    [`ann/${RPC}`]: solved(),
    [`ann/${GIVEN}`]: read(release, "solutions", GIVEN),
  });
  await succeed(["grade", folder, "--out", out, ...LAB], release);
  for (const _again of [1, 2]) {
    expect(storedFiles((await graded(folder, LAB, out)).out, "ann")).toEqual([RPC]);
  }
});
