// Wrong solutions are small edits of a reference, kept in solutions/NN-id/checks/mistakes.txt:
//
//   # A comment.
//   @ framing.ts                    The file that the mistakes below edit.
//
//   pretty-printed-json fails frame, serves with /exactly one newline/
//   - JSON.stringify(message)
//   + JSON.stringify(message, null, 2)
//   @ streams.ts                    Inside a mistake, it holds for that mistake only.
//   - output.cork();
//
//   no-newline fails frame with /newline/
//   - \n
//   +
//   crlf fails frame with /newline/    With no blank line above, it replaces the same text.
//   + \r\n
//
// A blank line ends a mistake. edits.ts describes the `-` and `+` lines.

import { ROOT } from "../../grader/engine/course/paths.ts";
import { type Edit, groups, type Line, linesOf, malformed, parseEdits } from "./edits.ts";
import { read } from "./files.ts";

export interface Mistake {
  /** The slug of a mistake from public bug reports, or a name in the same style. */
  slug: string;
  /** Ids of checks that must fail. */
  fails: string[];
  /** What the first of them must say. */
  says: RegExp;
  edits: Edit[];
  /** The file and line of its heading. */
  place: string;
}

const HEADING = /^([\w-]+) fails ([\w-]+(?:, [\w-]+)*) with \/(.+)\/([imsu]*)$/;
const fileOf = (line: Line) => /^@ (.+)$/.exec(line.text)?.[1];

export function mistakesOf(folder: string): Mistake[] {
  const path = `solutions/${folder}/checks/mistakes.txt`;
  return parseMistakes(read(ROOT, path), path);
}

export function parseMistakes(text: string, path: string): Mistake[] {
  const lines = linesOf(text, path).filter((line) => !line.text.startsWith("#"));
  const mistakes: Mistake[] = [];
  let file: string | undefined;
  for (const paragraph of groups(lines, (_line, before) => before.text === "")) {
    const rest = paragraph.filter((line) => line.text !== "");
    while (rest[0] && fileOf(rest[0])) file = fileOf(rest.shift());
    const [first, ...others] = groups(rest, (line) => HEADING.test(line.text));
    if (!first) continue;
    mistakes.push(parseMistake(first, file));
    for (const other of others) mistakes.push(parseMistake(withTextOf(first, other), file));
  }
  return mistakes;
}

/** Gives a mistake that has only `+` lines the `-` lines of the first one in its paragraph. */
function withTextOf([, ...edit]: Line[], [heading, ...added]: Line[]): Line[] {
  const signs = (lines: Line[]) => lines.map(({ text }) => text[0]).join("");
  if (!/^-+\+*$/.test(signs(edit)) || !/^\++$/.test(signs(added))) {
    malformed(heading, 'Expected a blank line above, or only "+" lines for one "-" text.');
  }
  return [heading, ...edit.filter(({ text }) => text[0] === "-"), ...added];
}

function parseMistake([heading, ...body]: Line[], usualFile?: string): Mistake {
  const [, slug, fails, source, flags] =
    HEADING.exec(heading.text) ??
    malformed(heading, 'Expected "SLUG fails CHECK, CHECK with /MESSAGE/", or "@ FILE".');
  let says: RegExp;
  try {
    says = new RegExp(source, flags);
  } catch (error) {
    malformed(heading, error.message);
  }
  if (body.length === 0) malformed(heading, `${slug} has no "-" or "+" line.`);

  const edits = groups(body, (line) => fileOf(line) !== undefined).flatMap((lines) => {
    const [first, ...rest] = lines;
    const file = fileOf(first);
    if (!file) return parseEdits(usualFile ?? malformed(first, 'No "@ FILE" is above.'), lines);
    if (rest.length === 0) malformed(first, "No edit follows. Is a blank line missing above?");
    return parseEdits(file, rest);
  });
  return { slug, fails: fails.split(", "), says, edits, place: heading.place };
}
