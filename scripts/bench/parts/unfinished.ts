import { join } from "node:path";
import { labNames } from "../../../grader/engine/course/catalogue.ts";
import { writeCode } from "../../../grader/engine/pick/code.ts";
import { skeletonCode } from "../../../grader/engine/pick/sources.ts";
import { halfDone } from "../../partly-filled.ts";
import { MCPLAB, nodeJob, type Row, race } from "../measure.ts";

/** What students wait for most often is a lab that does not pass yet. */
export default async function* (folder: string): AsyncGenerator<Row> {
  const [untouched, half] = [join(folder, "untouched"), join(folder, "half")];
  writeCode(untouched, skeletonCode());
  for (const lab of labNames()) {
    writeCode(half, halfDone(lab));
    const check = (...args: string[]) => [MCPLAB, "check", lab.id, ...args];
    const unfinished = [untouched, half].map((it) =>
      nodeJob(check("--submission", it), { status: 1 }),
    );
    const [skeleton = 0, partial = 0, solved = 0] = await race(
      [...unfinished, nodeJob(check("--solution"))],
      3,
    );
    yield {
      what: `\`check ${lab.id}\`, skeleton and half done, beside solved`,
      ours: `${skeleton.toFixed(0)} and ${partial.toFixed(0)} ms`,
      baseline: `${solved.toFixed(0)} ms`,
      figure: `${(Math.max(skeleton, partial) / solved).toFixed(2)}x`,
      target: "none",
      met: true,
    };
  }
}
