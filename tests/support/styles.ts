// Second solutions, kept as what they add to the skeleton. tests/styles/README.md has the form.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { type Code, codeOf } from "../../grader/engine/pick/code.ts";
import { skeletonCode } from "../../grader/engine/pick/sources.ts";
import { applyEdit, groups, type Line, linesOf, malformed, parseEdits } from "./edits.ts";
import { read } from "./files.ts";

/** A TODO's comment and its throw. In a starter, which has no throw: the rest of the block. */
export const TODO =
  /^( *)\/\/ TODO (\w+):.*\n(?: *\/\/.*\n)*(?:\1throw new Error\("TODO \2"\);\n|(?:\n*\1.+\n)*)/gm;

const HEADING = /^@ (\S+) (TODO (\w+)|own|edit|whole)$/;

/** The paths of a lab's second solutions. */
export function stylesOf(folder: string): string[] {
  return readdirSync(join(ROOT, "tests/styles"), { recursive: true })
    .map((name) => `tests/styles/${name.replaceAll("\\", "/")}`)
    .filter((path) => path.startsWith(`tests/styles/${folder}/`))
    .sort();
}

/** The lab's files as that solution has them. Throws if it no longer fits the skeleton. */
export function styleCode(path: string): Code {
  const folder = path.split("/").at(-2);
  const skeleton = codeOf(skeletonCode(), [{ folder }]);
  const files = new Map(
    [...skeleton].map(([key, { text }]) => [key.slice(folder.length + 1), text]),
  );
  const solved = rebuild(files, read(ROOT, path), path);
  return new Map(
    [...solved].map(([file, text]) => [
      `${folder}/${file}`,
      { path: join(ROOT, path, file), text },
    ]),
  );
}

/** Applies a solution to a skeleton. Both maps go from a file's name to its text. */
export function rebuild(skeleton: Map<string, string>, solution: string, path: string) {
  const files = new Map(skeleton);
  const lines = linesOf(solution, path);
  for (const [heading, ...body] of groups(lines, ({ text }) => text.startsWith("@ "))) {
    const [, file, kind, label] =
      HEADING.exec(heading.text) ??
      malformed(heading, 'Expected "@ FILE" and then "TODO LABEL", "own", "edit" or "whole".');
    const text = files.get(file);
    const code = `${body
      .map((line) => line.text)
      .join("\n")
      .trimEnd()}\n`;

    if (kind === "whole") files.set(file, code);
    else if (text === undefined) malformed(heading, `There is no file ${file}.`);
    else if (kind === "own") files.set(file, `${text}\n${code}`);
    else if (kind === "edit") files.set(file, withEdits(text, file, heading, body));
    else {
      // A label may stand in several places, which are filled from the top.
      const todo = [...text.matchAll(TODO)].find((match) => match[2] === label);
      if (!todo) malformed(heading, `${file} has no TODO ${label} left to fill.`);
      files.set(file, text.slice(0, todo.index) + code + text.slice(todo.index + todo[0].length));
    }
  }
  for (const [file, text] of files) {
    const [todo] = text.matchAll(TODO);
    if (todo) malformed({ place: path }, `TODO ${todo[2]} of ${file} is not filled.`);
  }
  return files;
}

function withEdits(text: string, file: string, heading: Line, body: Line[]): string {
  const edits = parseEdits(
    file,
    body.filter((line) => line.text !== ""),
  );
  try {
    return edits.reduce(applyEdit, text);
  } catch (error) {
    malformed(heading, error.message);
  }
}
