import { type AssignmentOptions, loadAssignment } from "../class/assignment.ts";
import { rubricPage } from "../class/out/rubric.ts";
import { writeOutFile } from "./out-file.ts";

export async function exportRubric(options: AssignmentOptions & { out?: string }): Promise<void> {
  const page = rubricPage(await loadAssignment(options));
  if (options.out === undefined) process.stdout.write(page);
  else writeOutFile(options.out, page);
}
