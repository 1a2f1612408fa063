// CLASS_SIZE (default 200) sets the smaller class. The larger is ten times that.

import { availableParallelism } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { labNames } from "../../../grader/engine/course/catalogue.ts";
import type { LabName } from "../../../grader/engine/course/lab.ts";
import { withTempFolder } from "../../../grader/engine/course/temp-folder.ts";
import { writeCode } from "../../../grader/engine/pick/code.ts";
import { usageOf } from "../../../grader/engine/run/usage.ts";
import { copyKit, linkPackages } from "../../workspace.ts";
import { workOf, writeClass } from "../class.ts";
import { MCPLAB, type Row, VITEST } from "../measure.ts";

const SIZE = Number(process.env.CLASS_SIZE ?? 200);
const SAMPLE = Math.min(SIZE, 20);
const JOBS = availableParallelism();

export default async function* (): AsyncGenerator<Row> {
  const [three, four] = [labNames().slice(0, 3), labNames().slice(0, 4)];
  await grade(2, four);
  const small = await grade(SIZE, three);
  yield speedUp("01-03", small.seconds, await vitestSeconds(three), 10);
  yield speedUp("01-04", (await grade(SIZE, four)).seconds, await vitestSeconds(four), 2.5);

  const large = await grade(10 * SIZE, three);
  const ratio = large.seconds / small.seconds;
  yield {
    what: `\`grade\`, ${10 * SIZE} students on labs 01-03, beside ${SIZE}`,
    ours: `${large.seconds.toFixed(1)} s`,
    baseline: `${small.seconds.toFixed(1)} s`,
    figure: `${ratio.toFixed(1)}x`,
    target: "≤ 11x",
    met: ratio <= 11,
  };
  yield {
    what: "Peak memory of those two runs, all processes together",
    ours: `${large.megabytes.toFixed(0)} MB`,
    baseline: `${small.megabytes.toFixed(0)} MB`,
    figure: `${large.megabytes.toFixed(0)} MB`,
    target: "< 1000 MB",
    met: large.megabytes > 0 && large.megabytes < 1000,
  };
}

function speedUp(labs: string, ours: number, baseline: number, target: number): Row {
  return {
    what: `\`grade\`, ${SIZE} students on labs ${labs}, beside one vitest run each (${SAMPLE} sampled)`,
    ours: `${ours.toFixed(1)} s`,
    baseline: `${baseline.toFixed(1)} s`,
    figure: `${(baseline / ours).toFixed(1)}x faster`,
    target: `≥ ${target}x`,
    met: baseline / ours >= target,
  };
}

/** A whole run into an empty folder, confined, with every report written. */
function grade(size: number, labs: LabName[]) {
  return withTempFolder(async (folder) => {
    const [submissions, out] = [join(folder, "class"), join(folder, "out")];
    writeClass(submissions, size, labs);
    const ids = labs.map(({ id }) => id).join();
    const start = performance.now();
    const run = execa(process.execPath, [
      MCPLAB,
      "grade",
      submissions,
      "--out",
      out,
      "--labs",
      ids,
    ]);
    let megabytes = 0;
    const sampler = setInterval(() => {
      megabytes = Math.max(megabytes, usageOf(run.pid ?? 0, MCPLAB).memoryMegabytes);
    }, 250);
    await run.finally(() => clearInterval(sampler));
    return { seconds: (performance.now() - start) / 1000, megabytes };
  });
}

/** Each job has a copy of the kit, into which it puts one student's files after another's. */
function vitestSeconds(labs: LabName[]): Promise<number> {
  return withTempFolder(async (folder) => {
    const kits = Array.from({ length: JOBS }, (_none, job) => join(folder, `kit-${job}`));
    const works = Array.from({ length: SAMPLE }, (_none, student) => workOf(student, labs));
    const test = async (cwd: string) => {
      const args = [VITEST, "run", ...labs.map((lab) => `labs/${lab.folder}`)];
      const { stdout, all } = await execa(process.execPath, args, {
        cwd,
        reject: false,
        all: true,
      });
      if (!/Tests .*\d+ (passed|failed)/.test(stdout)) throw new Error(all);
    };
    for (const kit of kits) await test(linkPackages(copyKit(kit)));

    const start = performance.now();
    await Promise.all(
      kits.map(async (kit) => {
        for (let work = works.pop(); work; work = works.pop()) {
          writeCode(join(kit, "labs"), work);
          await test(kit);
        }
      }),
    );
    return ((performance.now() - start) / 1000) * (SIZE / SAMPLE);
  });
}
