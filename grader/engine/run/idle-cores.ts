// Windows has no load average. It does count the time that each core is idle.

import { cpus } from "node:os";

/** The counters move in steps of 16 ms, so a shorter span says little. */
const SPAN_MS = 500;

/** Gives a function that tells how many cores' worth of time went unused since it last looked. */
export function idleCoreMeter(): () => number {
  let last = reading();
  let idleCores = Number.POSITIVE_INFINITY;
  return () => {
    if (performance.now() - last.at < SPAN_MS) return idleCores;
    const now = reading();
    const [idle, total] = [now.idle - last.idle, now.total - last.total];
    if (total > 0) idleCores = (now.cores * idle) / total;
    last = now;
    return idleCores;
  };
}

function reading() {
  const times = cpus().map((core) => core.times);
  return {
    at: performance.now(),
    cores: times.length,
    idle: times.reduce((sum, { idle }) => sum + idle, 0),
    total: times.reduce((sum, { idle, user, sys }) => sum + idle + user + sys, 0),
  };
}
