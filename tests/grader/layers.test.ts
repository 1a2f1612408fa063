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
  web: ["learn", "quiz", "workbench"],
  class: ["quiz"],
  workbench: [],
  cli: ["learn", "quiz", "web", "class", "workbench"],
};

const IMPORT = /(?:((?:import|export) type [^";]*)from |from |import[ (])"(\.[^"]+)"/g;

/** Each relative import below a folder, as paths from the root. */
function importsIn(folder) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .map((name) => posix.join(folder, name.replaceAll("\\", "/")))
    .filter((file) => /\.[tj]s$/.test(file))
    .flatMap((file) =>
      [...readFileSync(join(ROOT, file), "utf8").matchAll(IMPORT)].map(
        ([whole, onlyTypes, path]) => ({
          file,
          target: posix.join(file, "..", path),
          isByValue: !onlyTypes,
          isDynamic: whole.startsWith("import("),
        }),
      ),
    );
}

const importsOutside = (folder, allowed) =>
  importsIn(folder).filter(({ target }) => !allowed.some((start) => target.startsWith(start)));

const foldersIn = (folder) =>
  readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);

test("grader/ has the engine, its steps, the rig and the fronts, and no other folder", () => {
  expect(foldersIn("grader").sort()).toEqual([...Object.keys(FOLDERS), "rig"].sort());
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

test("the rig imports the engine, and from the labs no checks", () => {
  expect(importsOutside("grader/rig", ["grader/rig/", "grader/engine/", "labs/"])).toEqual([]);
  expect(importsIn("grader/rig").filter(({ target }) => target.includes("/checks/"))).toEqual([]);
});

test("only the rig's harness files load the labs' code, and the grader loads none of those", () => {
  const isInChild = (path) => path.startsWith("labs/") || path.startsWith("grader/rig/harness/");
  const loadedByGrader = importsIn("grader").filter(
    ({ file, target, isByValue }) => isByValue && isInChild(target) && !isInChild(file),
  );
  expect(loadedByGrader).toEqual([]);
});

test("a lab imports the grader only through author.ts and the rig, and no other lab's checks", () => {
  const allowed = ["labs/", "grader/author.ts", "grader/vitest.ts", "grader/rig/harness/"];
  const outside = importsOutside("labs", allowed);
  // A check may load doctor when it runs. Any other import of it would slow every command's start.
  const loadsDoctor = ({ file, target, isByValue, isDynamic }) =>
    file.includes("/checks/") &&
    target === "grader/workbench/doctor/for-checks.ts" &&
    (isDynamic || !isByValue);
  expect(outside.filter((each) => !loadsDoctor(each))).toEqual([]);
  const labOf = (path) => path.split("/")[1];
  const reaching = importsIn("labs").filter(
    ({ file, target }) => target.includes("/checks/") && labOf(file) !== labOf(target),
  );
  expect(reaching).toEqual([]);
});
