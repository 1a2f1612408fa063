import type { Stage } from "../converse/stage.ts";
import { loadLab } from "../course/catalogue.ts";
import { UsageError } from "../course/errors.ts";
import { solutionCode } from "../pick/sources.ts";
import { diagramLines } from "../report/diagram.ts";
import { checkLine } from "../report/failure.ts";
import { paragraphs } from "../report/terminal.ts";
import { plain, wrap } from "../report/text.ts";
import { gradeLab } from "../score/grade.ts";
import { type CheckResult, freshSeed, type LabResult } from "../score/result.ts";
import { firstFailure } from "../workspace/hints.ts";
import { currentVerdict } from "../workspace/verdicts.ts";

export async function trace(
  name: string,
  wanted: string | undefined,
  options: { solution?: boolean },
): Promise<void> {
  const lab = await loadLab<Stage>(name);
  const result = options.solution
    ? await gradeLab(lab, solutionCode([lab]), { seed: freshSeed() })
    : (await currentVerdict(lab)).result;
  const check = chooseCheck(result, wanted);
  const message = wrap(plain(check.message ?? ""), 2);
  console.log(paragraphs([[checkLine(check)], diagramLines(check), message]));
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
