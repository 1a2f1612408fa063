import { availableParallelism, loadavg } from "node:os";
import { HEAP_MB } from "../build/packages.ts";
import { idleCoreMeter } from "./idle-cores.ts";
import type { Sandbox } from "./sandbox.ts";

/** What one check may use. A correct solution needs a hundredth of each. */
export const LIMITS = {
  seconds: 2.5,
  outputMegabytes: 16,
  wireMegabytes: 64,
  memoryMegabytes: 768,
  diskMegabytes: 256,
  processes: 48,
};

const MEGABYTE = 1024 * 1024;
const TICK_MS = 100;
const MAX_LOAD_FACTOR = 10;

/** Code that was on a core for this share of its time did not run out of time because of the load. */
const BUSY_SHARE = 0.7;

/** Each multiplies `LIMITS.seconds`. */
export interface Patience {
  /** For a wait in which the code sends nothing. */
  silence: number;
  /** For the whole check. */
  total: number;
}

export type Overrun = "time" | "output" | "wire" | "memory" | "disk" | "processes";

export const OVERRUNS: Record<Exclude<Overrun, "time">, string> = {
  output: "Your code floods its output. Is something printing in an endless loop?",
  wire: "Your code floods the wire. Is something sending in an endless loop?",
  memory: "Your code ran out of memory. Does something grow without end?",
  disk: "Your code fills the disk. Is something writing files in an endless loop?",
  processes: "Your code starts too many processes. Is something starting them in an endless loop?",
};

const idleCores = process.platform === "win32" ? idleCoreMeter() : undefined;

/** How many times longer than usual work may take on this machine just now. */
export function loadFactor(): number {
  // With a quarter of a core to spare, work may take four times as long.
  const load = idleCores ? 1 / idleCores() : (loadavg()[0] ?? 0) / availableParallelism();
  return Math.min(Math.max(1, load), MAX_LOAD_FACTOR);
}

/** Calls `overrun` when one check takes more than its share. */
export class Watchdog {
  /** The code has used so much processor time that an idle machine would not have helped it. */
  isBusy = false;
  private silentSeconds = 0;
  private output = 0;
  private wire = 0;
  private readonly ticker: NodeJS.Timeout;
  private readonly overrun: (what: Overrun) => void;

  constructor(sandbox: Sandbox, patience: Patience, overrun: (what: Overrun) => void) {
    this.overrun = overrun;
    // Time is counted in ticks and weighed by the load, so that a busy or sleeping machine
    // does not make correct code look hung.
    let seconds = 0;
    let cpu: { first: number; last: number } | undefined;
    const allowed = LIMITS.seconds * patience.silence;
    this.ticker = setInterval(() => {
      const passed = TICK_MS / 1000 / loadFactor();
      seconds += passed;
      this.silentSeconds += passed;
      const usage = sandbox.usage();
      const isRunning = usage.cpuSeconds > (cpu?.last ?? 0);
      cpu = { first: cpu?.first ?? usage.cpuSeconds, last: usage.cpuSeconds };
      this.isBusy = cpu.last - cpu.first > BUSY_SHARE * allowed;
      const isLate = this.silentSeconds > allowed || seconds > LIMITS.seconds * patience.total;
      // The load is reported late. Code that still runs, and has had little of a core, gets its share.
      const hasTimedOut = isLate && (this.isBusy || !isRunning);
      if (usage.processes > LIMITS.processes) overrun("processes");
      else if (usage.memoryMegabytes > LIMITS.memoryMegabytes) this.outOfMemory();
      else if (usage.diskMegabytes > LIMITS.diskMegabytes) overrun("disk");
      else if (hasTimedOut) overrun(this.likelyCause(usage.memoryMegabytes));
    }, TICK_MS);
  }

  countOutput(bytes: number): void {
    this.output += bytes;
    if (this.output > LIMITS.outputMegabytes * MEGABYTE) this.overrun("output");
  }

  countWire(bytes: number): void {
    this.wire += bytes;
    this.silentSeconds = 0;
    if (this.wire > LIMITS.wireMegabytes * MEGABYTE) this.overrun(this.likelyCause(0));
  }

  outOfMemory(): void {
    this.overrun(this.likelyCause(Number.POSITIVE_INFINITY));
  }

  stop(): void {
    clearInterval(this.ticker);
  }

  /** A flood that is slow, or backs up in a program's pipe, meets another limit before its own. */
  private likelyCause(memoryMegabytes: number): Overrun {
    if (this.output > MEGABYTE / 16) return "output";
    if (this.wire > 8 * MEGABYTE) return "wire";
    return memoryMegabytes > HEAP_MB ? "memory" : "time";
  }
}
