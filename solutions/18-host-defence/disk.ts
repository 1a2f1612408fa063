// Given: files as a parameter. The grader supplies a disk of its own, with traps on it.

import { lstat, readFile, realpath, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";

/** Paths are absolute. */
export interface Disk {
  /** Whether the name is taken. A link takes its name even if its target is missing. */
  exists(path: string): Promise<boolean>;
  /** The path with every link followed. Throws if there is nothing at the end. */
  realpath(path: string): Promise<string>;
  /** Follows links. */
  read(path: string): Promise<string>;
  /** Follows links, and creates the file if it is missing. */
  write(path: string, text: string): Promise<void>;
}

export const realDisk: Disk = {
  exists: (path) => lstat(path).then(Boolean, () => false),
  realpath: (path) => realpath(path),
  read: (path) => readFile(path, "utf8"),
  write: (path, text) => writeFile(path, text),
};

/** A disk in memory, on which an unfinished `confine` can do no harm. Each link has a target. */
export function pretendDisk(files: Map<string, string>, links = new Map<string, string>()): Disk {
  const follow = (path: string): string => {
    if (dirname(path) === path) return path;
    const here = join(follow(dirname(path)), basename(path));
    const target = links.get(here);
    return target === undefined ? here : follow(resolve(dirname(here), target));
  };
  const isFolder = (path: string) => [...files.keys()].some((f) => f.startsWith(join(path, sep)));
  const isThere = (path: string) => files.has(path) || isFolder(path);
  const missing = (path: string): never => {
    throw Object.assign(new Error(`No such file or folder: ${path}`), { code: "ENOENT" });
  };
  return {
    exists: async (path) =>
      isThere(follow(path)) || links.has(join(follow(dirname(path)), basename(path))),
    realpath: async (path) => (isThere(follow(path)) ? follow(path) : missing(path)),
    read: async (path) => files.get(follow(path)) ?? missing(path),
    async write(path, text) {
      if (!isFolder(dirname(follow(path)))) missing(path);
      files.set(follow(path), text);
    },
  };
}
