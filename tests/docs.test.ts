import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findLab } from "../grader/engine/course/catalogue.ts";
import { read, readJson } from "./support/files.ts";
import { mcplab } from "./support/mcplab.ts";

const markdownIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".md") && (folder !== "labs" || name.endsWith("README.md")))
    .map((name) => join(folder, name));
const pages = ["README.md", ...["docs", "labs", "course"].flatMap(markdownIn)].map((path) => ({
  path,
  text: read(path),
}));
const everyMatch = (pattern) =>
  pages.flatMap(({ path, text }) => [...text.matchAll(pattern)].map((match) => ({ path, match })));

test("every relative link leads to a file", () => {
  const dead = everyMatch(/\]\((?!\w+:|#)([^)#\s]+)/g)
    .filter(({ path, match }) => !existsSync(join(dirname(path), match[1])))
    .map(({ path, match }) => `${path}: ${match[1]}`);
  expect(dead).toEqual([]);
});

test("the README lists every page of docs/", () => {
  const unlisted = readdirSync("docs").filter((name) => !pages[0].text.includes(`(docs/${name})`));
  expect(unlisted.filter((name) => name.endsWith(".md"))).toEqual([]);
});

test("every brief has the sections that the authoring guide lists", () => {
  const guide = read("docs/writing-a-lab.md").replace(/\s+/g, " ");
  const sections = /Its sections are, in this order: (.*?)\./.exec(guide)[1].split(", ");
  for (const { path, text } of pages.filter(({ path }) => path.startsWith("labs"))) {
    expect(text.match(/(?<=^## ).*/gm), path).toEqual(sections);
  }
});

test("every npm script that a page names exists", () => {
  // A lab whose work is a package has scripts of its own.
  const scriptsFor = (page) =>
    ["package.json", join(dirname(page), "package/package.json")]
      .filter(existsSync)
      .flatMap((path) => Object.keys(readJson(path).scripts));
  const missing = everyMatch(/(?:^|`)npm run (?:-s )?([\w:]+)/gm).filter(
    ({ path, match }) => !scriptsFor(path).includes(match[1]),
  );
  expect(missing.map(({ path, match }) => `${path}: ${match[1]}`)).toEqual([]);
});

test("every mcplab command that a page shows has the options and the lab that it names", async () => {
  const uses = everyMatch(/node mcplab ([a-z]+(?: (?:quiz|gradescope|rubric)\b)?)([^`#\n|]*)/g);
  const helps = new Map();
  for (const { path, match } of uses) {
    const [line, command, rest] = match;
    if (!helps.has(command))
      helps.set(command, (await mcplab([...command.split(" "), "--help"])).stdout);
    const help = helps.get(command);
    expect(help, `${path}: ${line}`).toContain(`Usage: mcplab ${command} `);
    const words = rest
      .split(/ -- | "/)[0]
      .trim()
      .split(/\s+/);
    for (const option of words.filter((word) => word.startsWith("--"))) {
      expect(help, `${path}: ${line}`).toContain(option.replace(/[.,]$/, ""));
    }
    if (/^Usage.*[<[]lab/.test(help) && /^[a-z0-9-]+$/.test(words[0]) && words[0][0] !== "-") {
      expect(() => findLab(words[0]), `${path}: ${line}`).not.toThrow();
    }
  }
});
