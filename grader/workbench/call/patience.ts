import { seconds } from "../connect/waiting.ts";

/** A time limit on a server's silence. Progress renews it, and a person's time does not count. */
export class Patience {
  private readonly milliseconds: number;
  private readonly timers = new Set<NodeJS.Timeout>();
  private pauses = 0;

  constructor(milliseconds: number) {
    this.milliseconds = milliseconds;
  }

  /** `work` gets a signal that aborts with `cancel`, or with a sentence when the time is up. */
  async waitFor<T>(
    cancel: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const limit = new AbortController();
    const abort = () => limit.abort();
    const timer = setTimeout(() => {
      if (this.pauses === 0)
        limit.abort(`The server was silent for ${seconds(this.milliseconds)}.`);
    }, this.milliseconds);
    this.timers.add(timer);
    if (cancel?.aborted) abort();
    cancel?.addEventListener("abort", abort);
    try {
      return await work(limit.signal);
    } finally {
      clearTimeout(timer);
      this.timers.delete(timer);
      cancel?.removeEventListener("abort", abort);
    }
  }

  renew(): void {
    for (const timer of this.timers) timer.refresh();
  }

  async pausedFor<T>(promise: Promise<T>): Promise<T> {
    this.pauses++;
    try {
      return await promise;
    } finally {
      this.pauses--;
      this.renew();
    }
  }
}
