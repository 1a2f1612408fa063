// Given: time as a parameter, so that a test can move it and nobody has to wait.

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Runs `action` after `ms`. Returns the function that cancels it. */
  after(ms: number, action: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, action) {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  },
};

/** Resolves with true if `work` finishes within `ms`, and with false when the time is up. */
export function within(clock: Clock, ms: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const callOff = clock.after(ms, () => resolve(false));
    work.then(() => resolve(true), reject).finally(callOff);
  });
}
