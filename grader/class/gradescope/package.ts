// The autograder zip: two scripts, the course file, and the kit with its checks and references.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { UsageError } from "../../engine/course/errors.ts";
import { ROOT } from "../../engine/course/paths.ts";
import { loadFinal } from "../../quiz/index.ts";
import type { Assignment } from "../assignment.ts";
import { itemsOnDisk } from "../intake/items.ts";
import type { ZipEntry } from "../out/zip.ts";

const KIT = [
  "mcplab.js",
  "bin",
  "course",
  "grader",
  "labs",
  "solutions",
  "package.json",
  "package-lock.json",
];
const EXECUTABLE = 0o100755;

export async function autograderFiles(assignment: Assignment): Promise<ZipEntry[]> {
  const { labs, scripts, course } = assignment;
  if (course.parts || course.late?.penalty || course.adjust) {
    const fields = "parts, penalty and adjust";
    throw new UsageError(
      `Gradescope has its own settings for ${fields}. Export a course file without them.`,
    );
  }
  const entries: ZipEntry[] = ["setup.sh", "run_autograder"].map((name) => {
    const script = readFileSync(join(ROOT, "grader/class/gradescope", name), "utf8");
    return [name, script.replaceAll("\r\n", "\n"), EXECUTABLE];
  });
  entries.push(
    ["node-version", `${process.version}\n`],
    ["labs", `${labs.map(({ id }) => id).join(" ")}\n`],
    ["course.yaml", courseFile(assignment)],
    ...Object.entries(scripts).map(([id, script]): ZipEntry => [checksPath(id), script]),
  );
  if (course.questions) {
    loadFinal({ folder: course.questions });
    for (const name of ["questions.yaml", "key.yaml"]) {
      entries.push([`final/${name}`, readFileSync(join(course.questions, name))]);
    }
  }
  for (const { path, hazard, read } of KIT.flatMap((n) => [...itemsOnDisk(join(ROOT, n), n)])) {
    if (!hazard) entries.push([`kit/${path}`, await read()]);
  }
  return entries;
}

/** The same course, with its paths inside the zip. */
function courseFile({ course, summaries, scripts }: Assignment): string {
  const ids = summaries.map(({ id }) => id);
  return stringify({
    format: 1,
    title: course.title,
    points: course.points,
    seed: course.seed,
    labs: course.weights
      ? Object.fromEntries(summaries.map(({ id, weight }) => [id, weight]))
      : ids,
    final: course.finalWeight,
    reweight: Object.fromEntries(
      summaries.flatMap(({ id, checkPoints = {} }) =>
        Object.entries(checkPoints).map(([check, points]) => [`${id}/${check}`, points]),
      ),
    ),
    checks: Object.fromEntries(Object.keys(scripts).map((id) => [id, checksPath(id)])),
    questions: course.questions && "final",
  });
}

function checksPath(id: string): string {
  return `checks/${id}.cjs`;
}
