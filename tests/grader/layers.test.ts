import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../grader/course/paths.ts";

const STEPS = ["course", "wire", "pick", "build", "run", "converse", "score", "report"];

/** Each relative import below a folder, as paths from the root. */
function importsIn(folder) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .map((name) => posix.join(folder, name.replaceAll("\\", "/")))
    .filter((file) => /\.[tj]s$/.test(file))
    .flatMap((file) =>
      [...readFileSync(join(ROOT, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(
        ([, path]) => ({ file, target: posix.join(file, "..", path) }),
      ),
    );
}

test("each step of the grader imports only from the steps before it", () => {
  const backwards = STEPS.flatMap((step, index) => {
    const allowed = STEPS.slice(0, index + 1).map((each) => `grader/${each}/`);
    return importsIn(`grader/${step}`).filter(
      ({ target }) => !allowed.some((it) => target.startsWith(it)),
    );
  });
  expect(backwards).toEqual([]);
});

test("the grader imports no lab by name, and nothing in a handout imports a solution", () => {
  expect(importsIn("grader").filter(({ target }) => !target.startsWith("grader/"))).toEqual([]);
  expect(importsIn("labs").filter(({ target }) => !/^(labs|grader)\//.test(target))).toEqual([]);
});
