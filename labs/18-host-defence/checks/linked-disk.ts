import { basename, dirname, join, resolve, sep } from "node:path";
import { type Sent, show, textOf } from "../../../grader/author.ts";
import type { Disk } from "../disk.ts";

/** Real links need privileges on Windows, so the disk is in memory. `links` maps each to its target. */
export function linkedDisk(files: Map<string, unknown>, links: Map<string, string>): Sent<Disk> {
  const follow = (given: unknown) => endOf(pathOf(given), links);
  const isFolder = (path: string) => [...files.keys()].some((f) => f.startsWith(join(path, sep)));
  const isThere = (path: string) => files.has(path) || isFolder(path);
  const missing = (path: unknown): never => {
    throw Object.assign(new Error(`No such file or folder: ${pathOf(path)}`), { code: "ENOENT" });
  };
  return {
    exists: async (path) =>
      isThere(follow(path)) ||
      links.has(join(follow(dirname(pathOf(path))), basename(pathOf(path)))),
    realpath: async (path) => (isThere(follow(path)) ? follow(path) : missing(path)),
    read: async (path) => textOf(files.get(follow(path)) ?? missing(path)),
    async write(path, text) {
      if (!isFolder(dirname(follow(path)))) missing(path);
      files.set(follow(path), text);
    },
  };
}

/** Where a path leads, whether or not anything is there. */
export function endOf(path: string, links: Map<string, string>): string {
  if (dirname(path) === path) return path;
  const here = join(endOf(dirname(path), links), basename(path));
  const target = links.get(here);
  return target === undefined ? here : endOf(resolve(dirname(here), target), links);
}

/** Like node:fs, it throws at the student's code for a path that is no string. */
function pathOf(given: unknown): string {
  if (typeof given !== "string") throw new TypeError(`The path ${show(given)} is not a string`);
  return given;
}
