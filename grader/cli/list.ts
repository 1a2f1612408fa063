import type { Stage } from "../converse/stage.ts";
import { loadLabs } from "../course/catalogue.ts";
import { workspaceCode } from "../pick/sources.ts";
import { labLine, nextTodoLines, paragraphs } from "../report/terminal.ts";
import { freshSeed, grade } from "../score/grade.ts";
import { isFull } from "../score/result.ts";

export async function list(): Promise<void> {
  const { labs } = await grade(await loadLabs<Stage>(), workspaceCode(), { seed: freshSeed() });
  const current = labs.find((lab) => !isFull(lab));
  console.log(paragraphs([labs.map(labLine), current ? nextTodoLines(current) : []]));
}
