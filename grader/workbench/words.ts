import { UsageError } from "../engine/course/errors.ts";

/** A backslash escapes only a space, so that a Windows path can be typed as it is. */
const PIECE = /"([^"]*)"|'([^']*)'|\\( )|(\s+)|(["'])|(.)/gsu;

/** Splits a line at spaces that are not in quotes. Nothing is expanded. */
export function splitWords(line: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  for (const [, double, single, space, gap, open, other] of line.matchAll(PIECE)) {
    if (open) throw new UsageError(`A ${open} is not closed. To use it as text, put it in quotes.`);
    if (gap === undefined) {
      word = (word ?? "") + (double ?? single ?? space ?? other);
    } else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}
