// Runs the official suite on a capstone: its server under the suite's clients, and the reverse.

import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onExit } from "signal-exit";
import { bundleLab } from "../build/bundle.ts";
import type { Lab } from "../course/lab.ts";
import type { Code } from "../pick/code.ts";
import { listScenarios, readRecordings, runSuite, type Scenario, type Side } from "./suite.ts";
import { judge, todoIn, type Verdict } from "./verdict.ts";

const PROGRAMS = { server: "capstone-main.ts", client: "suite-client.ts" };
const START_MS = 30_000;

/** The suite starts all its clients at once, and this scenario times its client to 200 ms. */
const TIMED = "sse-retry";

export interface Run {
  revision: string;
  side: Side;
}

/** Yields the verdicts of each run as it ends. */
export async function* conform(lab: Lab, code: Code, runs: Run[]): AsyncGenerator<Verdict[]> {
  const folder = mkdtempSync(join(tmpdir(), "mcplab-conformance-"));
  const tidy = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  const forget = onExit(tidy);
  try {
    const problem = await writePrograms(lab, code, folder);
    for (const run of runs) {
      const listed = await listScenarios(folder, run.revision);
      const scenarios = listed.filter(({ side }) => side === run.side);
      const out = join(folder, `${run.side}-${run.revision}`);
      mkdirSync(out);
      const test = run.side === "server" ? testServer : testClient;
      const obstacle = problem ?? (await test(folder, run.revision, out, scenarios));
      const recordings = readRecordings(out, run.side);
      yield scenarios.map((scenario) => {
        const verdict = judge(scenario, run.revision, recordings.get(scenario.name));
        return obstacle && verdict.status === "fail" ? { ...verdict, message: obstacle } : verdict;
      });
    }
  } finally {
    forget();
    tidy();
  }
}

/** Returns why the code cannot be built, if it cannot. */
async function writePrograms(lab: Lab, code: Code, folder: string): Promise<string | undefined> {
  const built = await bundleLab({ ...lab, programs: PROGRAMS }, code);
  if ("problem" in built) return [built.location, built.problem].filter(Boolean).join(": ");
  for (const [name, text] of built.files) writeFileSync(join(folder, name), text);
}

/** Returns what kept the server from serving, if anything did. */
async function testServer(cwd: string, revision: string, out: string): Promise<string | undefined> {
  const server = execa(process.execPath, ["server.mjs", "--http", "0"], {
    cwd,
    reject: false,
    stdout: "ignore",
  });
  const url = await Promise.race([announcedUrl(server.stderr), server.then(() => undefined)]);
  if (url) await runSuite(cwd, ["server", "--url", url, "--requirements", revision, "-o", out]);
  server.kill("SIGKILL");
  const { stderr, exitCode } = await server;

  const exception = /^\w*Error\b.*/m.exec(stderr)?.[0] ?? "";
  if (exitCode !== undefined) return todoIn(stderr) ?? `Your server exited. ${exception}`;
  return url ? todoIn(stderr) : "Your server did not start listening.";
}

async function announcedUrl(stderr: NodeJS.ReadableStream): Promise<string | undefined> {
  const signal = AbortSignal.timeout(START_MS);
  for (let text = ""; !signal.aborted; ) {
    text += await once(stderr, "data", { signal }).catch(() => "");
    const url = /Serving (http:\/\/127\.0\.0\.1:\d+\/mcp)/.exec(text)?.[1];
    if (url) return url;
  }
}

async function testClient(cwd: string, revision: string, out: string, scenarios: Scenario[]) {
  // The suite hands this to a shell. With no path in it, there is nothing to quote.
  const common = ["client", "--command", "node client.mjs", "-o", out];
  await runSuite(cwd, [...common, "--requirements", revision]);
  if (scenarios.some(({ name }) => name === TIMED)) {
    // The later recording is the one that counts, whichever way it goes.
    await runSuite(cwd, [...common, "--scenario", TIMED, "--spec-version", revision]);
  }
  return undefined;
}
