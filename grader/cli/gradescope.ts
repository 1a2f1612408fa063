import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { type AssignmentOptions, loadAssignment } from "../class/assignment.ts";
import { readCourseFile } from "../class/course-file.ts";
import { gradeClass } from "../class/grade-class.ts";
import { readClass } from "../class/graded.ts";
import { autograderFiles } from "../class/gradescope/package.ts";
import { gradescopeResults } from "../class/gradescope/results.ts";
import { itemsOnDisk } from "../class/intake/items.ts";
import { pointsPossible } from "../class/out/rows.ts";
import { zipOf } from "../class/out/zip.ts";
import { hashOf } from "../engine/pick/fingerprint.ts";
import { plain, plural } from "../engine/report/text.ts";
import type { Tool } from "../engine/run/confine/tools.ts";
import { HANG_LIMIT } from "../engine/score/attempt.ts";
import { parseJson } from "../engine/wire/json.ts";
import { writeOutFile } from "./out-file.ts";

export async function exportGradescope(
  options: AssignmentOptions & { out: string },
): Promise<void> {
  const assignment = await loadAssignment(options);
  const { summaries: labs, course } = assignment;
  writeOutFile(options.out, await zipOf(await autograderFiles(assignment)));
  const points = plural(pointsPossible({ ...course, labs }), "point");
  console.log(
    `Wrote ${plain(options.out)} for ${plural(labs.length, "lab")}. Set the autograder to ${points}.`,
  );
  console.log("It holds the references and the final's key, so give it to Gradescope alone.");
}

/** What `run_autograder` runs, in the folder that holds source/, submission/ and results/. */
export async function runAutograder({ confinement }: { confinement?: Tool }): Promise<void> {
  const course = "source/course.yaml";
  const student = { id: "submission", name: "submission", late: false };
  const items = () => itemsOnDisk("submission", "submission");
  const open = async () => ({ uploads: [{ student, items }], ignored: [], close() {} });
  const out = mkdtempSync(resolve("results", "work-"));
  rmSync("results/results.json", { force: true });
  try {
    await gradeClass(
      { path: "submission", open },
      {
        ...{ course, out, confinement, disposable: true, needsConfinement: true },
        seed: readCourseFile(course).seed ?? seedOfSubmission(),
        // The service has half a core, and gives a zero to a run that takes too long.
        jobs: 1,
        hangLimit: HANG_LIMIT,
      },
      () => {},
    );
    const graded = readClass(out);
    for (const result of graded.students()) {
      // With no results, Gradescope shows a failure of the autograder, and no score.
      if (result.status === "fault") throw new Error(result.notes.join("\n"));
      writeFileSync("results/results.json", JSON.stringify(gradescopeResults(graded.run, result)));
    }
  } finally {
    rmSync(out, { recursive: true });
  }
}

/** New for each submission, so that feedback cannot be hard-coded, and the same in a regrade. */
function seedOfSubmission(): number | undefined {
  const file = "submission_metadata.json";
  const metadata = existsSync(file) && parseJson(readFileSync(file, "utf8"));
  if (!metadata) return undefined;
  return Number.parseInt(hashOf([metadata.id, metadata.created_at]).slice(0, 7), 16);
}
