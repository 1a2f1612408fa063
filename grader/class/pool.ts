import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { ROOT } from "../engine/course/paths.ts";
import type { Job, WorkerMessage, WorkerSetup } from "./worker.ts";

export type JobResult = Exclude<WorkerMessage, { working: true }>;

/** A worker that is silent for this long is stuck, such as in a build that does not end. */
const SILENCE_MS = 10 * 60 * 1000;

/** Worker processes, as many as there are jobs at once. One that fails is replaced. */
export class Pool {
  private readonly setup: WorkerSetup;
  private readonly idle: ChildProcess[] = [];
  private readonly all = new Set<ChildProcess>();

  constructor(setup: WorkerSetup) {
    this.setup = setup;
  }

  async run(job: Job): Promise<JobResult> {
    const worker = this.idle.pop() ?? (await this.startWorker());
    const jobResult = await resultOf(worker, job);
    if ("fault" in jobResult) this.stopWorker(worker);
    else this.idle.push(worker);
    return jobResult;
  }

  close(): void {
    for (const worker of this.all) this.stopWorker(worker);
  }

  private async startWorker(): Promise<ChildProcess> {
    const worker = fork(join(ROOT, "bin/mcplab.js"), ["grade-worker"], {
      cwd: ROOT,
      execArgv: [],
      // esbuild would otherwise spread each small build over cores that are all busy.
      env: { ...process.env, GOMAXPROCS: "1", GOGC: "400" },
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.all.add(worker.on("error", () => {}));
    await Promise.race([once(worker, "message"), once(worker, "exit")]);
    worker.send(this.setup);
    return worker;
  }

  private stopWorker(worker: ChildProcess): void {
    this.all.delete(worker);
    // Asked first, so that it removes its scratch folders. Sandboxes end with it either way.
    worker.kill("SIGTERM");
    setTimeout(() => worker.kill("SIGKILL"), 2000).unref();
  }
}

function resultOf(worker: ChildProcess, job: Job): Promise<JobResult> {
  return new Promise((resolve) => {
    const silence = setTimeout(() => finish({ fault: "Its worker got stuck." }), SILENCE_MS);
    const onMessage = (message: WorkerMessage) =>
      "working" in message ? silence.refresh() : finish(message);
    const onExit = () => finish({ fault: "Its worker ended unexpectedly." });
    function finish(jobResult: JobResult): void {
      clearTimeout(silence);
      worker.off("message", onMessage).off("exit", onExit);
      resolve(jobResult);
    }
    worker.on("message", onMessage).on("exit", onExit);
    worker.send(job, (error) => error && onExit());
  });
}
