import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Disk } from "./disk.ts";

/** Returns the path to open for one that the model asked for. Throws if it leads out of `root`. */
export async function confine(disk: Disk, root: string, requested: string): Promise<string> {
  const target = await whereItLeads(disk, resolve(root, requested));
  // Comparing whole segments keeps /work-private out of /work, and lets the file "..notes" in.
  const route = relative(await disk.realpath(root), target);
  // On Windows, the route to another drive is an absolute path.
  if (route.split(sep)[0] === ".." || isAbsolute(route)) {
    throw new Error(`${requested} is outside the shared folder`);
  }
  return target;
}

async function whereItLeads(disk: Disk, path: string): Promise<string> {
  // A link to a missing file makes `realpath` throw, as it should: a write would create its target.
  if (await disk.exists(path)) return disk.realpath(path);
  // A new file has no real path yet, but its folder has.
  return join(await disk.realpath(dirname(path)), basename(path));
}
