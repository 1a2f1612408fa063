import { join } from "node:path";
import { execa } from "execa";
import { loadLab } from "../course/catalogue.ts";
import { UsageError } from "../course/errors.ts";
import type { Lab } from "../course/lab.ts";
import { LABS, SOLUTIONS } from "../course/paths.ts";
import { solutionCode } from "../pick/sources.ts";

export interface RunOptions {
  solution?: boolean;
  http?: number;
}

/** The command that runs a lab's main file from its source, in whatever working folder. */
export function runCommand(lab: Lab, { solution, http }: RunOptions, file?: string) {
  if (!lab.run)
    throw new UsageError(`${lab.folder} has nothing to run. Try: npx mcplab check ${lab.id}`);
  if (http !== undefined && !lab.run.http) throw new UsageError(`${lab.folder} serves no HTTP.`);
  if (solution) solutionCode([lab]);
  const main = join(solution ? SOLUTIONS : LABS, lab.folder, file ?? lab.run.main);
  const port = http === undefined ? [] : ["--http", String(http)];
  return {
    command: process.execPath,
    args: ["--import", import.meta.resolve("tsx"), main, ...port],
  };
}

export async function run(name: string, rest: string[], options: RunOptions): Promise<void> {
  const { command, args } = runCommand(await loadLab(name), options);
  const { exitCode } = await execa(command, [...args, ...rest], {
    stdio: "inherit",
    reject: false,
  });
  process.exitCode = exitCode === 0 ? 0 : 1;
}
