import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { UsageError } from "../engine/course/errors.ts";

/** A folder that does not exist yet will do, and so will a fresh clone of an empty repository. */
export function requireEmpty(dir: string, advice: string): void {
  const folder = resolve(dir);
  let found = folder;
  while (!existsSync(found) && found !== dirname(found)) found = dirname(found);
  const isFolder = statSync(found, { throwIfNoEntry: false })?.isDirectory();
  if (found !== folder) {
    if (!isFolder) throw new UsageError(`${dir} cannot be made, since ${found} is not a folder.`);
  } else if (!isFolder || readdirSync(folder).some((name) => name !== ".git")) {
    throw new UsageError(`${dir} is not an empty folder. ${advice}`);
  }
}
