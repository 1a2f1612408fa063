import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import type { Launch } from "./child/relay.ts";

// Code in an endless loop cannot notice that the grader was killed. So a shell waits beside it for
// the end of a pipe from the grader, and then removes the scratch folder and ends the whole group.
const END_WITH_GRADER = `
{ read -r _ <&4; kill -9 $$; rm -rf "$0"; kill -9 0; } >/dev/null 2>&1 3>&- &
exec "$@" 4<&-`;

/** Starts a process in its scratch folder, with a channel on descriptor 3. It cannot outlive this one. */
export function spawnTree({ command, args, cwd, env }: Required<Launch>): ChildProcess {
  const stdio = ["ignore", "pipe", "pipe", "overlapped"] as const;
  // Windows itself ends the children of a process that has ended.
  if (process.platform === "win32") return spawn(command, args, { cwd, env, stdio: [...stdio] });
  const shell = ["-c", END_WITH_GRADER, cwd, command, ...args];
  return spawn("/bin/sh", shell, { cwd, env, detached: true, stdio: [...stdio, "pipe"] });
}

export type Killable = Pick<ChildProcess, "pid" | "exitCode" | "signalCode">;

/** Ends a process and all that it started. Outside Windows, it must lead its own group. */
export function killTree({ pid, exitCode, signalCode }: Killable): void {
  if (!pid) return;
  if (process.platform === "win32") {
    // Windows soon gives the id of a process that has ended to another one.
    if (exitCode !== null || signalCode !== null) return;
    spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], {
      stdio: "ignore",
      windowsHide: true,
    });
    return;
  }
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // The group is empty already.
  }
}
