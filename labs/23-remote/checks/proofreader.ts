// A proofreader that takes as long as the check wants.

import { type Deferred, deferred, type Json, type Tester, textOf } from "../../../grader/author.ts";
import type { Draft } from "../settings.ts";

interface Job {
  started: Deferred<(remarks: string) => unknown>;
  stopped: Deferred<void>;
  isStopped: boolean;
}

export class Proofreader {
  private readonly t: Tester;
  private readonly jobs = new Map<string, Job>();
  /** When set, each text is answered at once, with the text itself. */
  isInstant = false;

  constructor(t: Tester) {
    this.t = t;
  }

  /** For the harness. */
  readonly hooks = {
    started: (text: Json, finish: (remarks: string) => unknown) => {
      if (this.isInstant) finish(textOf(text));
      else this.job(textOf(text)).started.put(finish);
    },
    stopped: (text: Json) => {
      const job = this.job(textOf(text));
      job.isStopped = true;
      job.stopped.put();
    },
  };

  /** Waits until it has been given this draft. Returns the function that ends that work. */
  async started({ text }: Draft): Promise<() => unknown> {
    const given = this.job(text).started.value;
    const finish = await this.t.until(given, "proofread_drafts to give the proofreader a draft");
    return () => {
      this.t.note("the proofreader finishes a draft");
      return finish(text);
    };
  }

  stopped({ text }: Draft): Promise<void> {
    return this.t.until(this.job(text).stopped.value, "the cancellation to stop the proofreader");
  }

  isStopped({ text }: Draft): boolean {
    return this.job(text).isStopped;
  }

  private job(text: string): Job {
    const job = this.jobs.get(text) ?? {
      started: deferred(),
      stopped: deferred(),
      isStopped: false,
    };
    this.jobs.set(text, job);
    return job;
  }
}
