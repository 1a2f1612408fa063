import { type Pipe, Probe, tests } from "../probe.ts";
import "../wire-tests.ts";

/** One run of a test. Nothing in it says which server is at the other end. */
export interface TestRun {
  pipe: Pipe;
  finished(failure?: Error): unknown;
}

export function testNames(): string[] {
  return tests.map(({ name }) => String(name));
}

/** Starts one test on many servers at once, and does not wait: a test may never finish. */
export function start(index: number, runs: TestRun[]): void {
  for (const { pipe, finished } of runs) {
    (async () => tests[index]?.run(new Probe(pipe)))().then(
      () => finished(),
      (error) => finished(error instanceof Error ? error : new Error(String(error))),
    );
  }
}
