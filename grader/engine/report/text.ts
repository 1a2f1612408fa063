import { stripVTControlCharacters } from "node:util";
import colors from "picocolors";
import { isFull, type Points } from "../score/result.ts";

export { plain } from "../course/plain.ts";

// picocolors would also colour a pipe whenever CI is set.
export const color = colors.createColors(
  colors.isColorSupported && (Boolean(process.stdout.isTTY) || "FORCE_COLOR" in process.env),
);

export function terminalWidth(): number {
  return Math.min(process.stdout.columns || 100, 110);
}

/** Breaks a paragraph into indented lines. */
export function wrap(text: string, indent: number): string[] {
  const room = Math.max(20, terminalWidth() - indent);
  const lines = text.match(new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S+`, "g")) ?? [];
  return lines.map((line) => " ".repeat(indent) + line);
}

/** Puts two texts at the two ends of a line. */
export function spread(left: string, right: string): string {
  const used = stripVTControlCharacters(left + right).length;
  return left + " ".repeat(Math.max(2, terminalWidth() - used)) + right;
}

export function bar(points: Points, width = 20): string {
  const exact = points.max === 0 ? 0 : (points.score / points.max) * width;
  // Only nothing looks empty, and only everything looks full.
  const filled = exact === 0 ? 0 : Math.max(1, Math.floor(exact));
  const paint = isFull(points) ? color.green : color.yellow;
  return paint("█".repeat(filled)) + color.dim("░".repeat(width - filled));
}

export function fraction({ score, max }: Points): string {
  return `${score}/${max}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
