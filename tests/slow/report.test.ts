import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import { chromium } from "playwright-core";
// Its newest versions need Node 22.
import { extractText } from "unpdf";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { loadFinal } from "../../grader/quiz/index.ts";
import { browserPath } from "../../scripts/web.ts";
import { graded } from "../class/support.ts";
import { answersTo, finalAnswersText } from "../quiz/support.ts";
import { halfSolved, RPC, solved } from "../support/code.ts";
import { read, tree } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";
import { unpackRelease } from "../support/release.ts";
import { styleCode } from "../support/styles.ts";

const COURSE = `title: MCP, first assignment
points: 100
seed: 7
labs: { json-rpc: 30, server: 20, client: 1, first-server: 9 }
final: 20
parts:
  interview: { weight: 20, max: 10 }
due: 2027-02-01 23:59 Europe/Berlin
penalty: 10%
`;
const MARKS = `student,interview,submitted,add,grade,reason
ann,9,,,,
bo,7,2027-02-03 10:00,,,
cy,4,,,,
di,2,,,,
flo,,,,EX,Joined in week 4
`;
const LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff-Featherstonehaugh";
const BUGGY = solved()
  .replace("ErrorCode.ParseError", "ErrorCode.InternalError")
  .replace("data !== undefined &&", "data &&")
  .replace("Number.isInteger(id)", 'typeof id === "number"');

const out = join(scratch(afterAll), "out");
const browser = await chromium.launch({ executablePath: browserPath() });
afterAll(() => browser.close());
let summary = "";

function madeUpClass() {
  const { keyed } = loadFinal();
  const filesOf = (name, folder, edit = (text) => text) => {
    const files = [...styleCode(`tests/styles/${folder}/first.txt`)];
    return Object.fromEntries(files.map(([key, { text }]) => [`${name}/${key}`, edit(text)]));
  };
  return tree({
    [`ann/${RPC}`]: BUGGY,
    ...filesOf("ann", "02-server", (text) =>
      text
        .replaceAll("MethodNotFound", "InternalError")
        .replaceAll("InvalidParams", "InvalidRequest"),
    ),
    "ann/final-answers.json": finalAnswersText(answersTo(keyed.slice(5))),
    [`bo/${RPC}`]: `// My own work\n${BUGGY}`,
    [`cy/${RPC}`]: `${solved()}}`,
    [`di/${RPC}`]: halfSolved(),
    [`flo/${RPC}`]: solved(),
    ...filesOf(LONG_NAME, "01-json-rpc"),
    ...filesOf(LONG_NAME, "02-server"),
  });
}

/** So that there are changed grades. */
async function gradeTwice() {
  const download = madeUpClass();
  for (const appeal of ["", "bo,,,3,,Appeal: the brief allowed this reading\n"]) {
    const files = tree({ "course.yaml": COURSE, "marks.csv": MARKS + appeal });
    const args = ["--course", join(files, "course.yaml"), "--adjust", join(files, "marks.csv")];
    summary = (await graded(download, [...args, "--disposable"], out)).stdout;
  }
}

async function open(file, options = {}) {
  if (!summary) await gradeTwice();
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  const complaints = [];
  page.on("pageerror", ({ message }) => complaints.push(message));
  page.on("console", (it) => it.type() === "error" && complaints.push(it.text()));
  onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });
  await page.goto(pathToFileURL(join(out, file)).href);
  return page;
}

const PAGES = ["report.html", "feedback/ann.html", "feedback/bo.html"];
/** With the browser's defaults, which leave backgrounds out. */
const printed = (page) => page.pdf({ format: "A4" });
const letters = (text) => text.normalize("NFKC").replace(/[^\p{L}\d]/gu, "");

test("the summary and the report name broken code, low scores and identical work", async () => {
  const flags = await (await open("report.html")).locator("#flags").innerText();
  for (const text of [summary, flags].map((it) => it.replace(/\s+/g, " "))) {
    expect(text).toMatch(
      /(no build cy|cy no build) The code of 01-json-rpc does not build: .*jsonrpc.ts:\d+/,
    );
    expect(text).toMatch(/(low di|di low) The automatic score is \d%/);
    expect(text).toMatch(/ann and bo:? identical in 01-json-rpc \(both fail the same \d checks\)/);
  }
});

test.each(PAGES)("%s is printed with all that its cards hold", async (file) => {
  const page = await open(file, { colorScheme: "dark" });
  expect(await page.locator("details:not([open])").count()).toBeGreaterThan(2);
  const lines = await page.evaluate(() => {
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) {
      const { data, parentElement } = walker.currentNode;
      if (!parentElement.closest("nav, .unseen")) texts.push(...data.split("\n"));
    }
    return texts;
  });
  const { text } = await extractText(new Uint8Array(await printed(page)), { mergePages: true });
  const onPaper = letters(text);
  expect(lines.filter((line) => !onPaper.includes(letters(line)))).toEqual([]);
});

