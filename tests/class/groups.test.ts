import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { matchClass } from "../../grader/class/groups.ts";
import { studentId } from "../../grader/class/intake/download.ts";
import { lmsOwner } from "../../grader/class/intake/lms-names.ts";
import { listingOf, readGroups, withWorksheet } from "../../grader/class/membership.ts";
import { Records } from "../../grader/class/records.ts";
import { readRoster, worksheetRoster } from "../../grader/class/roster.ts";
import { readWorksheet } from "../../grader/class/worksheet.ts";
import { tree } from "../support/files.ts";
import { scratch } from "../support/mcplab.ts";

const folder = scratch(afterAll);
const file = (text) => join(tree({ "table.csv": text }, folder), "table.csv");
const table = (text) => readRoster(file(text)).people;
const TEAMS = table("Name,Team\nAnn Lee,Owls\nBo Ek,Owls\nCy Fox,Bats\nDi Oh,Bats\nEd Po,\n");
const GROUP_SET = `name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Lee, Ann",51,s1,al,A,Team_1,7,\n"Ek, Bo",52,s2,be,A,Team_1,7,\n"Fox, Cy",53,s3,cf,A,Les Hiboux!,8,
"Oh, Di",1,s4,do,A,,,\n`;
const GRADEBOOK = table('Student,ID,Section\n"Lee, Ann",51,A\n"Ek, Bo",52,A\n"Fox, Cy",53,A\n');

function worksheet(groups, heading = "Group", names = ["Ann Lee", "Bo Ek", "Cy Fox"]) {
  const [start, end] =
    heading === "Group" ? ["Identifier,Full name", "Grade,Maximum Grade"] : ["A,B", "C,D"];
  const rows = groups.map((group, at) => `Participant ${at + 1},${names[at]},Yes,${group},,20`);
  const text = [`${start},Status,${heading},${end}`, ...rows].join("\n");
  return worksheetRoster(readWorksheet(file(text))).people;
}

/** For each row: the name of its work with a "?" if in doubt, or "missing". */
function outcome(entries, people, areGroupsGiven = false) {
  const groups = people.flatMap((person) => person.groups ?? []);
  const uploads = entries.map((entry) => {
    const owner = lmsOwner(entry, false, groups) ?? { name: entry };
    return { ...owner, id: studentId(owner), entry };
  });
  const { present, missing, notes } = matchClass(uploads, people, areGroupsGiven);
  const rows = uploads.flatMap(({ id, name: work }) => {
    const match = present.get(id);
    return (match.members ?? [match]).map((it) => {
      const isInDoubt = match.isInDoubt || it.isInDoubt;
      return {
        ...it.student,
        notes: `${[...new Set([...match.notes, ...it.notes])]}`,
        work: work + (isInDoubt ? "?" : ""),
      };
    });
  });
  rows.push(...missing.map((it) => ({ ...it.student, notes: `${it.notes}`, work: "missing" })));
  const by = (field) => Object.fromEntries(rows.map((row) => [row.name, row[field]]));
  expect(new Set(rows.map(({ id }) => id)).size).toBe(rows.length);
  return { work: by("work"), by, notes };
}

const moodle = (name) => `${name}_assignsubmission_file`;

test("a folder named after a group goes to each member", () => {
  const { work, by, notes } = outcome(["owls", "Ed Po"], TEAMS);
  expect(work).toEqual({
    ...{ "Ann Lee": "owls", "Bo Ek": "owls", "Ed Po": "Ed Po" },
    ...{ "Cy Fox": "missing", "Di Oh": "missing" },
  });
  expect(by("group")).toMatchObject({ "Ann Lee": "Owls", "Bo Ek": "Owls", "Ed Po": undefined });
  expect(by("notes")["Cy Fox"]).toMatch(/nor their group "Bats"/);
  expect(notes).toEqual([]);
});

