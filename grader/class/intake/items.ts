// Folders and archives as one kind of list, from which nothing is read until it is wanted.

import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isClutter } from "../../engine/pick/code.ts";
import type { Item as ZipItem } from "../../engine/pick/zip.ts";

export interface Item extends ZipItem {
  /** The LMS says that the student has uploaded a file of this name again since. */
  hasLaterUpload?: boolean;
}

/** One student's submission cannot be taken. The message says why. */
export class Refusal extends Error {}

export const MEGABYTE = 1024 * 1024;

/** The endings of those that are opened. A second "work.tar.gz" becomes "work.tar-1.gz". */
export const ARCHIVE = /\.(zip|tgz|tar|tar(-\d+| ?\(\d+\)| \d+)?\.gz)$/i;

/** Per student. docs/class-grading.md states them. */
/** What `npm pack` made of a lab's package. */
export const PACKED = /\/package\/[^/]+\.tgz$/;

export const INTAKE_LIMITS = {
  archiveMegabytes: 200,
  archives: 30,
  archiveDepth: 2,
  /** Clutter counts. */
  archiveEntries: 100_000,
  /** Of each tarball, unpacked. Clutter counts. */
  tarMegabytes: 1000,
  /** Clutter does not count. */
  files: 10_000,
  sourceMegabytes: 8,
};

/** The file, or every file below the folder. `path` is what to call it. */
export function* itemsOnDisk(place: string, path: string): Generator<Item> {
  const stats = lstatSync(place);
  if (stats.isDirectory()) {
    for (const name of readdirSync(place).filter((each) => !isClutter(each))) {
      yield* itemsOnDisk(join(place, name), `${path}/${name.normalize()}`);
    }
    return;
  }
  const hazard = stats.isSymbolicLink() ? "is a link" : "is no ordinary file";
  const read = async () => readFileSync(place);
  yield { path, size: stats.size, hazard: stats.isFile() ? undefined : hazard, read };
}
