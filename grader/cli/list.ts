import { findLab, labNames } from "../engine/course/catalogue.ts";
import { workspaceCode } from "../engine/pick/sources.ts";
import { unfilledTodos } from "../engine/pick/todos.ts";
import { labLine, nextTodoLines, paragraphs } from "../engine/report/terminal.ts";
import { color, fraction, spread } from "../engine/report/text.ts";
import { isFull, total } from "../engine/score/result.ts";
import { currentLabId, labScores } from "../learn/lab-scores.ts";

/** The course, the scores and the next step, in the named lab or the current one. */
export async function list(name?: string): Promise<void> {
  const code = workspaceCode();
  const all = await labScores(labNames(), code);
  const lab = findLab(name ?? (await currentLabId()));
  const done = `${all.filter(isFull).length} of ${all.length} labs passed`;
  const next = [
    `${color.bold("Read")}  labs/${lab.folder}/README.md`,
    `${color.bold("Then")}  node mcplab check ${lab.id}, or npm start for a verdict on every save`,
  ];
  console.log(
    paragraphs([
      [color.bold("mcplab: learn the Model Context Protocol by building it")],
      all.map(labLine),
      [spread(done, color.bold(fraction(total(all))))],
      all.every(isFull)
        ? ["That is all of them. The final assessment: node mcplab quiz final"]
        : next,
      nextTodoLines({ todos: unfilledTodos(code, lab) }),
    ]),
  );
}
