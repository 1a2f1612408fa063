import type { Tester } from "../engine/converse/tester.ts";
import { loadLabs, missingLabAdvice, missingLabs } from "../engine/course/catalogue.ts";
import type { LabName } from "../engine/course/lab.ts";
import { solutionCode, submissionCode, workspaceCode } from "../engine/pick/sources.ts";
import { failureLines } from "../engine/report/failure.ts";
import {
  labInFocus,
  renderChecks,
  renderJson,
  renderResult,
  typeErrorLines,
} from "../engine/report/terminal.ts";
import { withConfirmedFile } from "../engine/score/confirm.ts";
import { grade, onFirstHang } from "../engine/score/grade.ts";
import {
  type CheckResult,
  firstFailure,
  freshSeed,
  isFull,
  isMistake,
  type LabResult,
  type Result,
} from "../engine/score/result.ts";
import { gradeCommand } from "./check-command.ts";
import { idsToRun, namedChecks, narrowed } from "./check-some.ts";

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
  const named = await namedChecks(names);
  const labs = await loadLabs<Tester>(named ? names.slice(0, 1) : names);
  if (names.length === 0) for (const lab of missingLabs()) console.error(missingLabAdvice(lab));
  const onHang = json || named ? undefined : onFirstHang(showHang);
  const grading = { seed, debug, onHang, only: named && idsToRun(named) };
  const wanted = (result: Result) => (named ? narrowed(result, named) : result);
  const show = (result: Result) => {
    console.log((json ? renderJson : named ? renderChecks : renderResult)(result));
    process.exitCode = isFull(result) ? 0 : 1;
  };

  if (command !== undefined) return show(wanted(await gradeCommand(labs, command, grading)));
  if (solution) return show(wanted(await grade(labs, solutionCode(labs), grading)));

  const code = submission === undefined ? workspaceCode() : submissionCode(submission);
  const result = wanted(await grade(labs, code, grading));
  const focus = labInFocus(result);
  const lab = labs.find(({ id }) => id === focus?.id);
  const failure = focus && firstFailure(focus);
  if (lab && failure && isMistake(failure) && failure.cause !== "build") {
    const typing = json
      ? []
      : import("../learn/type-errors.ts").then((it) => it.typeErrors(lab, code));
    if (!debug) result.labs[labs.indexOf(lab)] = await withConfirmedFile(lab, code, focus, grading);
    show(result);
    for (const line of typeErrorLines(await typing)) console.log(line);
  } else show(result);
  if (submission !== undefined || named) return;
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

/** On stderr, so that stdout holds one report. */
function showHang(lab: LabName, check: CheckResult): void {
  const lines = failureLines(lab, check).slice(0, -1);
  console.error([...lines, "", `Running the other checks of ${lab.folder}…`, ""].join("\n"));
}
