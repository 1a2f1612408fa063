// What bubblewrap does, from the tools that every Linux has.

import { DEVICES } from "./view.ts";
import { type Jail, SYSTEM_PATH } from "./ways.ts";

/** Any folder would do as a place for the new root: the mount is seen by this sandbox alone. */
const NEW_ROOT = "/sys";

/** SIOCSIFFLAGS, for images that have Perl but no network tools. */
const PERL_LOOPBACK = 'socket(S,2,2,0); ioctl(S,0x8914,$r=pack("a16sx22","lo",65)) or die';

// The arguments are steps, up to "--". No path is ever part of the script's text.
const SET_UP = `
set -e
umask 022
PATH=${SYSTEM_PATH.join(":")}
ip link set lo up 2>/dev/null || perl -e '${PERL_LOOPBACK}'
mount -n -t tmpfs -o mode=755 root ${NEW_ROOT}
while [ "$1" != -- ]; do
  place=${NEW_ROOT}$2
  [ -d "\${place%/*}" ] || mkdir -p "\${place%/*}"
  case $1 in
    link) ln -s "$3" "$place"; shift ;;
    proc) mkdir "$place"; mount -n -t proc -o ro,nosuid,nodev,noexec proc "$place" ;;
    *) if [ -d "$2" ]; then mkdir -p "$place"; else : >"$place"; fi
       mount -n -o "$1" "$2" "$place" ;;
  esac
  shift 2
done
shift
mount -n -o remount,bind,ro ${NEW_ROOT}
unset OLDPWD
exec "$@"`;

/** As process 1, a shell collects orphans, and its end is the end of all the others. */
const INIT = ["/bin/sh", "-c", '"$@"; exit', "init"];

export function unshare(jail: Jail, scratch: string, inside: string[]): string[] {
  const { programs, view, asSpareUser, withProc } = jail;
  return [
    ...[programs.setpriv, "--pdeathsig=KILL", programs.unshare],
    ...(asSpareUser ? [] : ["--map-root-user"]),
    ...["--mount", "--net", "--ipc", "--uts", "--pid", "--kill-child"],
    ...["/bin/sh", "-c", SET_UP, "set-up"],
    ...view.readable.flatMap((path) => ["bind,ro,nosuid,nodev", path]),
    ...view.links.flatMap(([target, path]) => ["link", path, target]),
    ...[...DEVICES, scratch].flatMap((path) => ["bind", path]),
    ...(withProc ? ["proc", "/proc"] : []),
    "--",
    ...[programs.unshare, `--root=${NEW_ROOT}`, `--wd=${scratch}`, ...INIT, ...inside],
  ];
}
