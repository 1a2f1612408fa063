import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { withFinal } from "../../grader/class/final.ts";
import { summary } from "../../grader/class/out/summary.ts";
import { writeOutputs } from "../../grader/class/out/write.ts";
import { matchRoster } from "../../grader/class/roster-match.ts";
import { total } from "../../grader/engine/score/result.ts";
import { loadFinal } from "../../grader/quiz/index.ts";
import { answersTo, finalAnswersText } from "../quiz/support.ts";
import { RPC, solved } from "../support/code.ts";
import { tree } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { decoded } from "../support/text.ts";
import { graded } from "./support.ts";

const textOf = (page) =>
  decoded(page.replace(/<style>.*?<\/style>|<[^>]*>/gs, " ")).replace(/\s+/g, " ");
const section = (page, id) => textOf(page.split(`<section id="${id}">`)[1].split("</section>")[0]);

function check(id, more = {}) {
  const status = more.message ? "fail" : "pass";
  const head = { id, title: `Check ${id}`, category: "lifecycle", rule: { says: "A rule." } };
  return { ...head, status, score: status === "pass" ? 1 : 0, max: 1, ...more };
}

function student(id, checks, more = {}) {
  const points = total(checks);
  const lab = { id: "json-rpc", folder: "01-json-rpc", title: "Lab", categories: {}, todos: [] };
  const percent = (100 * points.score) / points.max;
  const labs = [{ ...lab, ...points, checks, earlierLabs: "own" }];
  return {
    id,
    name: id,
    late: false,
    status: "graded",
    notes: [],
    ...points,
    percent,
    labs,
    ...more,
  };
}

async function pagesOf(students, out = scratch(), course = {}) {
  const labs = [{ id: "json-rpc", folder: "01-json-rpc", max: 2, privateChecks: ["secret"] }];
  const confinement = { tool: "none", says: "Nothing kept it in." };
  const run = { format: 1, seed: 5, title: "Lab 1", labs, confinement, notes: [], ...course };
  const graded = { run, students: () => students, editedCode: () => new Map() };
  const written = await writeOutputs(graded, out, {});
  const read = (name) => readFileSync(join(out, name), "utf8");
  return {
    report: read("report.html"),
    feedback: (id) => read(`feedback/${id}.html`),
    terminal: stripVTControlCharacters(summary(run, written, out)).replace(/\s+/g, " "),
    flags: written.flags.students.map(({ row, kind }) => `${row.id} ${kind}`),
  };
}

/** Ten checks, of which the first few fail. */
const tenChecks = (failing = 0, fault = (at) => ({ message: `Wrong ${at}` })) =>
  Array.from({ length: 10 }, (_none, at) => check(`c${at}`, at < failing ? fault(at) : {}));
const many = (count, make) => Array.from({ length: count }, (_none, at) => make(`s${at}`));

test("feedback draws the failure, its command repeats it, and the final shows topics only", async () => {
  const { keyed } = loadFinal();
  const folder = tree({
    [`ann/${RPC}`]: solved().replace('"2.0", method,', '"2.0", id: null, method,'),
    "ann/final-answers.json": finalAnswersText(answersTo(keyed.slice(1))),
  });
  const { read } = await graded(folder, ["--labs", "1", "--disposable"]);
  const page = read("feedback/ann.html");
  const command = /node mcplab (check .*?)</.exec(page)[1].split(" ");
  const again = await mcplab([...command, "--json", "--submission", join(folder, "ann")]);
  const failed = JSON.parse(again.stdout).labs[0].checks.find(({ status }) => status === "fail");
  const { method } = JSON.parse(failed.transcript[failed.culprit].text);
  expect(textOf(page)).toContain(`At fault: ${method}`);

  expect(section(page, "final")).toContain(`${keyed.length - 1}/${keyed.length}`);
  const secrets = keyed.flatMap(({ id, ask, key }) => [id, ask, ...Object.values(key.why)]);
  expect(secrets.filter((secret) => textOf(page).includes(secret))).toEqual([]);
  expect(textOf(page)).not.toMatch(/reference|similar/i);
  expect(section(read("report.html"), "leads")).toMatch(/ann and the reference \d+% in 01-json/);
});

