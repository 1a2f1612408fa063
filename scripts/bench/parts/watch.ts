import { usageOf } from "../../../grader/engine/run/usage.ts";
import { startWatch } from "../../workspace.ts";
import { MCPLAB, median, type Row } from "../measure.ts";
import { learnerIn, SAVES, waitRow } from "../saves.ts";

export default async function* (folder: string): AsyncGenerator<Row> {
  const { workspace, save } = learnerIn(folder);
  const watch = startWatch(workspace, ["server"]);
  try {
    await watch.shows(/Which way/);
    watch.press("\r");
    await watch.shows(/passes/);
    const verdicts: number[] = [];
    const scores: number[] = [];
    const megabytes: number[] = [];
    for (let code = 1; code <= SAVES; code++) {
      const start = await save(code);
      await watch.shows(new RegExp(`but got ${code}\\.`));
      verdicts.push(performance.now() - start);
      await watch.shows(/watching labs/);
      scores.push(performance.now() - start);
      megabytes.push(usageOf(watch.pid ?? 0, MCPLAB).memoryMegabytes);
    }
    yield waitRow("Watch mode, to the verdict on the check that was failing", verdicts, 100);
    yield waitRow("Watch mode, to the new score of the whole lab", scores);
    const fifth = SAVES / 5;
    const [early, late] = [
      median(megabytes.slice(fifth, 2 * fifth)),
      median(megabytes.slice(-fifth)),
    ];
    yield {
      what: "Memory of watch mode's processes over the last fifth of the saves, beside the second fifth",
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