test.each([
  ["Name;Gruppe\nAnn Lee;3\n", "gruppe-3"],
  ["Nom;Équipe\nAnn Lee;3\n", "3"],
  ["Name,Groups\nAnn Lee,Night Owls\n", "night_owls (2)"],
  ["Team name,Username\nOwls,Ann Lee\n", "OWLS"],
])("in %j, the folder %s is the group's", (text, folder) => {
  expect(outcome([folder], table(text)).work).toEqual({ "Ann Lee": folder });
});

test("a roster's groups mean nothing where everyone works alone", () => {
  const { by } = outcome(["Ann Lee", "Bo Ek"], TEAMS);
  expect(Object.values(by("group")).filter(Boolean)).toEqual([]);
  expect(by("notes")["Cy Fox"]).toBe("Handed in nothing.");
  const tutorials = table("Name,Group\nAnn Lee,1\n");
  expect(outcome(["team-1"], tutorials).work["Ann Lee"]).toBe("missing");
});

test("someone with two results is flagged, and their team-mates are not", () => {
  expect(outcome(["Owls", "Ann Lee"], TEAMS).work).toMatchObject({
    "Ann Lee": "Ann Lee?",
    "Bo Ek": "Owls",
  });
  const twice = table("Name,Group\nAnn Lee,Owls\nAnn Lee,Bats\nBo Ek,Owls\nCy Fox,Bats\n");
  expect(outcome(["Owls", "Bats"], twice).work).toEqual({
    "Ann Lee": "Owls?",
    "Bo Ek": "Owls",
    "Cy Fox": "Bats",
  });
  expect(outcome(["Owls"], twice).by("notes")["Ann Lee"]).toMatch(/groups "Owls" and "Bats"/);
});

test("work that may not be the group's is flagged for all of it", () => {
  expect(outcome(["Owls", "Owls (2)"], TEAMS).work).toMatchObject({
    "Ann Lee": "Owls?",
    "Bo Ek": "Owls?",
    Owls: "Owls (2)?",
  });
  const namesake = table("Name,Group\nAnn Lee,Robin\nRobin,Bats\n");
  expect(outcome(["robin"], namesake).work["Ann Lee"]).toBe("robin?");
  const alike = table("Name,Group\nAnn Lee,Team 1.1\nBo Ek,Team 11\n");
  expect(outcome(["team11"], alike).work).toEqual({
    team11: "team11?",
    "Ann Lee": "missing",
    "Bo Ek": "missing",
  });
});

test("one member's own folder is not given to the others", () => {
  const { work, by } = outcome(["Ann Lee"], TEAMS, true);
  expect(work).toMatchObject({ "Ann Lee": "Ann Lee", "Bo Ek": "missing" });
  expect(by("notes")["Bo Ek"]).toMatch(/Ann Lee handed in alone/);
  expect(by("group")["Ann Lee"]).toBe("Owls");
});

test("Canvas's group set tells whose a download is, and each keeps their own id", () => {
  const { work, by } = outcome(
    ["team_1_LATE_52_901_w.zip", "leshiboux_53_902_w.zip"],
    table(GROUP_SET),
  );
  expect(work).toEqual({
    "Lee, Ann": "team_1",
    "Ek, Bo": "team_1",
    "Fox, Cy": "leshiboux",
    "Oh, Di": "missing",
  });
  expect(by("canvasId")).toEqual({
    "Lee, Ann": "51",
    "Ek, Bo": "52",
    "Fox, Cy": "53",
    "Oh, Di": "1",
  });
  expect(outcome(["team_1_52_901_w.zip"], table(GROUP_SET)).work["Lee, Ann"]).toBe("team_1");
  // The export of another group set.
  expect(outcome(["leshiboux_51_902_w.zip"], table(GROUP_SET)).work["Fox, Cy"]).toBe("leshiboux?");
});

