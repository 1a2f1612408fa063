import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { codeOf, writeCode } from "../../../grader/engine/pick/code.ts";
import { referenceCode } from "../../../grader/engine/pick/sources.ts";
import { usageOf } from "../../../grader/engine/run/usage.ts";
import { makeWorkspace, startWatch } from "../../workspace.ts";
import { median, type Row } from "../measure.ts";

const SAVES = 500;
const PAUSE_MS = 150;

export default async function* (folder: string): AsyncGenerator<Row> {
  const workspace = makeWorkspace(folder);
  const labs = join(workspace, "labs");
  writeCode(labs, codeOf(referenceCode(), [{ folder: "01-json-rpc" }, { folder: "02-server" }]));
  // With a lab 01 of its own and a failing check, every save is graded twice: the slow case.
  appendFileSync(join(labs, "01-json-rpc/jsonrpc.ts"), "// Mine.\n");
  const policy = join(labs, "02-server/policy.ts");
  const solved = readFileSync(policy, "utf8");

  const watch = startWatch(workspace, ["server"]);
  try {
    await watch.shows(/Which way/);
    watch.press("\r");
    await watch.shows(/passes/);
    const verdicts: number[] = [];
    const scores: number[] = [];
    const megabytes: number[] = [];
    for (let save = 1; save <= SAVES; save++) {
      await setTimeout(PAUSE_MS);
      const start = performance.now();
      writeFileSync(policy, solved.replace("ErrorCode.MethodNotFound", String(save)));
      await watch.shows(new RegExp(`but got ${save}\\.`));
      verdicts.push(performance.now() - start);
      await watch.shows(/watching labs/);
      scores.push(performance.now() - start);
      megabytes.push(usageOf(watch.pid ?? 0, policy).memoryMegabytes);
    }
    yield waitRow("the verdict on the check that was failing", verdicts, 150);
    yield waitRow("the new score of the whole lab", scores);
    const [early, late] = [median(megabytes.slice(100, 200)), median(megabytes.slice(-100))];
    yield {
      what: "Memory of watch mode's processes over saves 401-500, beside saves 101-200",
      ours: `${late.toFixed(0)} MB`,
      baseline: `${early.toFixed(0)} MB`,
      figure: `${(late / early).toFixed(2)}x`,
      target: "flat (≤ 1.1x)",
      met: late / early <= 1.1,
    };
  } finally {
    await watch.quit();
  }
}

function waitRow(until: string, times: number[], limit?: number): Row {
  const wait = `${median(times).toFixed(0)} ms`;
  return {
    what: `In watch mode on lab 02, from a save to ${until}, median of ${SAVES}`,
    ours: wait,
    baseline: "",
    figure: wait,
    target: limit ? `≤ ${limit} ms` : "",
    met: !limit || median(times) <= limit,
  };
}
