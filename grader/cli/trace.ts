import type { Tester } from "../engine/converse/tester.ts";
import { loadLab } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import { solutionCode } from "../engine/pick/sources.ts";
import { terminalDiagram } from "../engine/report/diagram.ts";
import { checkLine } from "../engine/report/failure.ts";
import { paragraphs } from "../engine/report/terminal.ts";
import { plain, wrap } from "../engine/report/text.ts";
import { gradeLab } from "../engine/score/grade.ts";
import { firstFailure, freshSeed } from "../engine/score/result.ts";
import { currentVerdict } from "../learn/verdicts.ts";
import { isFile, namesLab } from "../workbench/target.ts";
import { findCheck } from "./find-check.ts";

export async function trace(
  name: string,
  wanted: string | undefined,
  options: { solution?: boolean },
): Promise<void> {
  if (!namesLab(name) && (isFile(name) || /\.jsonl$/.test(name))) {
    if (!isFile(name)) throw new UsageError(`There is no file ${name}.`);
    if (wanted || options.solution)
      throw new UsageError("A recording has no checks and no reference.");
    return (await import("./trace-recording.ts")).traceRecording(name);
  }
  const lab = await loadLab<Tester>(name);
  const result = options.solution
    ? await gradeLab(lab, solutionCode([lab]), { seed: freshSeed() })
    : (await currentVerdict(lab)).result;
  const check =
    (wanted ? undefined : (firstFailure(result) ?? result.checks[0])) ??
    findCheck(result.checks, lab.folder, wanted ?? "");
  const message = wrap(plain(check.message ?? ""), 2);
  console.log(paragraphs([[checkLine(check)], terminalDiagram(check).lines, message]));
}
