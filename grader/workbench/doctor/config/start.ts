// With --start, examines the servers of a config file under the conditions that their host gives.

import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { parseEnv } from "node:util";
import type { Target } from "../../connect/connector.ts";
import { type ExamineOptions, examine } from "../examine.ts";
import { type DoctorResult, errorsFirst } from "../result.ts";
import type { CheckedConfig } from "./check.ts";
import type { ServerEntry } from "./entry.ts";
import { projectOf } from "./host.ts";

export async function startServers(
  file: string,
  { result, host, startable }: CheckedConfig,
  options: ExamineOptions,
): Promise<DoctorResult> {
  const { surfaces, findings, notes } = result;
  const folder = projectOf(file) ?? dirname(resolve(file));
  const elsewhere = mkdtempSync(join(tmpdir(), "mcplab-doctor-"));
  try {
    for (const [server, { project = folder, ...written }] of startable) {
      const { entry, unknown } =
        host === "claude-desktop" ? { entry: written, unknown: [] } : expand(written, project);
      if (host === "claude-code") entry.envFile = undefined;
      const obstacle =
        unknown.length > 0 ? `only the host knows ${unknown.join(", ")}` : whyNot(entry);
      if (obstacle) {
        notes.push(`${server} was not started: ${obstacle}.`);
        continue;
      }
      const target =
        host === "claude-desktop" ? await onDesktop(entry, elsewhere) : inProject(entry, project);
      const own = await examine(target, options);
      surfaces.push(...own.surfaces.map((surface) => ({ ...surface, server })));
      for (const kind of ["findings", "advice", "sdkDefaults"] as const)
        result[kind].push(...own[kind].map((finding) => ({ ...finding, server })));
      notes.push(...own.notes.map((note) => `${server}: ${note}`));
    }
  } finally {
    rmSync(elsewhere, { recursive: true, force: true });
  }
  return { ...result, findings: errorsFirst(findings) };
}

function whyNot({ command, url = "", type, disabled }: ServerEntry): string | undefined {
  if (disabled) return "it is disabled";
  const isStreamable = type !== "sse" && /^https?:/.test(url) && URL.canParse(url);
  return command || isStreamable ? undefined : "doctor speaks only stdio and Streamable HTTP";
}

/** A desktop app passes on few variables, and its working folder is not yours. */
async function onDesktop(
  { command = "", args = [], env }: ServerEntry,
  cwd: string,
): Promise<Target> {
  const { getDefaultEnvironment } = await import("@modelcontextprotocol/client/stdio");
  return { command, args, cwd, env: { ...getDefaultEnvironment(), ...env }, bareEnv: true };
}

function inProject(
  { command, args = [], env, envFile, cwd = ".", url = "", headers = {} }: ServerEntry,
  project: string,
): Target {
  if (!command) return { url, headers };
  const file = envFile && resolve(project, envFile);
  const loaded = file && existsSync(file) ? parseEnv(readFileSync(file, "utf8")) : {};
  const fromFile = Object.fromEntries(
    Object.entries(loaded).map(([name, value = ""]) => [name, value]),
  );
  return { command, args, env: { ...fromFile, ...env }, cwd: resolve(project, cwd) };
}

/** Fills in `${NAME}`, `${NAME:-default}`, `${env:NAME}` and the editors' folders. */
function expand(written: ServerEntry, project: string): { entry: ServerEntry; unknown: string[] } {
  const values: Record<string, string | undefined> = {
    ...process.env,
    workspaceFolder: project,
    workspaceFolderBasename: basename(project),
    pathSeparator: sep,
    "/": sep,
    userHome: homedir(),
  };
  const unknown: string[] = [];
  const fill = (text: string) =>
    text.replace(/\$\{(?:env:)?(.+?)(?::-(.*?))?\}/g, (whole, name, fallback) => {
      const value = values[name] ?? fallback;
      if (value === undefined) unknown.push(whole);
      return value ?? whole;
    });
  const entry = JSON.parse(JSON.stringify(written), (_key, it) =>
    typeof it === "string" ? fill(it) : it,
  );
  return { entry, unknown };
}
