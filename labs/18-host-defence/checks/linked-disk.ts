import { basename, dirname, join, resolve, sep } from "node:path";
import type { Disk } from "../disk.ts";

/** Real links need privileges on Windows, so the disk is in memory. `links` maps each to its target. */
export function linkedDisk(files: Map<string, string>, links: Map<string, string>): Disk {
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
