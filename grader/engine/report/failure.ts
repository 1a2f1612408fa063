import type { Entry } from "../converse/transcript.ts";
import type { CheckResult, LabResult } from "../score/result.ts";
import { clip } from "../wire/json.ts";
import { color, plain, plural, spread, terminalWidth, wrap } from "./text.ts";

const SHOWN_ENTRIES = 6;
const SHOWN_OUTPUT_LINES = 8;

export const MARKS: Record<CheckResult["status"], string> = {
  pass: color.green("✓"),
  fail: color.red("✗"),
  warn: color.yellow("!"),
  skip: color.dim("-"),
};

export function checkLine({ status, title, category, max }: CheckResult): string {
  return spread(`${MARKS[status]} ${title}`, color.dim(`${category} · ${plural(max, "point")}`));
}

/** One check in full: the exchange, what is wrong with it, the rule, and what to do next. */
export function failureLines(lab: LabResult, check: CheckResult): string[] {
  const field = (name: string, value: string) => `  ${color.dim(name.padEnd(6))} ${value}`;
  const lines = [color.bold(checkLine(check))];
  if (!check.todo) lines.push(...exchange(check).map(entryLine));
  lines.push(...wrap(plain(check.message ?? ""), 2));
  if (check.location) lines.push(field("At", plain(check.location)));
  if (!check.todo && check.task) lines.push(field("Task", plain(check.task)));
  if (!check.todo) lines.push(field("Rule", check.rule.url ?? `labs/${lab.folder}/README.md`));
  lines.push(field("Next", `node mcplab hint ${lab.id}`));
  return lines;
}

/** The few entries that lead up to the message at fault, or to the end. */
export function exchange({ transcript = [], culprit }: CheckResult): Entry[] {
  const end = culprit ?? transcript.length - 1;
  return transcript
    .filter((entry, position) => position === end || (position < end && !entry.routine))
    .slice(-SHOWN_ENTRIES);
}

/** → goes to the student's code, and ← comes from it. */
export function entryLine({ from, text, wire }: Omit<Entry, "role">): string {
  const shown = clip(plain(wire ? `[${wire}] ${text}` : text), 3 * terminalWidth());
  if (from === "note") return color.dim(`    · ${shown}`);
  return from === "grader" ? `    ${color.dim("→")} ${shown}` : `    ${color.cyan("←")} ${shown}`;
}

/** What the code printed in the first failing check, or else in the first that printed at all. */
export function outputLines({ checks }: LabResult): string[] {
  const noisy = checks.filter(({ output }) => output?.trim());
  const check = noisy.find(({ status }) => status === "fail") ?? noisy[0];
  if (!check?.output) return [];
  const lines = check.output.trimEnd().split(/\r?\n/);
  const more = lines.length > SHOWN_OUTPUT_LINES ? ["…"] : [];
  return [
    color.dim(`Your code printed this during "${check.title}":`),
    ...[...lines.slice(0, SHOWN_OUTPUT_LINES), ...more].map(
      (line) => `  ${color.dim("│")} ${clip(plain(line), 2 * terminalWidth())}`,
    ),
  ];
}
