import {
  type CheckResult,
  copyNotice,
  firstFailure,
  isFull,
  type LabResult,
  type Points,
  type Result,
} from "../score/result.ts";
import { clip } from "../wire/json.ts";
import { checkLine, coloredMark, failureLines, outputLines, printedLines } from "./failure.ts";
import { groupChecks } from "./groups.ts";
import { bar, color, fraction, plain, plural, spread, wrap } from "./text.ts";

const SHOWN_TYPE_ERRORS = 3;

/** The report of `check`. Of several labs, only the first that fails is shown in detail. */
export function renderResult(result: Result): string {
  const { labs, seed } = result;
  const focus = labInFocus(result);
  const overview = labs.flatMap((lab) => [
    labLine(lab),
    ...(lab === focus || lab.score === 0 ? [] : caveats(lab)),
  ]);
  const score = `${color.bold(`Score ${fraction(result)}`)}  ${color.dim(`seed ${seed}`)}`;
  return paragraphs([
    ...(focus ? labParagraphs(focus) : []),
    labs.length > 1 ? overview : [],
    [score],
  ]);
}

/** The report of `check LAB CHECK`. It has no score, which would be taken for the lab's. */
export function renderChecks({ labs, seed }: Result): string {
  return paragraphs(
    labs.flatMap((lab) => [
      ...lab.checks.flatMap((check) => [
        // A failure's last line names `hint`, which is about the lab's first failure.
        check.status === "fail" ? failureLines(lab, check).slice(0, -1) : remarkLines(check),
        printedLines(check),
      ]),
      caveats(lab),
      [`For the lab's score: node mcplab check ${lab.id}  ${color.dim(`seed ${seed}`)}`],
    ]),
  );
}

function remarkLines(check: CheckResult): string[] {
  return [checkLine(check), ...wrap(plain(check.message ?? ""), 2)];
}

function groupedLines(checks: CheckResult[]): string[] {
  const groups = groupChecks(checks);
  if (groups.length < 2) return checks.map(checkLine);
  return groups.flatMap(({ part, title, checks }) => [
    ...(part ? [color.cyan(part)] : []),
    color.dim(title),
    ...checks.map(checkLine),
  ]);
}

export function labInFocus({ labs }: Result): LabResult | undefined {
  return labs.length === 1 ? labs[0] : labs.find((lab) => !isFull(lab));
}

export function typeErrorLines(errors: string[]): string[] {
  return errors
    .slice(0, SHOWN_TYPE_ERRORS)
    .flatMap((error) => wrap(`Type error at ${clip(plain(error), 300)}`, 0).map(color.yellow));
}

export function renderJson(result: Result): string {
  const labs = result.labs.map(withoutPassingTranscripts);
  return JSON.stringify({ ...result, labs }, null, 2);
}

export function withoutPassingTranscripts(lab: LabResult): LabResult {
  const checks = lab.checks.map((check) =>
    check.status === "pass" ? { ...check, transcript: undefined } : check,
  );
  return { ...lab, checks };
}

export function labLine(lab: Points & Pick<LabResult, "folder" | "title">): string {
  const name = `${color.bold(lab.folder.padEnd(18))} ${lab.title}`;
  return spread(name, `${bar(lab)} ${fraction(lab).padStart(7)}`);
}

function labParagraphs(lab: LabResult): string[][] {
  const first = firstFailure(lab);
  const rest = lab.checks.filter((check) => check.status === "fail" && check !== first);
  const remarks = lab.checks.filter(({ status }) => status === "warn" || status === "skip");
  const passed = lab.checks.filter(({ status }) => status === "pass").length;
  return [
    [labLine(lab), ...caveats(lab)],
    first ? failureLines(lab, first) : [],
    first ? outputLines(lab) : [],
    [
      ...groupedLines(rest),
      ...remarks.flatMap(remarkLines),
      ...(passed > 0 ? [`${coloredMark("pass")} ${plural(passed, "check")} passed`] : []),
    ],
    first ? [] : outputLines(lab),
    Object.entries(lab.categories).map(
      ([name, points]) => `  ${name.padEnd(18)} ${bar(points, 10)} ${fraction(points).padStart(6)}`,
    ),
    nextTodoLines(lab),
  ];
}

export function caveats(lab: LabResult): string[] {
  return caveatNotes(lab).flatMap((note) =>
    wrap(note, 2).map(lab.isCopy ? color.yellow : color.dim),
  );
}

export function caveatNotes({ folder, earlierLabs, blockedBy, isCopy }: LabResult): string[] {
  const notes = [
    isCopy && copyNotice({ folder }),
    earlierLabs === "reference" && "Graded on the reference for the earlier labs.",
    blockedBy && `A lower bound: this lab builds on "${blockedBy}", which does not pass yet.`,
  ];
  return notes.flatMap((note) => note || []);
}

export function nextTodoLines({ todos: [todo] }: Pick<LabResult, "todos">): string[] {
  if (!todo) return [];
  const heading = `${color.bold(`Next: TODO ${todo.label}`)} at ${plain(todo.location)}`;
  return [heading, ...wrap(plain(todo.task), 2)];
}

export function paragraphs(blocks: string[][]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
