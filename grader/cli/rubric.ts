import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { type AssignmentOptions, loadAssignment } from "../class/assignment.ts";
import { rubricPage } from "../class/out/rubric.ts";

export async function exportRubric(options: AssignmentOptions & { out?: string }): Promise<void> {
  const page = rubricPage(await loadAssignment(options));
  if (options.out === undefined) process.stdout.write(page);
  else {
    mkdirSync(dirname(options.out), { recursive: true });
    writeFileSync(options.out, page);
  }
}
