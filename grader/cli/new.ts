import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { displayPath } from "../engine/course/paths.ts";
import { plain } from "../engine/report/text.ts";
import { labWork } from "../learn/standalone/lab-work.ts";
import { packageFiles } from "../learn/standalone/package-files.ts";
import type { Files } from "../learn/workspace/contents.ts";
import { requireEmpty } from "./empty-folder.ts";

export async function newPackage(dir: string, options: { fromLab?: boolean }): Promise<void> {
  const folder = resolve(dir);
  requireEmpty(dir, "Nothing was changed. Name a new one.");
  const work = options.fromLab ? await labWork() : undefined;
  const { name, files } = packageFiles(basename(folder), work);
  writeAll(folder, files);

  console.log(plain(`Made the package ${name} in ${displayPath(folder) || "."}`));
  for (const note of work?.notes ?? []) console.log(note);
  // PowerShell refuses `npm`, which is npm.ps1 there, and before version 7 also `&&`.
  const npm = process.platform === "win32" ? "npm.cmd" : "npm";
  console.log(`In that folder, run:\n  ${npm} install\n  ${npm} test`);
}

/** All or none, so that the folder is empty for the next try. */
function writeAll(folder: string, files: Files): void {
  const made: string[] = [];
  try {
    for (const [path, content] of files) {
      const file = join(folder, path);
      const firstNewFolder = mkdirSync(dirname(file), { recursive: true });
      if (firstNewFolder) made.push(firstNewFolder);
      writeFileSync(file, content, { flag: "wx" });
      made.push(file);
    }
  } catch (error) {
    for (const path of made) rmSync(path, { recursive: true, force: true });
    throw error;
  }
}
