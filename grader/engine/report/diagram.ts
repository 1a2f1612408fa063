import type { CheckResult } from "../score/result.ts";
import { clip } from "../wire/json.ts";
import { color, plain, terminalWidth, wrap } from "./text.ts";
import { MARKS, type Sequence, type Step, sequenceOf } from "./view.ts";

const MAX_BODY_LINES = 8;

/** The conversation as a sequence diagram. The message at fault is marked, and shown whole. */
export function terminalDiagram(check: CheckResult): { lines: string[]; faultAt?: number } {
  const sequence = sequenceOf(check);
  if (sequence.steps.length > 0) return sequenceLines(sequence);
  return { lines: [color.dim("  Nothing crossed the wire in this check.")] };
}

export function sequenceLines({ grader, student, steps }: Sequence): {
  lines: string[];
  faultAt?: number;
} {
  const width = Math.max(30, terminalWidth() - 8);
  const lifeline = color.dim("│");
  const row = (inside: string, mark = " ") => `${mark} ${lifeline}${inside}${lifeline}`;
  const text = (line: string) => `   ${line}`.padEnd(width);

  function draw({ from, label, text: body, isCulprit, routine }: Step): string[] {
    const caption = clip(plain(label), width - 8);
    if (from === "note") return [row(color.dim(text(`· ${caption}`)))];
    const shaft = `── ${caption} `.padEnd(width - 1, "─");
    const arrow = from === "grader" ? `${shaft}▶` : `◀${shaft}`;
    if (isCulprit) {
      const lines = plain(body).match(new RegExp(`.{1,${width - 4}}`, "gu")) ?? [];
      const whole = lines.slice(0, MAX_BODY_LINES).map((line) => row(color.red(text(line))));
      return [row(color.red(arrow), color.red(MARKS.fail)), ...whole];
    }
    if (routine) return [row(color.dim(arrow))];
    const detail = label === body ? [] : [row(color.dim(text(clip(plain(body), width - 4))))];
    return [row(from === "student" ? color.cyan(arrow) : arrow), ...detail];
  }

  // A link is not broken, so that it can be opened.
  const explain = ({ breaches = [] }: Step) =>
    breaches.flatMap(({ text, url }) => [
      ...wrap(plain(text), 6).map(color.bold),
      color.dim(`      ${url}`),
    ]);

  const heading = `  ${grader}`.padEnd(width + 4 - student.length) + student;
  const drawn = steps.map((step) => [...draw(step), ...explain(step)]);
  const fault = steps.findIndex(({ isCulprit }) => isCulprit);
  const faultAt = fault < 0 ? undefined : 1 + drawn.slice(0, fault).flat().length;
  return { lines: [color.bold(heading), ...drawn.flat()], faultAt };
}
