import { createClock } from "@sinonjs/fake-timers";

/** A Clock to hand to the student's code. Its time stands still until `advance` is called. */
export function fakeClock(start = Date.UTC(2026, 0, 1)) {
  const time = createClock(start);
  return {
    clock: {
      now: (): number => time.now,
      after(ms: number, action: () => void): () => void {
        const timer = time.setTimeout(action, ms);
        return () => time.clearTimeout(timer);
      },
    },
    /** Promises settle between one timer and the next, as they would in real time. */
    async advance(ms: number): Promise<void> {
      await time.tickAsync(ms);
    },
    runningTimers: (): number => time.countTimers(),
  };
}
