import { findLab, labNames, loadLab, missingLabs } from "../engine/course/catalogue.ts";
import { hasFinal } from "../engine/course/handout.ts";
import { workspaceCode } from "../engine/pick/sources.ts";
import { unfilledTodos } from "../engine/pick/todos.ts";
import { labLine, nextTodoLines, paragraphs } from "../engine/report/terminal.ts";
import { color, fraction, spread, wrap } from "../engine/report/text.ts";
import { isFull, total } from "../engine/score/result.ts";
import { labScores } from "../learn/lab-scores.ts";
import { laterLabLines } from "../learn/later-labs.ts";
import { currentLabId, isPathFinished } from "../learn/next-step.ts";
import { progress } from "../learn/progress.ts";
import { byTrack, readTracks } from "../learn/tracks.ts";

/** The course, the scores and the next step, in the named lab or the current one. */
export async function list(name?: string): Promise<void> {
  const code = workspaceCode();
  const names = labNames();
  const all = await labScores(names, code);
  const lab = findLab(name ?? (await currentLabId()));
  const unlisted = [...missingLabs(), ...names].filter(({ id }) => !all.some((it) => it.id === id));
  const reasons = await Promise.all(unlisted.map(({ id }) => whyNotLoaded(id)));
  const tracks = byTrack(all, await readTracks());
  const done = `${all.filter(isFull).length} of ${all.length + unlisted.length} labs passed`;
  const isBeyondPath = !name && lab.id !== progress.read().current && (await isPathFinished());
  const next = [
    ...(isBeyondPath
      ? ["You have finished all the labs of your path. This one is beyond it:"]
      : []),
    `${color.bold("Read")}  labs/${lab.folder}/README.md`,
    `${color.bold("Then")}  node mcplab check ${lab.id}, or node mcplab watch for a verdict on every save`,
  ];
  const later = laterLabLines();
  const final = hasFinal() ? " The final assessment: node mcplab quiz final" : "";
  const end = `That is all ${later.length > 0 ? "for now" : "of them"}.${final}`;
  const nextSteps = [
    all.every(isFull) && unlisted.length === 0 ? [end] : next,
    nextTodoLines({ todos: unfilledTodos(code, lab) }),
  ];
  console.log(
    paragraphs([
      [color.bold("mcplab: learn the Model Context Protocol by building it")],
      ...tracks.map(([title, labs]) => [color.cyan(title), ...labs.map(labLine)]),
      [spread(done, color.bold(fraction(total(all))))],
      later,
      [...new Set(reasons.flat())].flatMap((reason) => wrap(reason, 0).map(color.yellow)),
      ...(unlisted.some(({ id }) => id === lab.id) ? [] : nextSteps),
    ]),
  );
}

function whyNotLoaded(id: string): Promise<string[]> {
  return loadLab(id).then(
    () => [],
    ({ message }: Error) => [message],
  );
}
