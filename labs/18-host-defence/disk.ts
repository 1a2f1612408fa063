// Given: files as a parameter. The grader supplies its own disk, with symbolic links on it.

import { lstat, readFile, realpath, writeFile } from "node:fs/promises";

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

/** Files in memory, with no links. On these an unfinished `confine` can do no harm. */
export function memoryDisk(files: Map<string, string>): Disk {
  return {
    exists: async (path) => files.has(path),
    realpath: async (path) => path,
    read: async (path) => files.get(path) ?? Promise.reject(new Error(`There is no ${path}`)),
    write: async (path, text) => void files.set(path, text),
  };
}
