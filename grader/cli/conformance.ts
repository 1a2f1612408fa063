import { loadLab } from "../engine/course/catalogue.ts";
import { solutionCode, workspaceCode } from "../engine/pick/sources.ts";
import { REVISIONS } from "../engine/wire/json.ts";
import { conform } from "../workbench/conformance/conform.ts";
import type { ScenarioResult } from "../workbench/conformance/judge.ts";
import { SIDES, type Side, SUITE } from "../workbench/conformance/suite.ts";
import { counts, runLines, summaryLines } from "../workbench/conformance/table.ts";

export interface ConformanceOptions {
  solution?: boolean;
  revision?: string;
  side?: Side;
  all?: boolean;
  json?: boolean;
}

export async function conformance(options: ConformanceOptions): Promise<void> {
  const lab = await loadLab("capstone");
  const code = options.solution ? solutionCode([...lab.earlier, lab]) : workspaceCode();
  const runs = (options.side ? [options.side] : SIDES).flatMap((side) =>
    (options.revision ? [options.revision] : REVISIONS).map((revision) => ({ side, revision })),
  );
  console.error(`Running ${SUITE}. The first run downloads it, and Node 24 if yours is older.\n`);

  const results: ScenarioResult[] = [];
  for await (const run of conform(lab, code, runs)) {
    results.push(...run);
    const lines = runLines(run, options.all ?? false);
    if (!options.json && lines.length > 0) console.log(`${lines.join("\n")}\n`);
  }
  const report = { format: 1, suite: SUITE, scenarios: results };
  console.log(options.json ? JSON.stringify(report, null, 2) : summaryLines(results).join("\n"));
  process.exitCode = results.some((each) => counts(each) && each.status === "fail") ? 1 : 0;
}
