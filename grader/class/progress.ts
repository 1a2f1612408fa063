import { bar, color } from "../engine/report/text.ts";
import type { Progress } from "./lab-runner.ts";

const REDRAW_MS = 100;
const LOG_EVERY_MS = 15_000;

/** A bar on a terminal, and a line now and then in a log. */
export function progressDisplay(): { show(now: Progress): void; clear(): void } {
  const { stderr } = process;
  let drawnAt = stderr.isTTY ? Number.NEGATIVE_INFINITY : performance.now();
  let start = { phase: "", time: 0 };
  return {
    show({ phase, done, of }) {
      const now = performance.now();
      const isNew = phase !== start.phase;
      if (isNew) start = { phase, time: now };
      if (now - drawnAt < (stderr.isTTY ? REDRAW_MS : LOG_EVERY_MS) && !(isNew && stderr.isTTY))
        return;
      drawnAt = now;
      const spent = now - start.time;
      const left = spent > 2000 && done > 0 ? duration((spent / done) * (of - done)) : "";
      const count = `${done}/${of} labs`;
      if (!stderr.isTTY) stderr.write(`${phase} ${count}${left}\n`);
      else
        stderr.write(
          `\r${phase} ${bar({ score: done, max: of })} ${count}${color.dim(left)}\x1b[K`,
        );
    },
    clear() {
      if (stderr.isTTY) stderr.write("\r\x1b[K");
    },
  };
}

function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  return `, about ${seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
}
