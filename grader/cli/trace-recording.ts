import { sequenceLines } from "../engine/report/diagram.ts";
import { paragraphs } from "../engine/report/terminal.ts";
import { color, plain, plural } from "../engine/report/text.ts";
import { errorsIn, readRecording, sequenceOfMoments } from "../workbench/tap/recording.ts";

export function traceRecording(path: string): void {
  const runs = readRecording(path);
  const blocks = runs.flatMap((run) => [
    [color.bold(plain(run.command)), color.dim(`started ${plain(run.started)}`)],
    sequenceLines(sequenceOfMoments(run.moments, "the host")).lines,
  ]);
  const errors = runs.reduce((sum, run) => sum + errorsIn(run), 0);
  const total = `${plural(runs.length, "run")}, ${plural(errors, "broken rule")}`;
  console.log(paragraphs([...blocks, [errors > 0 ? color.red(total) : total]]));
  process.exitCode = errors > 0 ? 1 : 0;
}
