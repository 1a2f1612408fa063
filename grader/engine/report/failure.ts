import type { Entry } from "../converse/transcript.ts";
import type { LabName } from "../course/lab.ts";
import { type CheckResult, firstFailure, type LabResult } from "../score/result.ts";
import { clip } from "../wire/json.ts";
import { color, plain, spread, terminalWidth, wrap } from "./text.ts";
import { isToDo, MARKS, type Room, TO_DO_MARK, viewOf } from "./view.ts";

/** The few messages that lead up to the one at fault, or to the end. */
const SHORT_EXCHANGE: Room = { steps: 6, afterFault: 0, skipsRoutine: true };
const SHOWN_OUTPUT_LINES = 8;
const FIELD_INDENT = 9;
const COLORS = { pass: color.green, fail: color.red, warn: color.yellow, skip: color.dim };

export function coloredMark(status: CheckResult["status"]): string {
  return COLORS[status](MARKS[status]);
}

export function checkLine(check: CheckResult): string {
  const { title, worth } = viewOf({ ...check, transcript: undefined });
  const mark = isToDo(check) ? color.dim(TO_DO_MARK) : coloredMark(check.status);
  return spread(`${mark} ${title}`, color.dim(worth));
}

/** One check in full: the exchange, what is wrong with it, the rule, and what to do next. */
export function failureLines(lab: LabName, check: CheckResult): string[] {
  const { sequence, message, place, task, rule } = viewOf(check, SHORT_EXCHANGE);
  const field = (name: string, value: string) => `  ${color.dim(name.padEnd(6))} ${value}`;
  const [says = "", ...more] = wrap(rule?.says ?? "", FIELD_INDENT);
  const source = " ".repeat(FIELD_INDENT) + (rule?.url ?? `labs/${lab.folder}/README.md`);
  const hasArrows = sequence?.steps.some(({ from }) => from !== "note");
  return [
    color.bold(checkLine(check)),
    ...(sequence && hasArrows
      ? [color.dim(`    (→ is from ${sequence.grader}, ← from ${sequence.student})`)]
      : []),
    ...(sequence?.steps ?? []).map(entryLine),
    ...wrap(message, 2),
    ...(place ? [field("Look", place)] : []),
    ...(task ? [field("Task", task)] : []),
    ...(rule ? [field("Rule", says.trimStart()), ...more, source] : []),
    field("Next", `node mcplab hint ${lab.id}`),
  ];
}

/** → goes to the student's code, and ← comes from it. */
export function entryLine({ from, text, wire }: Omit<Entry, "role">): string {
  const shown = clip(plain(wire ? `[${wire}] ${text}` : text), 3 * terminalWidth());
  if (from === "note") return color.dim(`    · ${shown}`);
  return from === "grader" ? `    ${color.dim("→")} ${shown}` : `    ${color.cyan("←")} ${shown}`;
}

/** What the code printed in the first failure. Under a failure, other checks' output would mislead. */
export function outputLines(lab: LabResult): string[] {
  const failure = firstFailure(lab);
  const noisy = lab.checks.find(({ output }) => output?.trim());
  if (!noisy || !failure || failure.output?.trim()) return printedLines(failure ?? noisy);
  const advice = `Your code printed during another check. To see it: node mcplab check ${lab.id} ${noisy.id}`;
  return wrap(advice, 0).map(color.dim);
}

export function printedLines(check?: CheckResult): string[] {
  if (!check?.output?.trim()) return [];
  const lines = check.output.trimEnd().split(/\r?\n/);
  const more = lines.length > SHOWN_OUTPUT_LINES ? ["…"] : [];
  return [
    color.dim(`Your code printed this during "${check.title}":`),
    ...[...lines.slice(0, SHOWN_OUTPUT_LINES), ...more].map(
      (line) => `  ${color.dim("│")} ${clip(plain(line), 2 * terminalWidth())}`,
    ),
  ];
}
