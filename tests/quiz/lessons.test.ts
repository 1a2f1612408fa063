import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Client, specTypeSchemas } from "@modelcontextprotocol/client";
import { expect, test } from "vitest";
import { record, SCENES } from "../../course/samples/recordings.ts";
import { loadLabs } from "../../grader/engine/course/catalogue.ts";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { loadSyllabus } from "../../grader/engine/course/syllabus.ts";
import { violations } from "../../grader/quiz/faults.ts";
import { coursePages, syllabusWithLabs } from "../../scripts/course-pages.ts";
import { read, readJson } from "../support/files.ts";

const { lessons, labs, paths } = loadSyllabus();
const squeezed = (code) => code.replace(/\s+/g, " ").trim();

test("wire samples and syllabus tables are fresh (else: npm run lessons)", async () => {
  expect(readJson("course/syllabus.json")).toEqual(await syllabusWithLabs());
  // The formatter pads the cells of tables.
  const unpadded = (text) => text.replace(/[ -]*\|[ -]*/g, "|");
  for (const [file, text] of await coursePages()) {
    expect(unpadded(read(file))).toBe(unpadded(text));
  }
});

test("recorded samples keep the wire rules", async () => {
  for (const scene of Object.values(SCENES)) {
    const lines = (await record(scene)).map((it) => ({ ...it, text: JSON.stringify(it.message) }));
    expect(lines.length).toBeGreaterThan(1);
    expect(violations(lines).filter(Boolean)).toEqual([]);
  }
});

test.each(lessons)(
  "$id has a diagram, and no sample that could go stale",
  ({ id, title, file }) => {
    const lesson = read(file);
    expect(lesson.split("\n")[0]).toBe(`# ${title}`);
    expect(lesson).toContain(`node mcplab quiz ${id}\``);

    const blocks = [...lesson.matchAll(/^```(.*)\n([\s\S]*?)^```$/gm)];
    expect(blocks.map(([, info]) => info)).toContain("text");
    for (const [, info, body] of blocks) {
      expect(info).toMatch(/^(text|text recorded=.+|ts from=.+)$/);
      if (info === "text") expect(body).not.toContain('"jsonrpc"');
      if (info.startsWith("ts"))
        expect(squeezed(read(info.split("=")[1]))).toContain(squeezed(body));
    }
  },
);

test("the table of names agrees with the SDK", () => {
  const rows = [...read("course/lessons/07-names.md").matchAll(/^\| `.*/gm)];
  expect(rows.length).toBeGreaterThan(10);
  for (const [row] of rows) {
    const [method, request, result, call] = row.match(/[\w/]+/g);
    expect(specTypeSchemas[request].shape.method.value).toBe(method);
    expect(specTypeSchemas).toHaveProperty(result);
    expect(Client.prototype[call], call).toBeTypeOf("function");
  }
});

test("the syllabus lists every lesson, and puts each lab after those it needs", async () => {
  const files = readdirSync(join(ROOT, "course/lessons")).map((name) => `course/lessons/${name}`);
  expect(lessons.map(({ file }) => file)).toEqual(files.sort());

  for (const lab of await loadLabs()) {
    for (const path of paths) {
      const ids = path.steps.map(({ id }) => id);
      if (!ids.includes(lab.id)) continue;
      const before = ids.slice(0, ids.indexOf(lab.id));
      expect(before).toEqual(expect.arrayContaining(lab.earlier.map(({ id }) => id)));
    }
  }
});

test("the two long paths hold everything once, and an afternoon is an afternoon", () => {
  const [wireFirst, sdkFirst, afternoon] = paths;
  const sortedIds = (steps) => steps.map(({ id }) => id).sort();
  expect(sortedIds(wireFirst.steps)).toEqual(sortedIds([...lessons, ...labs]));
  expect(sortedIds(sdkFirst.steps)).toEqual(sortedIds([...lessons, ...labs]));
  expect(afternoon.minutes).toBeLessThanOrEqual(5 * 60);
});

test("a weekend takes about ten hours, from the first server to the learner's own", () => {
  const { steps, minutes } = paths.find(({ id }) => id === "weekend");
  const ids = steps.filter(({ kind }) => kind === "lab").map(({ id }) => id);
  expect([ids[0], ids[1], steps.at(-1).id]).toEqual(["first-server", "doc-server", "your-server"]);
  expect(Math.abs(minutes - 10 * 60)).toBeLessThan(60);
});
