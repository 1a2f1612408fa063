import type { Stage } from "../converse/stage.ts";
import { loadLabs } from "../course/catalogue.ts";
import { solutionCode, submissionCode, workspaceCode } from "../pick/sources.ts";
import { renderJson, renderResult } from "../report/terminal.ts";
import { freshSeed, grade } from "../score/grade.ts";
import { isFull } from "../score/result.ts";
import { gradeCommand } from "./check-command.ts";

export interface CheckOptions {
  solution?: boolean;
  submission?: string;
  command?: string;
  seed?: number;
  json?: boolean;
  debug?: boolean;
}

export async function check(names: string[], options: CheckOptions): Promise<void> {
  const { solution, submission, command, seed = freshSeed(), json, debug } = options;
  const labs = await loadLabs<Stage>(names);
  const ownCode = () => (submission === undefined ? workspaceCode() : submissionCode(submission));
  const result =
    command === undefined
      ? await grade(labs, solution ? solutionCode(labs) : ownCode(), { seed, debug })
      : await gradeCommand(labs, command, { seed, debug });
  console.log(json ? renderJson(result) : renderResult(result));
  process.exitCode = isFull(result) ? 0 : 1;
}
