import { basename, dirname, join, resolve, sep } from "node:path";
import type { Disk } from "./disk.ts";

/** Returns the path to open for one that the model asked for. Throws if it leads out of `root`. */
export async function confine(disk: Disk, root: string, requested: string): Promise<string> {
  const home = await disk.realpath(root);
  const wanted = resolve(home, requested);
  const real = (await disk.exists(wanted))
    ? await disk.realpath(wanted)
    : join(await disk.realpath(dirname(wanted)), basename(wanted));
  const segments = real.split(sep);
  if (home.split(sep).every((segment, i) => segment === "" || segment === segments[i])) return real;
  throw new RangeError("off limits");
}
