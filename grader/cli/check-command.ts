import type { Tester } from "../engine/converse/tester.ts";
import { loadLabs } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import type { Lab } from "../engine/course/lab.ts";
import { type Code, codeOf, isScript } from "../engine/pick/code.ts";
import { workspaceCode } from "../engine/pick/sources.ts";
import type { GradeOptions } from "../engine/score/attempt.ts";
import { grade } from "../engine/score/grade.ts";
import type { Result } from "../engine/score/result.ts";

/** A launcher such as uv, or a virtual machine, may take seconds to start. */
const PATIENCE = 4;

/** Grades whatever stdio server the command line starts, in the user's folder and environment. */
export async function gradeCommand(
  labs: Lab<Tester>[],
  line: string,
  options: GradeOptions,
): Promise<Result> {
  const [lab] = labs;
  if (labs.length !== 1 || !lab?.takesCommand) {
    const able = (await loadLabs()).filter((each) => each.takesCommand).map(({ id }) => id);
    if (able.length === 0) throw new UsageError("None of the labs that are out takes --command.");
    throw new UsageError(
      `--command grades one lab, which must be ${able.join(", ").replace(/, (?=[^,]*$)/, " or ")}.`,
    );
  }
  if (line.trim() === "") {
    throw new UsageError('--command is empty. Say how your server starts: "python server.py".');
  }
  const env = { NODE_OPTIONS: "", ...process.env };
  const command = { command: line, args: [], shell: true, cwd: process.cwd(), env };
  const patience = PATIENCE * (lab.patience ?? 1);
  return grade([{ ...lab, patience }], dataOf(lab), { ...options, command });
}

/** What goes with a server of the student's own design, such as its example calls. */
function dataOf(lab: Lab): Code {
  const files = lab.ownDesign ? [...codeOf(workspaceCode(), [lab])] : [];
  return new Map(files.filter(([key]) => !isScript(key)));
}
