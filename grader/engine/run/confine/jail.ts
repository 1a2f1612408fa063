// Wraps the command that starts a sandbox in the operating system's isolation.

import { chmodSync, chownSync } from "node:fs";
import { dirname } from "node:path";
import { RUNTIME } from "../../build/cache.js";
import type { Launch } from "../child/relay.ts";
import { Sandbox } from "../sandbox.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { leaseUser, type User } from "./spare-user.ts";
import { unshare } from "./unshare.ts";
import type { Jail } from "./ways.ts";

const MEGABYTE = 1024 * 1024;

/** The kernel's own limits, behind the watchdog's lower ones. Threads count as tasks. */
const HARD_LIMITS = { tasks: 256, data: 2048 * MEGABYTE, file: 512 * MEGABYTE };

export async function openConfined(jail: Jail): Promise<Sandbox> {
  if (jail.tool === "none") return Sandbox.open();
  const user = jail.asSpareUser ? await leaseUser() : undefined;
  return Sandbox.open({
    confine: (launch) => confine(jail, launch, user),
    closed() {
      // Without namespaces, what left the process group or the scratch folder would stay.
      if (jail.tool === "user") user?.clearAway();
      user?.release();
    },
  });
}

function confine(jail: Jail, launch: Required<Launch>, user?: User): Required<Launch> {
  const { cwd, env } = launch;
  if (user) chownSync(cwd, user.id, user.id);
  const inside = [...stripped(jail, user), launch.command, ...launch.args];
  const [command = "", ...args] = wrapped(jail, cwd, inside);
  return { command, args, cwd, env: { ...env, TMPDIR: cwd } };
}

function wrapped(jail: Jail, scratch: string, inside: string[]): string[] {
  if (jail.tool === "bubblewrap") return bubblewrap(jail, scratch, inside);
  if (jail.tool === "unshare") return unshare(jail, scratch, inside);
  // With no view of its own, the user has to get to the runtime through the real folders.
  chmodSync(dirname(RUNTIME), 0o711);
  return inside;
}

/** Gives up every privilege, then sets limits that cannot be raised again. */
function stripped({ programs, countsTasks, tool }: Jail, user?: User): string[] {
  const becomeUser = user && [`--reuid=${user.id}`, `--regid=${user.id}`, "--clear-groups"];
  const dropCapabilities = tool === "unshare" ? ["--bounding-set=-all"] : undefined;
  const drop = becomeUser ?? dropCapabilities;
  return [
    ...(drop ? [programs.setpriv, ...drop, "--inh-caps=-all", "--no-new-privs"] : []),
    ...(tool === "user" ? ["--pdeathsig=KILL"] : []),
    programs.prlimit,
    ...(countsTasks ? [`--nproc=${HARD_LIMITS.tasks}`] : []),
    `--data=${HARD_LIMITS.data}`,
    `--fsize=${HARD_LIMITS.file}`,
    "--core=0",
  ];
}
