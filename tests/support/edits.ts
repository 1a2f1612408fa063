// The `-` and `+` lines in which mistakes and second solutions are written:
//
//   - text that stands exactly once        Several `-` lines, or `+` lines, are one text with line
//   + what takes its place                 breaks. No `+` line, or a bare one, deletes the text.
//
// Editors drop spaces at the end of a line, so they do not count, unless a `$` follows them.

export interface Edit {
  /** Relative to the lab's folder. */
  file: string;
  /** Text that stands in the file exactly once. If empty, `to` starts the file, which may be new. */
  from: string;
  to: string;
}

export interface Line {
  text: string;
  /** "solutions/04-stdio/checks/mistakes.txt:12" */
  place: string;
}

export function linesOf(text: string, path: string): Line[] {
  return text
    .replace(/^\uFEFF/, "")
    .split("\n")
    .map((line, index) => ({ text: line.trimEnd(), place: `${path}:${index + 1}` }));
}

export function malformed({ place }: { place: string }, problem: string): never {
  throw new Error(`${place}: ${problem}`);
}

/** Splits a list before each item that starts a group. */
export function groups<T>(items: T[], starts: (item: T, before: T) => boolean): T[][] {
  const found: T[][] = [];
  for (const [index, item] of items.entries()) {
    if (index === 0 || starts(item, items[index - 1])) found.push([item]);
    else found.at(-1).push(item);
  }
  return found;
}

/** Reads lines that start with `-` or `+`. A `-` after a `+` begins the next edit. */
export function parseEdits(file: string, lines: Line[]): Edit[] {
  const stray = lines.find(({ text }) => !/^[-+]( |$)/.test(text));
  if (stray) malformed(stray, 'Expected "- old text" or "+ new text".');

  return groups(lines, (line, before) => before.text[0] + line.text[0] === "+-").map((edit) => {
    const [from, to] = ["-", "+"].map((sign) =>
      edit
        .filter(({ text }) => text[0] === sign)
        .map(({ text }) => text.slice(2).replace(/\$$/, ""))
        .join("\n"),
    );
    if (from === to) malformed(edit[0], "This edit changes nothing.");
    return { file, from, to };
  });
}

/** The text after an edit. `text` is undefined for a file that does not exist. */
export function applyEdit(text: string | undefined, { file, from, to }: Edit): string {
  if (text === undefined) {
    if (from) throw new Error(`There is no file ${file}.`);
    return to;
  }
  if (!from) return to + text;
  const found = text.split(from).length - 1;
  if (found !== 1) throw new Error(`${file} has ${found} of: ${from}`);
  return text.replace(from, () => to);
}
