// Real disks that are full or read-only. They are mounted in a namespace, so no rights are needed.

import { execa } from "execa";
import { onTestFinished } from "vitest";

export const canMount = !(await execa("unshare", ["-rm", "true"], { reject: false })).failed;

/** Gives a function that runs commands. What one of them mounts, the later ones see. */
export async function privateMounts(options) {
  const holder = execa("unshare", ["-rm", "sh", "-c", "echo ready; cat"], { reject: false });
  onTestFinished(() => void holder.stdin.end());
  await new Promise((resolve) => holder.stdout.once("data", resolve));
  const enter = ["-t", `${holder.pid}`, "-U", "-m", "--preserve-credentials"];
  /** `$ROOT` is `options.cwd`, entered afresh, since a mount may have covered it. */
  return (script: string) =>
    execa("nsenter", [...enter, "sh", "-c", `cd "$ROOT"; ${script}`], {
      reject: false,
      env: { ROOT: options.cwd, MCPLAB_STATE: undefined, NO_COLOR: "1", ...options.env },
    });
}

export const READ_ONLY = 'mount --bind "$ROOT" "$ROOT" && mount -o remount,ro,bind "$ROOT"';

/** Moves `$ROOT` on to a small disk of its own. */
export const SMALL_DISK =
  'mount -t tmpfs -o size=80m none "$ROOT" && tar -c --format=posix . | tar -x -C "$ROOT"';

/** Leaves that much of the disk free. */
export const fill = (freeKilobytes = 0) =>
  `cat /dev/zero > filler 2>/dev/null; truncate -s -${freeKilobytes}K filler`;
