import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { RUNTIME } from "../../build/cache.js";
import { pathInside } from "../../course/paths.ts";
import { npmFolder } from "../npm.ts";

/** All of the file system that a confined child sees, beside its scratch folder. */
export interface View {
  readable: string[];
  /** The target, then the name. */
  links: [string, string][];
}

export const DEVICES = ["/dev/null", "/dev/urandom"];

// Not the whole of /usr: images keep applications in /usr/src and /usr/local.
const SYSTEM = [
  ...["/usr/bin", "/usr/lib", "/usr/lib64", "/bin", "/lib", "/lib64"],
  ...["/usr/share/nodejs", "/usr/share/icu", "/etc/ld.so.cache", "/etc/hosts"],
];

export function systemView(): View {
  const present = SYSTEM.filter((path) => existsSync(path));
  const isLink = (path: string) => !path.startsWith("/etc/") && lstatSync(path).isSymbolicLink();
  const system = present.filter((path) => !isLink(path));
  const node = [process.execPath, ...sharedLibraries(), npmFolder() ?? []].flat();
  const elsewhere = node.filter(
    (file) => !system.some((folder) => pathInside(folder, realpathSync(file)) !== undefined),
  );
  return {
    readable: [...system, ...elsewhere, RUNTIME],
    links: present.filter(isLink).map((path) => [readlinkSync(path), path]),
  };
}

/** The system folder through which a confined child could read this path, if there is one. */
export function exposedBy({ readable }: View, path: string): string | undefined {
  return readable.find((folder) => pathInside(folder, realpathSync(path)) !== undefined);
}

function sharedLibraries(): string[] {
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  return sharedObjects.filter((path) => path.startsWith("/") && !path.endsWith(".node"));
}