/** How many shapes a PDF fills with a colour that shows on white paper. */
function shapesIn(pdf) {
  const streams = pdf
    .toString("latin1")
    .matchAll(/FlateDecode\s+\/Length \d+>> stream\n(.*?)\nendstream/gs);
  const drawing = [...streams]
    .map(([, data]) => inflateSync(Buffer.from(data, "latin1")))
    .join("\n");
  const byColour = drawing.split(/(?=\b[\d.]+ [\d.]+ [\d.]+ RG )/);
  const visible = byColour.filter((part) => !part.startsWith("1 1 1 RG"));
  return visible.join("\n").match(/^f\*?$/gm).length;
}

test("each arrow is printed with its head", async () => {
  const page = await open("feedback/ann.html");
  const arrows = await page.locator(".sequence li:not(.from-note) summary").count();
  const withHeads = shapesIn(await printed(page));
  await page.addStyleTag({ content: ".sequence summary::after { visibility: hidden }" });
  expect(arrows).toBeGreaterThan(10);
  expect(withHeads - shapesIn(await printed(page))).toBeGreaterThanOrEqual(arrows);
});

test.each(PAGES)("%s has nothing cut off at 390 px", async (file) => {
  const page = await open(file, { viewport: { width: 390, height: 800 } });
  const cutOff = await page.evaluate(() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
    const isCut = (it) =>
      it.getBoundingClientRect().right > 390 ||
      (getComputedStyle(it).overflowX !== "visible" && it.scrollWidth > it.clientWidth);
    const all = [...document.querySelectorAll("main *:not(.unseen)")];
    return all.filter(isCut).map((it) => it.outerHTML.slice(0, 100));
  });
  expect(cutOff).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("the table of students sorts by any column, under the page's policy", async () => {
  const page = await open("report.html");
  async function sortedBy(name, column) {
    await page.getByRole("button", { name }).press("Enter");
    return page.locator(`#students td:nth-child(${column})`).allTextContents();
  }
  const scores = (await sortedBy("01-json-rpc", 4)).map(Number.parseFloat);
  expect(scores.at(0)).toBe(0);
  expect(scores.slice(0, -1)).toEqual(scores.slice(0, -1).sort((a, b) => a - b));
  expect(await sortedBy("interview", 9)).toEqual(["2/10", "4/10", "7/10", "9/10", "", ""]);
  expect(await sortedBy("interview", 9)).toEqual(["9/10", "7/10", "4/10", "2/10", "", ""]);
  expect(await sortedBy("Student", 1)).toEqual(["ann", "bo", "cy", "di", "flo", LONG_NAME]);
});

test("grade and merge compare with a folder of 0.1.0, whose names reach no student", async () => {
  const root = await unpackRelease();
  const [old, oldMerged, shard, merged] = ["2026", "m", "s", "2027"].map((it) =>
    join(scratch(), it),
  );
  const args = ["--labs", "1", "--disposable"];
  const lastYear = tree({ [`Zoltan/${RPC}`]: BUGGY, [`bo/${RPC}`]: halfSolved() });
  expect((await mcplab(["grade", lastYear, "--out", old, ...args], { root })).exitCode).toBe(0);
  expect((await mcplab(["merge", old, "--out", oldMerged], { root })).exitCode).toBe(0);

  const thisYear = tree({ [`ann/${RPC}`]: BUGGY, [`bo/${RPC}`]: solved() });
  const first = await graded(thisYear, [...args, "--compare", old], shard);
  const second = await mcplab(["merge", shard, "--out", merged, "--compare", old]);
  for (const [{ stdout }, folder] of [
    [first, shard],
    [second, merged],
  ]) {
    expect(stdout).toContain(`Zoltan (from ${old}) and ann`);
    expect(stdout.replace(/\s+/g, " ")).toContain("compared with 2 submissions on these labs");
    const files = readdirSync(folder, { recursive: true }).filter((name) => /\.\w+$/.test(name));
    expect(files.filter((name) => /zoltan/i.test(read(folder, name))).sort()).toEqual([
      "report.html",
      "similarity.csv",
    ]);
    expect(read(folder, "report.html")).not.toMatch(/feedback\/zoltan/i);
  }

  const refusals = [
    [oldMerged, /holds no code.*each of its shards/s],
    [shard, /is this one's/],
    [lastYear, /Name the --out folder/],
    [join(old, "nothing"), /there is no folder/],
  ];
  for (const [folder, message] of refusals) {
    const run = await mcplab(["grade", thisYear, "--out", shard, ...args, "--compare", folder]);
    expect([run.exitCode, run.stderr]).toEqual([2, expect.stringMatching(message)]);
  }
});
