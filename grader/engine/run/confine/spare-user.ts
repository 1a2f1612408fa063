// When the grader is root, each sandbox runs as a user id that nothing else has.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";

export interface User {
  id: number;
  /** Ends its processes, and removes its files from the folders that are open to all. */
  clearAway(): void;
  release(): void;
}

/** Above those of people, below those of systemd's services, and within a container's 65536. */
const SPARE_IDS = { first: 60600, count: 500 };

const OPEN_FOLDERS = ["/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock"];

export async function leaseUser(): Promise<User> {
  for (let tried = 0; tried < SPARE_IDS.count; tried++) {
    const id = SPARE_IDS.first + Math.floor(Math.random() * SPARE_IDS.count);
    // An abstract socket is a lock between graders that ends with its holder, however that ends.
    const lock = createServer((socket) => socket.destroy()).unref();
    const isOurs = await once(lock.listen(`\0mcplab-user-${id}`), "listening").catch(() => false);
    if (!isOurs) continue;
    const clearAway = () => {
      endProcessesOf(id);
      removeFilesOf(id);
    };
    return { id, clearAway, release: () => lock.close() };
  }
  throw new Error("Every spare user id is taken.");
}

/** Else code that ran beside a reference could leave a copy there, for a later run to print. */
function removeFilesOf(user: number): void {
  const theirs = ["-mindepth", "1", "-maxdepth", "1", "-uid", String(user)];
  spawnSync("find", [...OPEN_FOLDERS, ...theirs, "-exec", "rm", "-rf", "{}", "+"], {
    stdio: "ignore",
  });
}

/** Goes round again, since a process may have forked while the others were being ended. */
function endProcessesOf(user: number): void {
  const ended = new Set<string>();
  for (let before = -1; before < ended.size; ) {
    before = ended.size;
    for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
      try {
        if (!readFileSync(`/proc/${pid}/status`, "utf8").includes(`\nUid:\t${user}\t`)) continue;
        ended.add(pid);
        process.kill(Number(pid), "SIGKILL");
      } catch {
        // It has ended by itself.
      }
    }
  }
}
