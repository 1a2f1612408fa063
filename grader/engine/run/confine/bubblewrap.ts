import { dirname } from "node:path";
import { DEVICES } from "./view.ts";
import type { Jail } from "./ways.ts";

export function bubblewrap(jail: Jail, scratch: string, inside: string[]): string[] {
  const { programs, view, asSpareUser, withProc } = jail;
  const parents = new Set([...view.readable, ...DEVICES, scratch].flatMap(ancestors));
  return [
    programs.bwrap,
    ...["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--die-with-parent"],
    ...["--cap-drop", "ALL"],
    // What is kept here serves to enter the scratch folder and become its owner.
    ...(asSpareUser
      ? ["SETUID", "SETGID", "DAC_READ_SEARCH"].flatMap((name) => ["--cap-add", `CAP_${name}`])
      : ["--unshare-user"]),
    // Left to itself, bubblewrap makes folders that only their owner can enter.
    ...[...parents].flatMap((path) => ["--dir", path]),
    ...view.readable.flatMap((path) => ["--ro-bind", path, path]),
    ...view.links.flatMap((link) => ["--symlink", ...link]),
    ...DEVICES.flatMap((path) => ["--dev-bind", path, path]),
    ...(withProc ? ["--proc", "/proc", "--remount-ro", "/proc"] : []),
    ...["--bind", scratch, scratch, "--remount-ro", "/", "--chdir", scratch],
    "--",
    ...inside,
  ];
}

function ancestors(path: string): string[] {
  const parent = dirname(path);
  return parent === "/" ? [] : [...ancestors(parent), parent];
}
