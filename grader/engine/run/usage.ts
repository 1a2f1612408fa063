// What a sandbox has taken of the machine, as far as the system tells.

import { lstatSync, opendirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface Usage {
  processes: number;
  /** It counts buffers, which the heap limit does not. */
  memoryMegabytes: number;
  diskMegabytes: number;
  /** Of the process that has used most. Unlike the time on the clock, it does not grow with the load. */
  cpuSeconds: number;
}

const MOST_PROCESSES_SEEN = 200;
const MOST_FILES_SEEN = 5000;
const CLOCK_TICKS_PER_SECOND = 100;

/** Of the process and all its descendants, and of the scratch folder. */
export function usageOf(pid: number, folder: string): Usage {
  const family = familyOf(pid);
  let kilobytes = 0;
  for (const member of family) {
    const status = orEmpty(() => readFileSync(`/proc/${member}/status`, "utf8"));
    for (const [, used] of status.matchAll(/Rss(?:Anon|Shmem):\s*(\d+)/g)) {
      kilobytes += Number(used);
    }
  }
  return {
    processes: family.length,
    memoryMegabytes: kilobytes / 1024,
    diskMegabytes: bytesBelow(folder) / 1024 / 1024,
    cpuSeconds: Math.max(...family.map(cpuSecondsOf)),
  };
}

function cpuSecondsOf(pid: string): number {
  const stat = orEmpty(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  // The name, in brackets, may have spaces. utime and stime are the 12th and 13th fields after it.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return (Number(fields[11] ?? 0) + Number(fields[12] ?? 0)) / CLOCK_TICKS_PER_SECOND;
}

/** The processes below this one that were started with this flag, and are not asleep. */
export function busyProcesses(pid: number, flag: string): number[] {
  const read = (member: string, name: string) =>
    orEmpty(() => readFileSync(`/proc/${member}/${name}`, "utf8"));
  const flagged = familyOf(pid).filter((member) => read(member, "cmdline").split("\0")[1] === flag);
  const busy = flagged.filter((member) => /\) R /.test(read(member, "stat")));
  // One that waits for its output to be read is asleep too.
  return (busy.length > 0 ? busy : flagged.slice(0, 1)).map(Number);
}

function familyOf(pid: number): string[] {
  const family = [String(pid)];
  for (const member of family) {
    if (family.length < MOST_PROCESSES_SEEN) family.push(...childrenOf(member));
  }
  return family;
}

function childrenOf(pid: string): string[] {
  const listed = orEmpty(() =>
    readdirSync(`/proc/${pid}/task`)
      .map((thread) => orEmpty(() => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8")))
      .join(" "),
  );
  return listed.match(/\d+/g) ?? [];
}

/** Too many files to count are too much. */
function bytesBelow(root: string): number {
  const paths = [root];
  let bytes = 0;
  for (const path of paths) {
    orEmpty(() => {
      const stats = lstatSync(path);
      bytes += stats.size;
      if (!stats.isDirectory()) return;
      const folder = opendirSync(path);
      for (let entry = folder.readSync(); entry; entry = folder.readSync()) {
        if (paths.push(join(path, entry.name)) > MOST_FILES_SEEN) break;
      }
      folder.closeSync();
    });
    if (paths.length > MOST_FILES_SEEN) return Number.POSITIVE_INFINITY;
  }
  return bytes;
}

/** Processes and files come and go while they are being counted. */
function orEmpty<T>(look: () => T): T | "" {
  try {
    return look();
  } catch {
    return "";
  }
}
