import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";

const STEPS = ["course", "wire", "pick", "build", "run", "converse", "score", "report"];

/** What each folder of grader/ may import, beside itself and the engine. */
const FOLDERS = {
  engine: [],
  learn: [],
  quiz: ["learn"],
  web: ["learn", "quiz"],
  class: ["quiz"],
  workbench: [],
  cli: ["learn", "quiz", "web", "class", "workbench"],
};

/** Each relative import below a folder, as paths from the root. */
function importsIn(folder) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .map((name) => posix.join(folder, name.replaceAll("\\", "/")))
    .filter((file) => /\.[tj]s$/.test(file))
    .flatMap((file) =>
      [...readFileSync(join(ROOT, file), "utf8").matchAll(/(?:from |import[ (])"(\.[^"]+)"/g)].map(
        ([, path]) => ({ file, target: posix.join(file, "..", path) }),
      ),
    );
}

const importsOutside = (folder, allowed) =>
  importsIn(folder).filter(({ target }) => !allowed.some((start) => target.startsWith(start)));

const foldersIn = (folder) =>
  readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);

test("grader/ has the engine, its steps and the fronts, and no other folder", () => {
  expect(foldersIn("grader").sort()).toEqual(Object.keys(FOLDERS).sort());
  expect(foldersIn("grader/engine").sort()).toEqual(STEPS.toSorted());
});

test.each(STEPS)("the step %s imports only from the steps before it", (step) => {
  const allowed = [...STEPS.slice(0, STEPS.indexOf(step) + 1), "root.js"];
  const paths = allowed.map((name) => `grader/engine/${name}`);
  expect(importsOutside(`grader/engine/${step}`, paths)).toEqual([]);
});

test.each(Object.entries(FOLDERS))("%s imports the engine and %j, and no lab", (name, others) => {
  const paths = [name, "engine", "author.ts", ...others].map((each) => `grader/${each}`);
  expect(importsOutside(`grader/${name}`, paths)).toEqual([]);
});

test("nothing in a handout imports a solution", () => {
  expect(importsOutside("labs", ["labs/", "grader/"])).toEqual([]);
});
