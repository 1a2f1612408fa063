import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { ROOT } from "../engine/course/paths.ts";
import type { Briefing, Job, News } from "./worker.ts";

export type Verdict = Exclude<News, { working: true }>;

/** A worker that is silent for this long is stuck, such as in a build that does not end. */
const SILENCE_MS = 10 * 60 * 1000;

/** Worker processes, as many as there are jobs at once. One that fails is replaced. */
export class Pool {
  private readonly briefing: Briefing;
  private readonly idle: ChildProcess[] = [];
  private readonly all = new Set<ChildProcess>();

  constructor(briefing: Briefing) {
    this.briefing = briefing;
  }

  async run(job: Job): Promise<Verdict> {
    const worker = this.idle.pop() ?? (await this.hire());
    const verdict = await verdictOf(worker, job);
    if ("fault" in verdict) this.dismiss(worker);
    else this.idle.push(worker);
    return verdict;
  }

  close(): void {
    for (const worker of this.all) this.dismiss(worker);
  }

  private async hire(): Promise<ChildProcess> {
    const worker = fork(join(ROOT, "bin/mcplab.js"), ["grade-worker"], {
      cwd: ROOT,
      execArgv: [],
      // esbuild would otherwise spread each small build over cores that are all busy.
      env: { ...process.env, GOMAXPROCS: "1", GOGC: "400" },
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.all.add(worker.on("error", () => {}));
    await Promise.race([once(worker, "message"), once(worker, "exit")]);
    worker.send(this.briefing);
    return worker;
  }

  private dismiss(worker: ChildProcess): void {
    this.all.delete(worker);
    // Asked first, so that it removes its scratch folders. Sandboxes end with it either way.
    worker.kill("SIGTERM");
    setTimeout(() => worker.kill("SIGKILL"), 2000).unref();
  }
}

function verdictOf(worker: ChildProcess, job: Job): Promise<Verdict> {
  return new Promise((resolve) => {
    const silence = setTimeout(() => finish({ fault: "Its worker got stuck." }), SILENCE_MS);
    const onNews = (news: News) => ("working" in news ? silence.refresh() : finish(news));
    const onExit = () => finish({ fault: "Its worker ended unexpectedly." });
    function finish(verdict: Verdict): void {
      clearTimeout(silence);
      worker.off("message", onNews).off("exit", onExit);
      resolve(verdict);
    }
    worker.on("message", onNews).on("exit", onExit);
    worker.send(job, (error) => error && onExit());
  });
}
