// Files for student code to work on. They are made and read here, inside the sandbox, so that they
// belong to its user, and so that the grader never follows a link that student code has made.

import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";

/** The grader names paths below this folder, which is emptied after each check. */
export const SCRATCH_NAME = "scratch";
const SCRATCH = resolve(SCRATCH_NAME);
let isUsed = false;

// Loaded on first use, since most labs never need it.
const crypto = () => process.getBuiltinModule("node:crypto");

/** A file's content. `null` makes a folder. */
export type Content = string | Uint8Array | null;

export function writeFiles(files: [path: string, content: Content][]): void {
  isUsed = true;
  const folders = files.map(([path, content]) => (content === null ? path : dirname(path)));
  for (const folder of new Set(folders)) mkdirSync(folder, { recursive: true });
  for (const [path, content] of files) if (content !== null) writeFileSync(path, content);
}

/** On Windows a link to a file needs a privilege, and some file systems have no links at all. */
const NO_LINKS = ["EPERM", "ENOTSUP", "EISDIR"];

/** False where the system allows no such link. */
export function makeLink(path: string, target: string, kind: "file" | "folder"): boolean {
  mkdirSync(dirname(path), { recursive: true });
  try {
    symlinkSync(target, path, kind === "folder" ? "junction" : "file");
    // Wine reports success, and makes none.
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    if (NO_LINKS.includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}

export function removeFile(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

export function readFile(path: string): Uint8Array | undefined {
  try {
    return lstatSync(path).isFile() ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Everything below a folder, each with a text that changes when it does. No link is followed. */
export function fingerprints(folder: string, prefix = ""): [path: string, print: string][] {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry): [string, string][] => {
    const [path, name] = [join(folder, entry.name), prefix + entry.name];
    if (entry.isDirectory()) return [[name, "folder"], ...fingerprints(path, `${name}/`)];
    if (entry.isSymbolicLink()) return [[name, `link to ${readlinkSync(path)}`]];
    const content = readFile(path) ?? "";
    return [[name, crypto().hash("sha1", content, "base64")]];
  });
}

export function clearScratch(): void {
  try {
    if (isUsed) removeFile(SCRATCH);
  } catch {
    // On Windows, a server that is still ending may hold a file. Folders are never used twice.
  }
  isUsed = false;
}
