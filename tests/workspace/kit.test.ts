import { expect, test } from "vitest";
import { FINAL_KEY, ROOT } from "../../grader/engine/course/paths.ts";
import { referenceCode, skeletonCode } from "../../grader/engine/pick/sources.ts";
import { workspaceFiles } from "../../grader/learn/workspace/contents.ts";
import { read, readJson, tree } from "../support/files.ts";
import { mcplab } from "../support/mcplab.ts";

test("a handout holds no key, and no three lines in a row of any answer", () => {
  const files = workspaceFiles(ROOT, []);
  expect(
    [...files.keys()].filter((path) => /^(solutions|tests)\//.test(path) || path === FINAL_KEY),
  ).toEqual([]);

  const triples = (text) => {
    const lines = text
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => line.length > 12);
    return lines.slice(2).map((line, index) => `${lines[index]}\n${lines[index + 1]}\n${line}`);
  };
  const handedOut = new Map(
    [...files].flatMap(([path, bytes]) => triples(String(bytes)).map((it) => [it, path])),
  );
  const given = [...skeletonCode().values()].map(({ text }) => text).join("\n");
  const leaks = [...referenceCode()].flatMap(([key, { text }]) => {
    const isAnswer = (triple) => triple.split("\n").some((line) => !given.includes(line));
    return triples(text)
      .filter((it) => isAnswer(it) && handedOut.has(it))
      .map((it) => `${key} in ${handedOut.get(it)}`);
  });
  expect([...new Set(leaks)]).toEqual([]);
});

test("init refuses a folder that has something in it", async () => {
  const folder = tree({ "README.md": "Mine." });
  expect((await mcplab(["init", folder, "--no-install"])).stderr).toMatch(/not an empty folder/);
  expect(read(folder, "README.md")).toBe("Mine.");
});

test("a workspace starts as a clone does, and has the clone's scripts for learners", () => {
  const files = workspaceFiles(ROOT, []);
  expect(String(files.get("mcplab.js"))).toBe(read(ROOT, "mcplab.js"));
  const { start, lab } = readJson(ROOT, "package.json").scripts;
  expect(JSON.parse(files.get("package.json")).scripts).toMatchObject({ start, lab });
});
