import { color, wrap } from "./text.ts";

const INDENT = 11;

export function hintLines(
  steps: readonly { name: string; text: string; url?: string }[],
): string[] {
  return steps.flatMap(({ name, text, url }) => {
    const [first = "", ...rest] = wrap(text, INDENT);
    const link = url ? [" ".repeat(INDENT) + color.dim(url)] : [];
    return [color.cyan(`  ${name}`.padEnd(INDENT)) + first.trimStart(), ...rest, ...link];
  });
}
