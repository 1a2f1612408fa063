import { execa } from "execa";
import { loadLab } from "../engine/course/catalogue.ts";
import { nextTodoLines } from "../engine/report/terminal.ts";
import { type RunOptions, runCommand, todosBefore } from "../workbench/lab-command.ts";

export async function run(name: string, rest: string[], options: RunOptions): Promise<void> {
  const lab = await loadLab(name);
  const todos = todosBefore(lab, options.solution);
  const { command, args } = runCommand(lab, { ...options, namesTodos: true });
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
