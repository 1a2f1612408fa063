// How a lab's program is started from its source, so that no build goes stale.

import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadLab, loadLabs } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import type { Lab } from "../engine/course/lab.ts";
import { LABS, ROOT, SOLUTIONS } from "../engine/course/paths.ts";
import { solutionCode, workspaceCode } from "../engine/pick/sources.ts";
import { type Todo, unfilledTodos } from "../engine/pick/todos.ts";
import type { Launch } from "../engine/run/child/relay.ts";

const TODO_NOTICES = pathToFileURL(join(ROOT, "grader/engine/run/child/todo-notices.ts")).href;

export interface RunOptions {
  solution?: boolean;
  http?: number;
  /** Each TODO that the code meets is named on stderr. */
  namesTodos?: boolean;
}

export const typeScriptLoader = (): string =>
  pathToFileURL(createRequire(ROOT).resolve("tsx")).href;

/** The command that runs a lab's main file, in whatever working folder. */
export function runCommand(lab: Lab, options: RunOptions, file?: string): Launch {
  const { solution, http, namesTodos } = options;
  if (!lab.run)
    throw new UsageError(`${lab.folder} has nothing to run. Try: node mcplab check ${lab.id}`);
  if (http !== undefined && !lab.run.http) throw new UsageError(`${lab.folder} serves no HTTP.`);
  if (solution) solutionCode([lab]);
  const main = join(solution ? SOLUTIONS : LABS, lab.folder, file ?? lab.run.main);
  const port = http === undefined ? [] : ["--http", String(http)];
  const preloads = namesTodos && todosBefore(lab, solution).length > 0 ? [TODO_NOTICES] : [];
  const imports = [typeScriptLoader(), ...preloads].flatMap((url) => ["--import", url]);
  return { command: process.execPath, args: [...imports, main, ...port] };
}

/** What is not filled in yet, in this lab and in those that it needs. */
export function todosBefore(lab: Lab, solution?: boolean): Todo[] {
  const code = solution ? new Map() : workspaceCode();
  return [...lab.earlier, lab].flatMap((each) => unfilledTodos(code, each));
}

export async function labServer(typed: string, options: Omit<RunOptions, "http">) {
  const lab = await loadLab(typed);
  const { server: name, serverMain, serverArgs = [], http } = lab.run ?? {};
  if (name) {
    const { command, args } = runCommand(lab, options, serverMain);
    return { name, target: { command, args: [...args, ...serverArgs] } };
  }
  const servers = (await loadLabs()).filter(({ run }) => run?.server).map(({ id }) => id);
  const advice = http
    ? `Start it with "node mcplab run ${lab.id} --http 3000", and name http://127.0.0.1:3000/mcp instead.`
    : servers.length > 0
      ? `These are: ${servers.join(", ")}.`
      : "No lab that is out is one.";
  throw new UsageError(`${lab.folder} is not a stdio server. ${advice}`);
}
