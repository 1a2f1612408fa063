import { labNames } from "../../engine/course/catalogue.ts";
import type { Lab } from "../../engine/course/lab.ts";
import type { LearningPath } from "../../engine/course/syllabus.ts";
import { hasReference } from "../../engine/pick/sources.ts";
import { terminalDiagram } from "../../engine/report/diagram.ts";
import { checkLine, failureLines, outputLines } from "../../engine/report/failure.ts";
import { hintLines } from "../../engine/report/hints.ts";
import {
  caveats,
  labLine,
  nextTodoLines,
  paragraphs,
  typeErrorLines,
} from "../../engine/report/terminal.ts";
import { bar, color, plain, plural, spread, wrap } from "../../engine/report/text.ts";
import {
  type CheckResult,
  firstFailure,
  isFull,
  type LabResult,
} from "../../engine/score/result.ts";
import { hintsFor } from "../hints.ts";
import { laterLabLines } from "../later-labs.ts";
import { lessonsBefore } from "../next-step.ts";
import { progress } from "../progress.ts";
import { unsavedWarning } from "../store.ts";
import { keyLine, type View } from "./screen.ts";

export interface WatchState {
  lab: Lab;
  path?: LearningPath;
  result?: LabResult;
  /** Shown in place of the first failure, until the rest of the lab has been graded. */
  rerun?: CheckResult;
  isGrading: boolean;
  showsTrace: boolean;
  typeErrors: string[];
  trouble?: string;
}

export function labView(state: WatchState): View {
  const { lab, result, showsTrace, isGrading, trouble } = state;
  const failure = result && firstFailure(result);
  const keys = keyLine({
    h: !!failure && "hint",
    t: !!failure && (showsTrace ? "hide trace" : "trace"),
    l: "list",
    n: result && isFull(result) ? "next lab" : "skip to next",
    q: "quit",
  });
  const footer = [spread(keys, color.dim(isGrading ? "grading…" : "watching labs/"))];
  const unsaved = unsavedWarning();
  if (unsaved) footer.unshift(...wrap(plain(unsaved), 0).map(color.red));

  if (failure && showsTrace) {
    const heading = [checkLine(failure), ""];
    const { lines, faultAt = lines.length } = terminalDiagram(failure);
    const focus = heading.length + Math.min(lines.length - 1, faultAt + 2);
    return { body: [...heading, ...lines], footer, focus };
  }
  const heading = [pathLine(state), result ? labLine(result) : color.bold(lab.folder)];
  const verdict = trouble
    ? [wrap(`No verdict: ${plain(trouble)}`, 0).map(color.red)]
    : verdictBlocks(state);
  const isStillFailing = (state.rerun?.status ?? "fail") === "fail";
  const hints =
    result && !trouble && isStillFailing
      ? hintLines(hintsFor(lab, result, false)?.steps ?? [])
      : [];
  // Hints were asked for, so they stay on screen however long the rest is.
  const body = paragraphs([heading, ...verdict]).split("\n");
  return { body, footer: hints.length > 0 ? [...hints, "", ...footer] : footer };
}

function pathLine({ path }: WatchState): string {
  const { labs } = progress.read();
  const ids = path?.steps.filter(({ kind }) => kind === "lab").map(({ id }) => id) ?? [];
  const score = ids.filter((id) => labs[id]?.passed).length;
  const count = `${score}/${ids.length}`.padStart(7);
  return spread(
    color.dim(`${path?.title ?? "mcplab"}: labs passed`),
    `${bar({ score, max: ids.length })} ${count}`,
  );
}

function verdictBlocks(state: WatchState): string[][] {
  const { lab, result, rerun, typeErrors } = state;
  if (rerun) {
    const lines = rerun.status === "fail" ? fullFailure(lab, rerun) : [checkLine(rerun)];
    return [result?.score === 0 ? readingLines(state) : [], lines];
  }
  if (!result) return [];
  const types = typeErrorLines(typeErrors);
  const failure = firstFailure(result);
  if (!failure) {
    const start = hasReference(lab)
      ? `Compare notes with node mcplab solution ${lab.id}, or try`
      : "Try";
    const { labs } = progress.read();
    const later = labNames().every(({ id }) => labs[id]?.passed) ? laterLabLines() : [];
    const next = later.length > 0 ? "That is all for now." : "Press n for the next lab.";
    return [
      [
        color.green(`✓ ${lab.folder} passes. ${next}`),
        ...wrap(`${start} node mcplab quiz ${lab.id}`, 2),
      ],
      later,
      types,
      outputLines(result),
    ];
  }
  const others = result.checks.filter(({ status }) => status === "fail").length - 1;
  return [
    result.score === 0 ? readingLines(state) : [],
    fullFailure(lab, failure),
    types,
    outputLines(result),
    failure.todo ? nextTodoLines(result) : [],
    [
      ...(others > 0 ? [color.dim(`${plural(others, "more check")} to go.`)] : []),
      ...caveats(result),
    ],
  ];
}

/** Without its last line, which names the hint command. That is a key here. */
function fullFailure(lab: Lab, check: CheckResult): string[] {
  return failureLines(lab, check).slice(0, -1);
}

/** The lessons that the path puts before this lab, and its brief. */
function readingLines({ lab, path }: WatchState): string[] {
  const lessons = lessonsBefore(path?.steps ?? [], lab.id);
  const files = [...lessons.map(({ file }) => file), `labs/${lab.folder}/README.md`];
  return files.map((file, index) => `${color.bold(index === 0 ? "Read" : "    ")}  ${file}`);
}
