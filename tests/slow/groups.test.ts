import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { tarItems } from "../../grader/class/intake/tar.ts";
import { graded } from "../class/support.ts";
import { halfSolved, RPC, solved } from "../support/code.ts";
import { filesIn, read, readJson, scratchFile, tarball, tree, zip } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";

const LAB = ["--labs", "1", "--seed", "1", "--disposable"];
const summaryOf = ({ students }) =>
  students.map(
    ({ name, status, percent, group }) => `${name} ${status} ${percent === 100} ${group}`,
  );
const flat = (text) => text.replace(/\s+/g, " ");

const GRADEBOOK = `Student,ID,Section,mcplab (4)\nPoints Possible,,,10
"Lee, Ann",51,A,\n"Ek, Bo",52,A,\n"Fox, Cy",53,A,\n"Oh, Di",54,A,\n"Po, Ed",55,A,\n`;
const GROUP_SET = `name,canvas_user_id,login_id,sections,group_name,canvas_group_id
"Lee, Ann",51,al,A,Team_1,7\n"Ek, Bo",52,be,A,Team_1,7\n"Fox, Cy",53,cf,A,Bats,8\n"Oh, Di",54,do,A,Bats,8\n"Po, Ed",55,ep,A,,\n`;

test("a group project on Canvas: no groups yet, then groups, a late batch and feedback", async () => {
  const first = tree({
    "team_1_52_901_work.zip": await zip({ [RPC]: solved() }),
    "edpo_55_902_jsonrpc.ts": halfSolved(),
  });
  const roster = ["--roster", scratchFile("gradebook.csv", GRADEBOOK)];
  const unknown = await graded(first, [...LAB, ...roster]);
  expect(flat(unknown.stdout)).toContain("Give --groups the export of the group set");

  const { out } = unknown;
  const adjust = scratchFile("adjust.csv", "student,add,reason\nAnn Lee,-10%,Was in hospital\n");
  const groups = ["--groups", scratchFile("groups.csv", GROUP_SET), "--adjust", adjust];
  await graded(first, [...LAB, ...roster, ...groups], out);
  const late = tree({ "bats_LATE_53_950_work.tar-1.gz": tarball({ [RPC]: solved() }) });
  const last = await graded(late, [...LAB, ...roster], out);
  expect(summaryOf(last.results)).toEqual([
    "Ek, Bo graded true Team_1",
    "Fox, Cy graded true Bats",
    "Lee, Ann graded false Team_1",
    "Oh, Di graded true Bats",
    "Po, Ed graded false undefined",
  ]);
  expect(last.results.students.map(({ late }) => late)).toEqual([false, true, false, true, false]);
  expect(last.read("canvas.csv")).toMatch(
    /Bo",52,,,,10\n.*Cy",53,,,,10\n.*Ann",51,,,,9\n.*Di",54,,,,10\n/,
  );
  expect(last.read("feedback/lee-ann_51.html")).toContain("Was in hospital");

  const returned = await filesIn(join(out, "canvas-feedback.zip"));
  const [owls, bats, ed] = [
    "for-team-1_52_901_feedback.zip",
    "for-bats_53_950_feedback.tar-1.gz",
    "for-edpo_55_902_feedback.html",
  ];
  expect(Object.keys(returned)).toEqual([owls, bats, ed]);
  const page = `${(await filesIn(returned[owls]))["feedback.html"]}`;
  expect(page).toMatch(/Team_1.*100%/s);
  expect(page).not.toMatch(/hospital|Lee, Ann|Ek, Bo/);
  const [inTar] = await tarItems(gunzipSync(returned[bats]), {
    isSkipped: () => false,
    keeps: () => true,
  });
  expect(`${inTar.path} ${await inTar.read()}`).toMatch(/^feedback.html .*Bats.*<\/html>\s*$/s);
  expect(`${returned[ed]}`).toMatch(/^<!-- .*Rename this file/);
  expect(`${returned[ed]}`).toContain(last.read("feedback/edpo_55.html"));
});

