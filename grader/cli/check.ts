import type { Tester } from "../engine/converse/tester.ts";
import { loadLabs, missingLabAdvice, missingLabs } from "../engine/course/catalogue.ts";
import { solutionCode, submissionCode, workspaceCode } from "../engine/pick/sources.ts";
import { renderJson, renderResult } from "../engine/report/terminal.ts";
import { grade } from "../engine/score/grade.ts";
import { freshSeed, isFull, type LabResult, type Result } from "../engine/score/result.ts";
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
  const labs = await loadLabs<Tester>(names);
  if (names.length === 0) for (const lab of missingLabs()) console.error(missingLabAdvice(lab));
  const grading = { seed, debug };
  const show = (result: Result) => {
    console.log(json ? renderJson(result) : renderResult(result));
    process.exitCode = isFull(result) ? 0 : 1;
  };

  if (command !== undefined) return show(await gradeCommand(labs, command, grading));
  if (solution) return show(await grade(labs, solutionCode(labs), grading));
  if (submission !== undefined) return show(await grade(labs, submissionCode(submission), grading));

  const code = workspaceCode();
  const result = await grade(labs, code, grading);
  show(result);
  // So that `hint`, `trace` and `list` speak of the failure that was just shown.
  const { workFingerprint, remember } = await import("../learn/verdicts.ts");
  remember(
    labs.map((lab, i) => ({
      result: result.labs[i] as LabResult,
      seed,
      fingerprint: workFingerprint(lab, code),
    })),
    labs.length === 1 ? labs[0]?.id : undefined,
  );
}
