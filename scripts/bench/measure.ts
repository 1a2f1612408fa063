import { join } from "node:path";
import { execa } from "execa";
import { ROOT } from "../../grader/engine/course/paths.ts";

/** One line of the benchmark: ours beside its baseline, measured in the same run. */
export interface Row {
  what: string;
  ours: string;
  baseline: string;
  /** The figure that the target is about, such as "0.31x". */
  figure: string;
  target: string;
  met: boolean;
}

export type Job = () => Promise<unknown>;

export const MCPLAB = join(ROOT, "bin/mcplab.js");
export const VITEST = join(ROOT, "node_modules/vitest/vitest.mjs");

/** A whole Node process, which must end with this status. */
export function nodeJob(args: string[], { env = {}, status = 0, cwd = ROOT } = {}): Job {
  return async () => {
    const run = await execa(process.execPath, args, { cwd, env, reject: false, all: true });
    if (run.exitCode !== status) throw new Error(`${run.command} gave ${run.exitCode}\n${run.all}`);
  };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** Median milliseconds of each job. They take turns, so that a change of load hits all alike. */
export async function race(jobs: Job[], rounds: number): Promise<number[]> {
  const times = jobs.map((): number[] => []);
  // Round 0 fills the caches of both sides, and is not counted.
  for (let round = 0; round <= rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const start = performance.now();
      await job();
      if (round > 0) times[index]?.push(performance.now() - start);
    }
  }
  return times.map(median);
}

/** Our time as a share of the baseline's, which should be at most `limit`. */
export async function timeRatio(
  what: string,
  ours: Job,
  baseline: Job,
  limit: number,
  rounds = 7,
): Promise<Row> {
  const [mine = 0, theirs = 0] = await race([ours, baseline], rounds);
  return ratioRow(what, mine, theirs, limit);
}

export function ratioRow(what: string, mine: number, theirs: number, limit: number): Row {
  return {
    what,
    ours: `${mine.toFixed(0)} ms`,
    baseline: `${theirs.toFixed(0)} ms`,
    figure: `${(mine / theirs).toFixed(2)}x`,
    target: `≤ ${limit}x`,
    met: mine / theirs <= limit,
  };
}
