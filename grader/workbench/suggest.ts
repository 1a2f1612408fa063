import { diffChars } from "diff";

const MIN_LIKENESS = 0.7;

/** "Did you mean echo?", or nothing if no name is much like the one that was typed. */
export function suggestion(typed: string, names: string[]): string {
  const [best] = names
    .map((name) => ({ name, score: likeness(typed, name) }))
    .filter(({ score }) => score >= MIN_LIKENESS)
    .sort((a, b) => b.score - a.score);
  return best ? `Did you mean ${best.name}?` : "";
}

/** The share of their letters that two names have in common, in order. */
function likeness(typed: string, name: string): number {
  const letters = (text: string) => text.slice(0, 200).toLowerCase().replaceAll(/[-_.]/g, "");
  const [a, b] = [letters(typed), letters(name)];
  const common = diffChars(a, b).filter(({ added, removed }) => !added && !removed);
  return (2 * common.reduce((sum, { count }) => sum + count, 0)) / (a.length + b.length);
}
