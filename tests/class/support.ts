import { join } from "node:path";
import { chooseJail } from "../../grader/engine/run/confine/choose.ts";
import { solved } from "../support/code.ts";
import { read, readJson } from "../support/files.ts";
import { mcplab, scratch } from "../support/mcplab.ts";

/** Lab 01's reference, with this code at the start of `notification`. */
export function inNotification(code: string): string {
  const line = 'return { jsonrpc: "2.0", method,';
  return solved().replace(line, () => `${code}; ${line}`);
}

/** Runs `grade`, and reads what it wrote. */
export async function graded(source: string, args: string[], out = join(scratch(), "out")) {
  const run = await mcplab(["grade", source, "--out", out, ...args]);
  if (run.exitCode !== 0) throw new Error(run.stderr + run.stdout);
  const results = readJson(out, "results.json");
  return { out, results, stdout: run.stdout, read: (name: string) => read(out, name) };
}

export function scores({ students }) {
  return Object.fromEntries(students.map(({ name, score }) => [name, score]));
}

/** The way to confine code with this tool, or false where it does not work. */
export const canUse = (confinement: string) =>
  chooseJail({ confinement, disposable: true }, []).catch(() => false);
