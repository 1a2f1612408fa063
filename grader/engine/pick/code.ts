import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isLabFolder } from "../course/catalogue.ts";
import { UsageError } from "../course/errors.ts";
import type { LabName } from "../course/lab.ts";
import { FINAL_ANSWERS } from "../course/paths.ts";

export interface SourceFile {
  /** Where it lies, for messages and debuggers. */
  path: string;
  text: string;
}

/** A snapshot of a folder laid out like `labs/`, keyed like "02-server/tools.ts". */
export type Code = ReadonlyMap<string, SourceFile>;

export const MAX_FILE_BYTES = 1024 * 1024;
export const MAX_FILES = 2000;
const MAX_DEPTH = 8;

const SOURCE = /\.([mc]?[tj]s|json)$/;
const KIT_OR_CLUTTER =
  /(^|\/)(\.|(node_modules|__MACOSX|checks|starter)(\/|$))|\.test\.[mc]?[tj]s$/;

/** True for a student's file. Checks, tests and dependencies are always the kit's own. */
export function isSource(key: string): boolean {
  return SOURCE.test(key) && !KIT_OR_CLUTTER.test(key);
}

/** Why a file that was saved as UTF-16 cannot be used. Read as UTF-8, its first bytes are no text. */
export function encodingProblem(name: string, text: string): string | undefined {
  if (!text.startsWith("\uFFFD\uFFFD")) return undefined;
  return `${name} is not UTF-8 (Notepad can save as UTF-16). Save it as UTF-8.`;
}

/** Reads the source files below a folder. Links are never followed. */
export function readCode(root: string): Code {
  const code = new Map<string, SourceFile>();
  const decoder = new TextDecoder();
  visit("", 0);
  return code;

  function visit(prefix: string, depth: number): void {
    for (const entry of readdirSync(join(root, prefix), { withFileTypes: true })) {
      const key = prefix + entry.name;
      const path = join(root, key);
      if (entry.isDirectory() && !KIT_OR_CLUTTER.test(key)) {
        if (depth === MAX_DEPTH) throw new UsageError(`${path} is over ${MAX_DEPTH} folders deep.`);
        visit(`${key}/`, depth + 1);
      } else if (entry.isFile() && isSource(key)) {
        if (statSync(path).size > MAX_FILE_BYTES) throw new UsageError(`${path} is over 1 MB.`);
        if (code.size === MAX_FILES) throw new UsageError(`${root} has over ${MAX_FILES} files.`);
        code.set(key, { path, text: decoder.decode(readFileSync(path)) });
      }
    }
  }
}

export function writeCode(root: string, code: Code): void {
  for (const [key, { text }] of code) {
    mkdirSync(dirname(join(root, key)), { recursive: true });
    writeFileSync(join(root, key), text);
  }
}

export function hashOf(code: Code): string {
  const hash = createHash("sha256");
  for (const key of [...code.keys()].sort()) hash.update(`${key}\0${code.get(key)?.text}\0`);
  return hash.digest("base64url");
}

/** Later layers win. */
export function overlay(...layers: Code[]): Code {
  return new Map(layers.flatMap((layer) => [...layer]));
}

/** The part of the code that lies in these labs' folders. */
export function codeOf(code: Code, labs: readonly { folder: string }[]): Code {
  const folders = new Set(labs.map(({ folder }) => folder));
  return new Map([...code].filter(([key]) => folders.has(folderOf(key))));
}

export function folderOf(key: string): string {
  return key.split("/", 1)[0] ?? "";
}

/** True for the files that the lab's build can reach: its own, earlier labs' and shared helpers. */
export function isReachable(lab: LabName & { earlier: LabName[] }, key: string): boolean {
  const folder = folderOf(key);
  if (!key.includes("/") || !isLabFolder(folder)) return key !== FINAL_ANSWERS;
  return [lab, ...lab.earlier].some((each) => each.folder === folder);
}
