import type { LabName } from "../course/lab.ts";
import { displayPath } from "../course/paths.ts";
import { compareLabels, TODO_THROW } from "../course/regions.ts";
import { type Code, codeOf } from "./code.ts";

export interface Todo {
  label: string;
  /** "labs/02-server/tools.ts:31" */
  location: string;
  /** The first line of its instruction. */
  task: string;
}

/** The lab's unfilled TODOs, in the order in which to fill them. */
export function unfilledTodos(code: Code, lab: LabName): Todo[] {
  const todos: Todo[] = [];
  for (const { path, text } of codeOf(code, [lab]).values()) {
    const lines = text.split(/\r?\n/);
    lines.forEach((line, index) => {
      // A throw that is commented out does not start its line.
      if (!line.trimStart().startsWith("throw")) return;
      for (const [, label = ""] of line.matchAll(TODO_THROW)) {
        const marker = `// TODO ${label}: `;
        const task = lines.slice(0, index).findLast((above) => above.includes(marker));
        const location = `${displayPath(path)}:${index + 1}`;
        todos.push({ label, location, task: task?.split(marker)[1] ?? "" });
      }
    });
  }
  return todos.sort((a, b) => compareLabels(a.label, b.label));
}
