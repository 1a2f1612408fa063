// Runs the official suite on a capstone: its server under the suite's clients, and the reverse.

import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onExit } from "signal-exit";
import { type BuildProblem, type Bundle, bundleLab } from "../../engine/build/bundle.ts";
import { linkPackages } from "../../engine/build/packages.ts";
import type { Locate } from "../../engine/build/positions.ts";
import type { Lab } from "../../engine/course/lab.ts";
import type { Code } from "../../engine/pick/code.ts";
import { judge, type ScenarioResult, todoIn } from "./judge.ts";
import { listScenarios, readRecordings, runSuite, type Scenario, type Side } from "./suite.ts";

const PROGRAMS = { server: "capstone-main.ts", client: "suite-client.ts" };
const START_MS = 30_000;

/** The suite starts all its clients at once, and this scenario times its client to 200 ms. */
const TIMED = "sse-retry";

export interface Run {
  revision: string;
  side: Side;
}

/** Yields the results of each run as it ends. */
export async function* conform(
  lab: Lab,
  code: Code,
  runs: Run[],
): AsyncGenerator<ScenarioResult[]> {
  const folder = mkdtempSync(join(tmpdir(), "mcplab-conformance-"));
  const tidy = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  const forget = onExit(tidy);
  try {
    const built = await bundleLab({ ...lab, programs: PROGRAMS }, code);
    if ("files" in built) {
      for (const [name, text] of built.files) writeFileSync(join(folder, name), text);
      linkPackages(folder, built.packages);
    }
    for (const run of runs) yield await perform(run, built, folder);
  } finally {
    forget();
    tidy();
  }
}

async function perform(
  { side, revision }: Run,
  built: Bundle | BuildProblem,
  cwd: string,
): Promise<ScenarioResult[]> {
  const scenarios = (await listScenarios(cwd, revision)).filter((each) => each.side === side);
  if ("problem" in built) {
    const message = [built.location, built.problem].filter(Boolean).join(": ");
    return scenarios.map((scenario) => ({ ...judge(scenario, revision), message }));
  }
  const out = join(cwd, `${side}-${revision}`);
  mkdirSync(out);
  let obstacle: string | undefined;
  if (side === "server") obstacle = await testServer(cwd, revision, out, built.locate);
  else await testClient(cwd, revision, out, scenarios);

  const recordings = readRecordings(out, side);
  return scenarios.map((scenario) => {
    const result = judge(scenario, revision, recordings.get(scenario.name), built.locate);
    return obstacle && result.status === "fail" ? { ...result, message: obstacle } : result;
  });
}

/** Returns what kept the server from serving, if anything did. */
async function testServer(cwd: string, revision: string, out: string, locate: Locate) {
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
  if (exitCode !== undefined) return todoIn(stderr, locate) ?? `Your server exited. ${exception}`;
  return url ? todoIn(stderr, locate) : "Your server did not start listening.";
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
}
