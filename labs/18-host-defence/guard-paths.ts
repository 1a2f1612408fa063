import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Disk } from "./disk.ts";

/** Returns the path to open for one that the model asked for. Throws if it leads out of `root`. */
export async function confine(disk: Disk, root: string, requested: string): Promise<string> {
  // TODO 8: Throw unless the path really ends up inside `root`. Use `disk`, not node:fs.
  // Ways out: `..`, an absolute path, a sibling such as /work-private beside /work, and a link:
  // to a file, to a folder, or to a file that a write would create.
  // Honest paths must still work: absolute ones, `..` and links that stay inside, a new file in
  // an existing folder, a file named "..notes", and a `root` that is itself a link.
  return resolve(root, requested);
}
