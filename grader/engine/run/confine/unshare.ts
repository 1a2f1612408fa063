// What bubblewrap does, from the tools that every Linux has.

import { statSync } from "node:fs";
import { DEVICES } from "./view.ts";
import { type Jail, SYSTEM_PATH } from "./ways.ts";

/** Any folder would do as a place for the new root: the mount is seen by this sandbox alone. */
const NEW_ROOT = "/sys";

/** SIOCSIFFLAGS, for images that have Perl but no network tools. */
const PERL_LOOPBACK = 'socket(S,2,2,0); ioctl(S,0x8914,$r=pack("a16sx22","lo",65)) or die';

// The arguments are a table of mounts, and then steps up to "--". No path is ever part of the script's
// text. Starting a program takes longer than a mount, so one call of `mount` makes them all.
const SET_UP = `
set -e
umask 022
PATH=${SYSTEM_PATH.join(":")}
ip link set lo up 2>/dev/null || perl -e '${PERL_LOOPBACK}'
mount -n -t tmpfs -o mode=755 root ${NEW_ROOT}
printf '%s\\n' "$1" >${NEW_ROOT}/fstab
shift
while [ "$1" != -- ]; do
  place=${NEW_ROOT}$2
  [ -d "\${place%/*}" ] || mkdir -p "\${place%/*}"
  case $1 in
    link) ln -s "$3" "$place"; shift ;;
    file) : >"$place" ;;
  esac
  shift 2
done
shift
mount -n --all --fstab ${NEW_ROOT}/fstab
mount -n -o remount,bind,ro ${NEW_ROOT}
unset OLDPWD
exec "$@"`;

/** As process 1, a shell collects orphans, and its end is the end of all the others. */
const INIT = ["/bin/sh", "-c", '"$@"; exit', "init"];

export function unshare(jail: Jail, scratch: string, inside: string[]): string[] {
  const { programs, view, asSpareUser, withProc } = jail;
  const mounts = [
    ...view.readable.map((path) => mountLine(path, "bind,ro,nosuid,nodev")),
    ...[...DEVICES, scratch].map((path) => mountLine(path, "bind")),
    ...(withProc ? [mountLine("/proc", "ro,nosuid,nodev,noexec", "proc")] : []),
  ];
  const files = [...view.readable, ...DEVICES].filter((path) => !statSync(path).isDirectory());
  return [
    ...[programs.setpriv, "--pdeathsig=KILL", programs.unshare],
    ...(asSpareUser ? [] : ["--map-root-user"]),
    ...["--mount", "--net", "--ipc", "--uts", "--pid", "--kill-child"],
    ...["/bin/sh", "-c", SET_UP, "set-up", mounts.join("\n")],
    ...files.flatMap((path) => ["file", path]),
    ...view.links.flatMap(([target, path]) => ["link", path, target]),
    "--",
    ...[programs.unshare, `--root=${NEW_ROOT}`, `--wd=${scratch}`, ...INIT, ...inside],
  ];
}

/** A line of fstab that puts a path at the same place below the new root. */
function mountLine(path: string, options: string, type = "none"): string {
  const octal = (character: string) => character.charCodeAt(0).toString(8).padStart(3, "0");
  const escaped = path.replace(/[ \t\r\n\\]/g, (character) => `\\${octal(character)}`);
  return `${escaped} ${NEW_ROOT}${escaped} ${type} ${options},X-mount.mkdir`;
}
