import { startRuns, type TestRun } from "../../../grader/rig/harness/test-runs.ts";
import { Probe, tests } from "../probe.ts";
import "../wire-tests.ts";

export function testNames(): string[] {
  return tests.map(({ name }) => String(name));
}

export function start(index: number, runs: TestRun[]): void {
  startRuns(runs, ({ pipe }) => tests[index]?.run(new Probe(pipe)));
}