test.each(["Group", "Gruppe", "Groupe", "Nhóm"])(
  "under %s, a Moodle group goes by its name and never by its number",
  (heading) => {
    const { work, by } = outcome(
      [moodle("Group 3_3")],
      worksheet(["Group 3", "Group 3", "Bats"], heading),
    );
    expect(work).toEqual({ "Ann Lee": "Group 3", "Bo Ek": "Group 3", "Cy Fox": "missing" });
    expect(by("moodleId")).toEqual({ "Ann Lee": "1", "Bo Ek": "2", "Cy Fox": "3" });
  },
);

test("an older Moodle has a folder for each member", () => {
  const people = worksheet(["A-Team", "A-Team", "Bats"]);
  const { work, by } = outcome([moodle("A-Team-Ann Lee_1"), moodle("A-Team-Bo Ek_2")], people);
  expect(work).toEqual({
    "Ann Lee": "A-Team-Ann Lee",
    "Bo Ek": "A-Team-Bo Ek",
    "Cy Fox": "missing",
  });
  expect(by("group")).toMatchObject({ "Ann Lee": "A-Team", "Bo Ek": "A-Team" });
});

test("Moodle's default group, and a group that the worksheet lacks, are flagged", () => {
  const people = worksheet(["Default group", "Default group", "Bats"]);
  expect(outcome([moodle("Default group")], people).work["Bo Ek"]).toBe("Default group?");
  const blind = worksheet(["Owls", "Bats"], "Group", ["Participant 1", "Participant 2"]);
  const { work } = outcome([moodle("Owls_9"), moodle("Renamed_2")], blind);
  expect(work).toEqual({ "Participant 1": "Owls", "Participant 2": "Renamed?" });
});

test.each([
  [["owls_51_901_w.zip", "foxcy_53_902_w.zip"], GRADEBOOK, /: "owls". .*--groups .*group set/],
  [[moodle("Group 3_3")], worksheet(["", "", ""]), /"Group 3". .*--worksheet/],
  [[moodle("Team Fox_3")], worksheet(["", "", ""]), /"Team Fox". .*--worksheet/],
  [["team-a"], table("Ann Lee\nBo Ek\n"), /"team-a". .*--groups/],
])("for %j without members, the summary says what to give", (entries, people, advice) => {
  const { notes, by } = outcome(entries, people);
  expect(notes).toEqual([expect.stringMatching(advice)]);
  const { "Bo Ek": one, "Ek, Bo": other } = by("notes");
  expect(one ?? other).toMatch(/may be in a group/);
});

test("groups last through a new roster, and a table of them wins over its column", () => {
  const records = new Records(scratch());
  const run = (roster, given) => {
    const { people, groups, notes } = listingOf(records, roster, given);
    records.run.put("run", { people, groups });
    return [people.map(({ groups = [] }) => groups.join()).join("|"), ...notes];
  };
  expect(run(TEAMS)).toEqual(["Owls|Owls|Bats|Bats|"]);
  expect(run(GRADEBOOK)).toEqual(["Owls|Owls|Bats"]);
  const given = table("Name,Group\nAnn Lee,Elks\nCy Fox,Elks\nBo Eck,Elks\n");
  const wanted = ["Elks||Elks", expect.stringMatching(/on the roster: Bo Eck/)];
  expect(run(undefined, given)).toEqual(wanted);
  expect(run(TEAMS.slice(0, 3))).toEqual(wanted);
  expect(run()).toEqual(wanted);
  expect(listingOf(new Records(scratch()), undefined, TEAMS).people).toEqual(TEAMS);
  expect(() => readGroups(file("Name\nAnn\n"))).toThrow(/nobody in a group/);
});

test("a roster takes the ids and groups of a worksheet beside it", () => {
  expect(withWorksheet(table("Lee, Ann\n"), worksheet(["Owls", "Owls"]))).toMatchObject([
    { name: "Lee, Ann", moodleId: "1", groups: ["Owls"] },
    { name: "Bo Ek", moodleId: "2", groups: ["Owls"] },
  ]);
});
