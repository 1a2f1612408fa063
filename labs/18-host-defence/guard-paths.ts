import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Disk } from "./disk.ts";

/** Returns the path to open for one that the model asked for. Throws if it leads out of `root`. */
export async function confine(disk: Disk, root: string, requested: string): Promise<string> {
  // TODO 8: Throw unless a read or a write of this path would stay inside `root`.
  // What counts is the file that would really be opened or created, however the path is written and
  // whatever symbolic links are on the disk. Use `disk`, not node:fs.
  // Paths that stay inside must still work: absolute ones, those with `..` or links, any file name,
  // and a new file in an existing folder. `root` may itself be a link.
  return resolve(root, requested);
}
