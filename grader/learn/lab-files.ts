// A lab's folder as the kit hands it out.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { LabName } from "../engine/course/lab.ts";
import { KEPT_SKELETONS, LABS, pathInside, ROOT } from "../engine/course/paths.ts";
import { codeOf } from "../engine/pick/code.ts";
import { skeletonCode } from "../engine/pick/sources.ts";

/** By path from the lab's folder, with forward slashes. */
export type LabFiles = Map<string, Buffer>;

/** The brief, the checks and the vitest file, and nothing that a learner may have put beside them. */
export function isLabsOwn(path: string): boolean {
  return /^(README\.md|checks\/.*|[\w-]+\.test\.ts)$/.test(path);
}

export function skeletonFiles(lab: LabName): LabFiles {
  const files = [...codeOf(skeletonCode(), [lab])];
  return new Map(
    files.map(([key, { text }]) => [key.slice(lab.folder.length + 1), Buffer.from(text)]),
  );
}

/** The wanted files below a folder, byte for byte. */
export function readFiles(folder: string, isWanted: (name: string) => boolean): LabFiles {
  const names = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => pathInside(folder, join(entry.parentPath, entry.name)) ?? "");
  return new Map(names.filter(isWanted).map((name) => [name, readFileSync(join(folder, name))]));
}

/** Those of the lab's own files that are gone. A workspace keeps copies, and a clone has git. */
export function deletedOwnFiles({ folder }: LabName): LabFiles {
  const isGone = (name: string) => isLabsOwn(name) && !existsSync(join(LABS, folder, name));
  const kept = join(ROOT, KEPT_SKELETONS, folder);
  if (existsSync(join(kept, "checks"))) return readFiles(kept, isGone);
  return existsSync(join(ROOT, ".git")) ? committedFiles(`labs/${folder}`, isGone) : new Map();
}

function committedFiles(folder: string, isWanted: (name: string) => boolean): LabFiles {
  // The deletion may have been committed too.
  const isInHead = git("cat-file", "-e", `HEAD:${folder}/checks/lab.ts`);
  const deletion = () => git("rev-list", "-1", "HEAD", "--", `${folder}/checks/lab.ts`);
  const tree = `${isInHead ? "HEAD" : `${deletion()?.toString().trim()}^`}:${folder}`;
  const names = git("ls-tree", "-r", "-z", "--name-only", tree)?.toString().split("\0") ?? [];
  const files: LabFiles = new Map();
  for (const name of names.filter(isWanted)) {
    const content = git("cat-file", "blob", `${tree}/${name}`);
    if (!content) return new Map();
    files.set(name, content);
  }
  return files;
}

/** Its output, or undefined if it failed or is not installed. */
function git(...args: string[]): Buffer | undefined {
  const { status, stdout } = spawnSync("git", args, { cwd: ROOT, maxBuffer: Infinity });
  return status === 0 ? stdout : undefined;
}
