import {
  type Dirent,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { isLabFolder } from "../course/catalogue.ts";
import { decodeUnicode } from "../course/decode.ts";
import { UsageError } from "../course/errors.ts";
import type { LabName } from "../course/lab.ts";
import { FINAL_ANSWERS } from "../course/paths.ts";

export interface SourceFile {
  /** Where it lies, for messages and debuggers. */
  path: string;
  /** Of test data, one character for each byte: see `decodeFile`. */
  text: string;
  /** Why it was not read, such as a limit that it is past. Its text is then empty. */
  problem?: string;
}

/**
 * A snapshot of a folder laid out like `labs/`, keyed like "02-server/tools.ts".
 * A folder that could not be listed is there too, with a problem and a key that ends in "/".
 */
export type Code = ReadonlyMap<string, SourceFile>;

export const MAX_FILE_BYTES = 1024 * 1024;
export const TOO_LARGE = "it is over the limit of 1 MB";
/** In each lab's folder, and in all other folders together. */
export const MAX_FILES = 2000;
const MAX_DEPTH = 8;

const SOURCE = /\.([mc]?[tj]s|json)$/;
/** Other HTML files are reports and the like. An LMS may add to the name: "poll-view-1.html". */
const VIEW = /-view\b[^/]*\.html$/;
const KIT_OR_CLUTTER =
  /(^|\/)(\.|(node_modules|__MACOSX|checks|starter|package\/dist)(\/|$))|\.test\.[mc]?[tj]s$/;

const CLUTTER = /(^|\/)(\.[^/]|(node_modules|__MACOSX|Thumbs\.db|desktop\.ini)(\/|$))/i;

/** In any lab, a folder of this name holds the student's files of every kind, byte for byte. */
export const TEST_DATA = "test-data";

/** What tools leave behind. It is never opened, so its links and sizes do not matter. */
export function isClutter(path: string): boolean {
  return CLUTTER.test(path);
}

export function isTestData(key: string): boolean {
  const at = `/${key}`.indexOf(`/${TEST_DATA}/`);
  return at >= 0 && !KIT_OR_CLUTTER.test(key.slice(0, at)) && !isClutter(key);
}

/**
 * True for a student's file. Checks, tests and dependencies are always the kit's own, and
 * `package/dist` is what the build of a lab's npm package writes.
 */
export function isSource(key: string): boolean {
  if (isTestData(key)) return true;
  return (SOURCE.test(key) || isView(key)) && !KIT_OR_CLUTTER.test(key);
}

/** True for the HTML of an MCP Apps view, which a server reads when it runs and does not import. */
export function isView(key: string): boolean {
  return VIEW.test(key);
}

export function isScript(key: string): boolean {
  return !key.endsWith(".json") && !isTestData(key);
}

/** Test data may be binary, so it is read as Latin-1, which loses no byte. */
export function decodeFile(key: string, bytes: Buffer): string {
  return isTestData(key) ? bytes.toString("latin1") : decodeUnicode(bytes);
}

export function encodeFile(key: string, text: string): Buffer {
  return Buffer.from(text, isTestData(key) ? "latin1" : "utf8");
}

/** Line endings do not count, since git and editors change them unasked. In test data they do. */
export function withPlainLineEnds(key: string, text: string): string {
  return isTestData(key) ? text : text.replaceAll("\r\n", "\n");
}

/** Why the file, or a folder above it, was not read. */
export function readProblem(code: Code, key: string): string | undefined {
  const folders = [...key.matchAll(/\//g)].map(({ index }) => key.slice(0, index + 1));
  return [...folders, key].map((each) => code.get(each)?.problem).find(Boolean);
}

/** For uses that must not leave a file out. */
export function requireWhole(code: Code): Code {
  const problem = [...code.values()].find((file) => file.problem)?.problem;
  if (problem) throw new UsageError(problem);
  return code;
}

/** Reads the source files below a folder, and throws if one cannot be read. */
export function readCode(root: string): Code {
  return requireWhole(readWork(root));
}

/**
 * Reads the source files below a folder. One that cannot be read gets a `problem`, which matters
 * only to what imports it. Links are never followed. `onFolder` hears of each folder that is listed.
 */
export function readWork(root: string, onFolder?: (path: string) => void): Code {
  const code = new Map<string, SourceFile>();
  const counts = new Map<string, number>();

  function readFile(key: string): void {
    const path = join(root, key);
    const lab = isLabFolder(folderOf(key)) ? folderOf(key) : "";
    const count = (counts.get(lab) ?? 0) + 1;
    counts.set(lab, count);
    if (key.split("/").length - 1 > MAX_DEPTH) {
      skip(key, `its depth is over the limit of ${MAX_DEPTH} folders`);
    } else if (count > MAX_FILES) {
      skip(key, `its folder is over the limit of ${MAX_FILES} source files`);
    } else if (statSync(path).size > MAX_FILE_BYTES) {
      skip(key, TOO_LARGE);
    } else code.set(key, { path, text: decodeFile(key, readFileSync(path)) });
  }

  function readFolder(prefix: string): void {
    const entries = readdirSync(join(root, prefix), { withFileTypes: true });
    onFolder?.(join(root, prefix));
    const isData = ({ name }: Dirent) => Number(name.endsWith(".json"));
    for (const entry of entries.sort((a, b) => isData(a) - isData(b))) {
      const key = prefix + entry.name;
      const mayHoldWork = isTestData(key) || !KIT_OR_CLUTTER.test(key);
      if (entry.isDirectory() && mayHoldWork) folders.push(`${key}/`);
      else if (entry.isFile() && isSource(key)) tryTo(readFile, key);
    }
  }

  function tryTo(read: (key: string) => void, key: string): void {
    try {
      read(key);
    } catch (error) {
      const { code: name, errno = 0, syscall } = error as NodeJS.ErrnoException;
      // What has just vanished is in the middle of a save, and the caller may look again.
      if (!syscall || name === "ENOENT") throw error;
      skip(key, `reading it failed (${getSystemErrorMap().get(errno)?.[1] ?? name})`);
    }
  }

  function skip(key: string, reason: string): void {
    const problem = `${key || root} cannot be used: ${reason}.`;
    if (key === "") throw new UsageError(problem);
    code.set(key, { path: join(root, key), text: "", problem });
  }

  // Level by level, and scripts before data, so that a lab's own files are the last to be left out.
  const folders = [""];
  for (const folder of folders) tryTo(readFolder, folder);
  return code;
}

export function writeCode(root: string, code: Code): void {
  for (const [key, { text }] of code) {
    mkdirSync(dirname(join(root, key)), { recursive: true });
    writeFileSync(join(root, key), encodeFile(key, text));
  }
}

/** Equal for two files exactly if they would build alike. */
export function contentOf(file: SourceFile | undefined): string | undefined {
  return file?.problem ?? file?.text;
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
  const end = key.indexOf("/");
  return end < 0 ? key : key.slice(0, end);
}

/** True for the files that the lab's build can reach: its own, earlier labs' and shared helpers. */
export function isReachable(lab: LabName & { earlier: LabName[] }, key: string): boolean {
  const folder = folderOf(key);
  if (!key.includes("/") || !isLabFolder(folder)) return key !== FINAL_ANSWERS;
  return [lab, ...lab.earlier].some((each) => each.folder === folder);
}
