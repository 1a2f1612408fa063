// The reverse of `rebuild` in styles.ts: finds what a solved file adds to its skeleton.

import { diffArrays } from "diff";
import { transformSync } from "esbuild";
import { groups } from "./edits.ts";
import { rebuild, TODO } from "./styles.ts";

const IMPORT = /^import (type )?([^;]+?) from "(.+)";\n/gm;
const isCode = (line: string) => !/^\s*(\/\/|\/?\*|$)/.test(line);

/** The sections for one file. It is kept whole if they would not give the same program. */
export function extractStyle(file: string, skeleton: string | undefined, solved: string): string {
  const comments = skeleton?.match(TODO)?.flatMap((todo) => todo.match(/\/\/.*/g)) ?? [];
  const lines = solved.split(/\r?\n/).filter((line) => !comments.includes(line.trim()));
  const text = `${lines.join("\n").trim()}\n`;
  const whole = `@ ${file} whole\n${text}`;
  if (comments.length === 0) return text === skeleton ? "" : whole;
  try {
    const sections = sectionsOf(file, skeleton, text).join("\n");
    const rebuilt = rebuild(new Map([[file, skeleton]]), sections, file).get(file);
    return programOf(rebuilt) === programOf(text) ? sections : whole;
  } catch {
    return whole;
  }
}

/** A file's statements in a fixed order, without types, comments, layout and unused imports. */
export function programOf(text: string): string {
  const { code } = transformSync(text, { loader: "ts", minifyWhitespace: true });
  const printed = transformSync(code).code;
  const lines = printed.replace(IMPORT, "").trimEnd().split("\n");
  const statements = groups(lines, (line) => /^\w/.test(line)).map((group) => group.join("\n"));
  return [...importsOf(printed), ...statements].sort().join("\n");
}

/** One import statement for each imported name. */
function importsOf(text: string): string[] {
  return [...text.matchAll(IMPORT)].flatMap(([, type = "", names, source]) => {
    const [, plain, braced = ""] = /^([^{]*)(?:\{([^}]*)\})?$/.exec(names);
    const split = (list: string) => list.split(",").flatMap((name) => name.trim() || []);
    const each = [...split(plain), ...split(braced).map((name) => `{ ${type}${name} }`)];
    return each.map((name) => `import ${name} from "${source}";`);
  });
}

function sectionsOf(file: string, skeleton: string, solved: string): string[] {
  const withoutType = (statement: string) => statement.replace("{ type ", "{ ");
  const givenImports = importsOf(skeleton).map(withoutType);
  const own = importsOf(solved).filter((each) => !givenImports.includes(withoutType(each)));
  const [todos, edits] = [[], []];

  const given = skeleton.replace(IMPORT, "").replace(TODO, "TODO $2\n").split("\n").filter(isCode);
  const changes = diffArrays(given, solved.replace(IMPORT, "").split("\n"));
  const isKept = ({ added, removed }) => !added && !removed;
  let above = "";
  for (const hunk of groups(changes, (change, before) => isKept(change) || isKept(before))) {
    const [removed, added] = ["removed", "added"].map((side) =>
      hunk.filter((change) => change[side]).flatMap(({ value }) => value),
    );
    const code = added.filter(isCode);
    if (isKept(hunk[0])) above = hunk[0].value.at(-1);
    else if (/^TODO \w+$/.test(removed.join("\n"))) todos.push([removed[0], added]);
    else if (removed.length > 0) edits.push(...signed("-", removed), ...signed("+", code));
    else if (/^\w/.test(code[0] ?? "")) own.push(...code);
    else if (code.length > 0) edits.push(`- ${above}`, ...signed("+", [above, ...code]));
  }
  return [...todos, ["own", own], ["edit", edits]]
    .filter(([kind, lines]) => kind.startsWith("TODO") || lines.length > 0)
    .map(([kind, lines]) => `@ ${file} ${kind}\n${lines.join("\n").trimEnd()}\n`);
}

function signed(sign: string, lines: string[]): string[] {
  return lines.length > 0 ? lines.map((line) => `${sign} ${line}`) : [sign];
}
