import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { loadLab } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import type { Lab } from "../engine/course/lab.ts";
import { LABS, ROOT, SOLUTIONS } from "../engine/course/paths.ts";
import { solutionCode, workspaceCode } from "../engine/pick/sources.ts";
import { unfilledTodos } from "../engine/pick/todos.ts";
import { nextTodoLines } from "../engine/report/terminal.ts";

const TODO_NOTICES = pathToFileURL(join(ROOT, "grader/engine/run/child/todo-notices.ts")).href;

export interface RunOptions {
  solution?: boolean;
  http?: number;
  /** URLs of modules to load first. */
  preloads?: string[];
}

/** The command that runs a lab's main file from its source, in whatever working folder. */
export function runCommand(lab: Lab, options: RunOptions, file?: string) {
  const { solution, http, preloads = [] } = options;
  if (!lab.run)
    throw new UsageError(`${lab.folder} has nothing to run. Try: node mcplab check ${lab.id}`);
  if (http !== undefined && !lab.run.http) throw new UsageError(`${lab.folder} serves no HTTP.`);
  if (solution) solutionCode([lab]);
  const main = join(solution ? SOLUTIONS : LABS, lab.folder, file ?? lab.run.main);
  const port = http === undefined ? [] : ["--http", String(http)];
  const imports = [import.meta.resolve("tsx"), ...preloads].flatMap((url) => ["--import", url]);
  return { command: process.execPath, args: [...imports, main, ...port] };
}

export async function run(name: string, rest: string[], options: RunOptions): Promise<void> {
  const lab = await loadLab(name);
  const code = options.solution ? new Map() : workspaceCode();
  const todos = [...lab.earlier, lab].flatMap((each) => unfilledTodos(code, each));
  const preloads = todos.length > 0 ? [TODO_NOTICES] : [];
  const { command, args } = runCommand(lab, { ...options, preloads });
  const { exitCode } = await execa(command, [...args, ...rest], {
    stdio: "inherit",
    reject: false,
  });
  process.exitCode = exitCode === 0 ? 0 : 1;
  // Without an exit code, it was stopped from outside.
  if (!exitCode || todos.length === 0) return;
  const advice = "This runs your own code, which still has TODOs.";
  console.error(["", advice, ...nextTodoLines({ todos })].join("\n"));
}
