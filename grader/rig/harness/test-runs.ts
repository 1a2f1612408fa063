// Runs a student's tests for rig/hunt/.

/** One run of a test. Nothing in it says whether the server at the other end has a bug. */
export interface TestRun {
  /** Writes lines to the server, and gives all the lines that it writes until it is at rest. */
  pipe(lines: string[]): Promise<string[]>;
  revision?: string;
  finished(failure?: Error): unknown;
}

/** What the lab's harness exports. */
export interface TestHarness {
  testNames(): string[] | Promise<string[]>;
  /** Starts one test on many servers at once. */
  start(index: number, runs: TestRun[]): unknown;
}

/** Does not wait, since a test may never finish. */
export function startRuns(runs: TestRun[], test: (run: TestRun) => unknown): void {
  for (const run of runs) {
    (async () => test(run))().then(
      () => run.finished(),
      (error) => run.finished(error instanceof Error ? error : new Error(String(error))),
    );
  }
}
