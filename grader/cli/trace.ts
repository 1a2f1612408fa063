import type { Tester } from "../engine/converse/tester.ts";
import { loadLab } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import { solutionCode } from "../engine/pick/sources.ts";
import { terminalDiagram } from "../engine/report/diagram.ts";
import { checkLine } from "../engine/report/failure.ts";
import { paragraphs } from "../engine/report/terminal.ts";
import { plain, wrap } from "../engine/report/text.ts";
import { gradeLab } from "../engine/score/grade.ts";
import {
  type CheckResult,
  firstFailure,
  freshSeed,
  type LabResult,
} from "../engine/score/result.ts";
import { currentVerdict } from "../learn/verdicts.ts";
import { isFile, namesLab } from "../workbench/target.ts";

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
  const check = chooseCheck(result, wanted);
  const message = wrap(plain(check.message ?? ""), 2);
  console.log(paragraphs([[checkLine(check)], terminalDiagram(check).lines, message]));
}

function chooseCheck(result: LabResult, wanted?: string): CheckResult {
  const { checks, folder } = result;
  const words = wanted?.toLowerCase() ?? "";
  const titled = checks.filter(({ title }) => title.toLowerCase().includes(words));
  const chosen = wanted
    ? (checks.find(({ id }) => id === words) ?? (titled.length === 1 ? titled[0] : undefined))
    : (firstFailure(result) ?? checks[0]);
  if (chosen) return chosen;
  const problem = titled.length > 1 ? "Several checks fit" : `No check of ${folder} fits`;
  const choices = (titled.length > 1 ? titled : checks).map(
    (c) => `\n  ${c.id.padEnd(24)} ${c.title}`,
  );
  throw new UsageError(`${problem} "${wanted}". Name one of these:${choices.join("")}`);
}