test("the report counts those with a grade, and a cause once", async () => {
  const ids = ["a", "b", "c", "d", "e"];
  const failing = (faults) => ids.map((id) => check(id, faults[id]));
  const all = (fault) => ids.map((id) => check(id, fault));
  const { report, feedback } = await pagesOf([
    student("full", all({})),
    student("one", failing({ b: { message: "No id" } }), { late: true }),
    student("two", failing({ b: { message: "No id" }, c: { message: "No id", hung: true } })),
    student("idle", all({ message: "TODO", todo: "1" })),
    student("broken", all({ message: "It does not build" })),
    student("absent", all({ message: "Not run" }), { status: "missing" }),
  ]);
  expect(textOf(report)).toContain("Graded 5 of 6 Median 60% Mean 48% Late 1");
  expect(report).toMatch(/class="notice">.*Nothing kept it in/);
  expect(section(report, "flags")).toMatch(/two hung Their code hung.* absent missing/);
  expect(section(report, "scores")).toMatch(/0–9 2 .*60–69 1 70–79 0 80–89 1 90–100 1/);
  const mistakes = section(report, "mistakes");
  expect(mistakes).toMatch(/Check b 01-json-rpc · 2 students.*No id one 2 Many.*build broken 1/);
  expect(mistakes).not.toMatch(/Check [acde]/);
  expect(section(report, "checks")).toMatch(/Passed Check b lifecycle 3 1 20% Check c/);
  for (const [, id, anchor] of report.matchAll(/feedback\/(\w+)\.html#(.*?)"/g)) {
    expect(feedback(id)).toContain(`id="${anchor}"`);
  }
  expect(textOf(feedback("broken"))).toContain("5 checks, for one cause 5 points lost");
  expect(textOf(feedback("absent"))).not.toMatch(/\d%/);
});

test("a student's text stays text everywhere", async () => {
  const text = `</pre></title><img src=x onerror=alert(1)>"'\u202e\x1b`;
  const transcript = [{ from: "student", text, wire: text }];
  const wrong = check("a", { message: text, location: text, output: text, transcript, culprit: 0 });
  const checks = [wrong, check("b", { message: text, todo: text })];
  const { report, feedback } = await pagesOf([student("x", checks, { name: text, notes: [text] })]);
  const [ownScript] = /<script>\/\/ The class report[^<]*<\/script><\/body>/.exec(report);
  expect(feedback("x")).not.toContain("script-src");
  for (const page of [report.replace(ownScript, ""), feedback("x")]) {
    expect(textOf(page)).toContain("<img src=x");
    expect(page).not.toMatch(/<img|<script|<link|\u202e|url\(/);
    expect(page).not.toContain("\x1b");
  }
});

test("code that floods gets a small page, which still shows the message at fault", async () => {
  const nested = "[".repeat(2000) + "]".repeat(2000);
  const flood = Array.from({ length: 400 }, () => ({ from: "student", text: "<".repeat(4000) }));
  const transcript = flood.with(200, { from: "student", text: nested });
  const quiet = transcript.map((step, at) => (at === 200 ? step : { ...step, text: "x" }));
  const checks = Array.from({ length: 50 }, (_none, at) =>
    check(`c${at}`, { message: `${at}`, transcript: at ? transcript : quiet, culprit: 200 }),
  );
  const page = (await pagesOf([student("x", checks)])).feedback("x");
  expect(page.length).toBeLessThan(120_000);
  expect(page).toContain(nested);
  expect(textOf(page)).toContain("Steps 190 to 203 of 400");
});

test("feedback names no classmate, and a regrade removes the pages of those who left", async () => {
  const person = (name) => ({ name, aliases: [] });
  const handedIn = ["jo-ek", "ek-jo", "al-li"].map((id) => ({ id, name: id }));
  const { present } = matchRoster(handedIn, ["Jo Ek", "Al Li", "Li, Al"].map(person));
  const doubtful = [...present.values()].map(({ student: { id }, notes }) =>
    student(id, [check("a")], { status: "ambiguous", notes }),
  );
  const out = tree({ "feedback/mine.html": "The instructor's own" });
  const { report, feedback } = await pagesOf(doubtful, out);
  expect(section(report, "flags")).toMatch(/"ek-jo" could also.*Al Li and Li, Al/);
  expect(feedback("jo-ek")).not.toContain("ek-jo");
  expect(feedback("al-li")).not.toContain("Li, Al");

  await pagesOf(doubtful.slice(0, 1), out);
  expect(readdirSync(join(out, "feedback")).sort()).toEqual(["jo-ek.html", "mine.html"]);
});

test("the report and the terminal flag the same students, the most urgent first", async () => {
  const noBuild = () => ({ message: "Your code does not build. Expected ;", cause: "build" });
  const { report, terminal, flags } = await pagesOf([
    ...many(8, (id) => student(id, tenChecks(1))),
    student(
      "idle",
      tenChecks(10, () => ({ message: "TODO", todo: "1" })),
    ),
    student("behind", tenChecks(6)),
    student("tardy", tenChecks(), { percent: 10, late: true }),
    student(
      "crashed",
      tenChecks(5, () => ({ message: "x is not defined" })),
    ),
    student("broken", tenChecks(10, noBuild), { status: "pending" }),
    student("excused", tenChecks(10, noBuild), { status: "excused" }),
  ]);
  expect(flags).toEqual([
    "broken no build",
    "crashed one cause",
    "idle low",
    "behind low",
    "tardy low",
  ]);
  for (const text of [section(report, "flags"), terminal]) {
    expect(text).toContain("The code of 01-json-rpc does not build: Expected ;");
    expect(text).toContain('One cause costs half or more of 01-json-rpc: "x is not defined"');
    expect(text).toContain(
      "score is 0%, and its median in the class is 90%. No work was found on 01-json",
    );
    expect(text).toContain("The automatic score is 40%");
    expect(text).toContain("The automatic score is 100%, but the grade is 10%.");
  }
  expect(section(report, "students")).toContain("behind graded, low 40% 4/10");
});

test("a class without cause gets no flag, and a check that nobody passes gets a warning", async () => {
  const fine = await pagesOf([student("a", tenChecks()), student("b", tenChecks(4))]);
  expect(section(fine.report, "flags")).toContain("No flags.");
  const { report, terminal } = await pagesOf(many(5, (id) => student(id, tenChecks(1))));
  for (const text of [section(report, "flags"), terminal]) {
    expect(text).toContain("Nobody passes 1 check: json-rpc/c0.");
  }
});

test("many flags of one kind hide no other, and marks that are awaited hide no mistake", async () => {
  const parts = [{ name: "interview", weight: 100, max: 10 }];
  const pending = { status: "pending", percent: 9, parts };
  const { report, terminal } = await pagesOf(
    [
      ...many(30, (id) => student(id, tenChecks(10), { status: "refused" })),
      student("waits", tenChecks(1), pending),
      student("weak", tenChecks(9), pending),
    ],
    scratch(),
    { parts },
  );
  expect(terminal).toMatch(/refused and 23 more in report.html low weak .* pending waits/);
  expect(section(report, "mistakes")).toContain("Check c0 01-json-rpc · 2 students");
});

test("what they were told is what their feedback says", async () => {
  const onReference = (id, more) => {
    const result = student(id, [check("a", { message: "Beside the reference", ...more })]);
    result.labs[0].earlierLabs = "reference";
    return result;
  };
  const students = [
    student("own", [check("a", { message: "No id" }), check("secret", { message: "Private" })]),
    onReference("both", { onOwnCode: check("a", { message: "No id" }) }),
    onReference("untold", { onOwnCode: check("a") }),
  ];
  const { report, feedback } = await pagesOf(students);
  const [told, withheld] = ["What they were told", "What their feedback withholds"].map(
    (heading) => `${heading} Example Students`,
  );
  const mistakes = section(report, "mistakes");
  expect(mistakes).toContain(`${told} No id own 2 ${withheld} Beside the reference untold 1`);
  expect(mistakes).toContain(`. ${withheld} Private own 1`);
  expect(feedback("untold")).not.toContain("Beside the reference");
  for (const [, id, anchor] of report.matchAll(/feedback\/(\w+)\.html#(.*?)"/g)) {
    expect(feedback(id)).toContain(`id="${anchor}"`);
  }
  const revealed = await pagesOf(students, scratch(), { revealsPrivateChecks: true });
  expect(section(revealed.report, "mistakes")).toContain(`${told} Private own 1`);
});

test("the final's table leaves blanks out of its rates, and feedback says what no final costs", async () => {
  const final = loadFinal();
  const [first] = final.keyed;
  const scored = (questions) => {
    const files = { "final-answers.json": finalAnswersText(answersTo(questions)) };
    return { final: withFinal({ status: "graded", notes: [], files }, () => final, true).final };
  };
  const hard = { topic: "hard", title: "Hard", score: 1, max: 4, blank: 2 };
  const { report, feedback } = await pagesOf(
    [
      student("one", tenChecks(), scored([first])),
      student("two", tenChecks(), { final: { score: 1, max: 4, topics: [hard] } }),
      student("blank", tenChecks(), scored([])),
      student("none", tenChecks()),
    ],
    scratch(),
    { points: 50, finalWeight: 2.5 },
  );
  const { title } = final.topics.find(({ id }) => id === first.topic);
  const others = final.keyed.filter(({ topic }) => topic === first.topic).length - 1;
  expect(section(report, "final")).toContain("2 of 4 students took it.");
  expect(section(report, "final")).toContain(`of those Hard 2 2 50% ${title} ${others} 1 100%`);
  expect(section(report, "final")).toMatch(/ 0 no answers $/);
  expect(section(feedback("none"), "final")).toContain("20% of the grade, so that costs 10 of 50");
});
