// The official suite, as an outside program. It needs a newer Node than the course does, so npx
// fetches both, once, at pinned versions.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { execa } from "execa";
import { UsageError } from "../../engine/course/errors.ts";
import { newerNodeEnv, npxArgs } from "../../engine/run/newer-node.ts";

export const SUITE = "@modelcontextprotocol/conformance@0.2.0-alpha.12";

export const SIDES = ["server", "client"] as const;
export type Side = (typeof SIDES)[number];

export interface Scenario {
  name: string;
  side: Side;
  /** Whether the revision requires it. The suite also runs extensions and drafts. */
  scored: boolean;
}

export interface SuiteCheck {
  id: string;
  status: "SUCCESS" | "FAILURE" | "WARNING" | "SKIPPED" | "INFO";
  description?: string;
  errorMessage?: string;
}

/** What the suite saved of one scenario. */
export interface Recording {
  checks: SuiteCheck[];
  /** What the client under test printed. */
  stderr: string;
}

export async function runSuite(cwd: string, args: string[]) {
  return execa("npx", [...npxArgs(SUITE), "conformance", ...args], {
    cwd,
    env: await newerNodeEnv(),
    reject: false,
    stdin: "ignore",
  });
}

/** Asks the suite what a revision's run consists of. */
export async function listScenarios(cwd: string, revision: string): Promise<Scenario[]> {
  const { stdout, failed, message } = await runSuite(cwd, ["list", "--requirements", revision]);
  const scenarios = parseListing(stdout);
  if (!failed && scenarios.length > 0) return scenarios;
  throw new UsageError(
    `npx could not run ${SUITE}. The first run needs the npm registry.\n${message}`,
  );
}

export function parseListing(listing: string): Scenario[] {
  const scenarios: Scenario[] = [];
  let side: Side = "server";
  for (const line of listing.split(/\r?\n/)) {
    if (line.startsWith("Client scenarios")) side = "client";
    // Only those that are not scored name their side.
    const [, name, ownSide] = /^ +- (\S+)(?: \[(server|client)\])?/.exec(line) ?? [];
    if (name) scenarios.push({ name, side: (ownSide as Side) ?? side, scored: !ownSide });
  }
  return scenarios;
}

/** Reads an output folder, by scenario name. Its subfolders are named `[server-]NAME-TIME`. */
export function readRecordings(folder: string, side: Side): Map<string, Recording> {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  const read = (file: string) =>
    files.includes(file) ? readFileSync(join(folder, file), "utf8") : "";
  const recordings = new Map<string, Recording>();
  for (const file of files.filter((each) => each.endsWith("checks.json"))) {
    const stamped = dirname(file).split(sep).join("/");
    const name = stamped
      .slice(side === "server" ? "server-".length : 0)
      .replace(/-\d{4}-\d\d-\d\dT.*$/, "");
    recordings.set(name, {
      checks: JSON.parse(read(file)),
      stderr: read(join(dirname(file), "stderr.txt")),
    });
  }
  return recordings;
}