test("a group project on Moodle, in two shards, and then a member's own work", async () => {
  const of = (name) => `${name}_assignsubmission_file/jsonrpc.ts`;
  const download = tree({ [of("Owls_3")]: solved(), [of("Bats_9")]: halfSolved() });
  const rows = ["1,Ann Lee,Owls", "2,Bo Ek,Owls", "3,Cy Fox,Bats", "4,Di Oh,Elks"];
  const sheet = [
    "Identifier,Full name,Group,Grade,Maximum Grade",
    ...rows.map((it) => `Participant ${it},,20`),
  ];
  const worksheet = ["--worksheet", scratchFile("w.csv", sheet.join("\n"))];
  const shards = [];
  for (const shard of ["1/2", "2/2"]) {
    shards.push((await graded(download, [...LAB, ...worksheet, "--shard", shard])).out);
  }
  const out = join(scratch(), "all");
  const merged = await mcplab(["merge", ...shards, "--out", out, ...worksheet]);
  const wanted = [
    "Ann Lee graded true Owls",
    "Bo Ek graded true Owls",
    "Cy Fox graded false Bats",
    "Di Oh missing false undefined",
  ];
  expect(summaryOf(readJson(out, "results.json"))).toEqual(wanted);
  expect(read(out, "moodle.csv")).toMatch(
    /Lee,Owls,20.00,20\n.*Ek,Owls,20.00,20\n.*Bats,1?\d\.\d\d,20\n.*Elks,,20/,
  );
  expect(Object.keys(await filesIn(join(out, "moodle-feedback.zip")))).toEqual([
    "Owls_3_assignsubmission_file_feedback.html",
    "Bats_9_assignsubmission_file_feedback.html",
  ]);
  expect(flat(merged.stdout)).toContain("take the number of Owls for a participant's");

  const mail = tree({ "Bo Ek/jsonrpc.ts": halfSolved(), "other.txt": "" });
  const both = await graded(mail, LAB, out);
  expect(summaryOf(both.results)).toEqual(wanted.with(1, "Bo Ek ambiguous false Owls"));
  rmSync(
    /delete (records\S+)/
      .exec(flat((await graded(download, LAB, out)).stdout))[1]
      .replace(/^/, `${out}/`),
  );
  expect(summaryOf((await graded(download, LAB, out)).results)).toEqual(wanted);
});

const SECRET_CHECKS = `
import { brief } from "mcplab";
import { build } from "mcplab/labs/01-json-rpc/checks/calls.ts";
export default [{
  id: "secret-id", title: "Secret title", category: "wire-fidelity", points: 3,
  rule: brief("Secret rule."), nudge: "", outline: "",
  async run(t) {
    t.match(await build(t, "request", 1, "secret/method"), { method: "secret/method" }, "Secret label");
  },
}];`;

test("private checks stay out of pages and zips until the course file reveals them", async () => {
  const wrong = solved().replace(
    "id, method,",
    'id, method: method.startsWith("secret") ? [method] : method,',
  );
  const download = tree({
    "Ann_7_assignsubmission_file/jsonrpc.ts": wrong,
    "anon_a1B_5_jsonrpc.ts": wrong,
  });
  const text = "labs: [1]\nchecks:\n  1: mine.ts\n";
  const folder = tree({
    "a.yaml": text,
    "b.yaml": `${text}reveal: true\n`,
    "mine.ts": SECRET_CHECKS,
  });
  const out = join(scratch(), "out");
  async function pages(course) {
    await graded(download, ["--course", join(folder, course), "--disposable"], out);
    const zips = await Promise.all(
      ["canvas", "moodle"].map((it) => filesIn(join(out, `${it}-feedback.zip`))),
    );
    expect(zips.flatMap(Object.keys)).toEqual([
      "anon_a1B_5_feedback.html",
      "Ann_7_assignsubmission_file_feedback.html",
    ]);
    return [readFileSync(join(out, "feedback/ann_7.html")), ...zips.flatMap(Object.values)].map(
      String,
    );
  }
  for (const page of await pages("a.yaml")) {
    expect(page).not.toMatch(/secret/i);
    expect(page).toMatch(/private checks.*0\/3/s);
  }
  for (const page of await pages("b.yaml")) expect(page).toMatch(/Secret title.*secret\/method/s);

  rmSync(join(out, "records/students/ann_7.json"));
  rmSync(join(download, "Ann_7_assignsubmission_file"), { recursive: true });
  await graded(download, LAB, out);
  expect(existsSync(join(out, "moodle-feedback.zip"))).toBe(false);
});
