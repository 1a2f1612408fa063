import { setTimeout } from "node:timers/promises";
import type { Tester } from "../engine/converse/tester.ts";
import { labNames, loadLab } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import type { Lab } from "../engine/course/lab.ts";
import { type Code, folderOf } from "../engine/pick/code.ts";
import { workspaceCode } from "../engine/pick/sources.ts";
import { Sandbox } from "../engine/run/sandbox.ts";
import { SpareSandboxes } from "../engine/run/spares.ts";
import { withConfirmedFile } from "../engine/score/confirm.ts";
import { onFirstHang } from "../engine/score/grade.ts";
import { type CheckResult, firstFailure, isFull } from "../engine/score/result.ts";
import { progress, setCurrent } from "./progress.ts";
import { rerunFirstFailure } from "./rerun.ts";
import { watchSaves } from "./saves.ts";
import { typeErrors } from "./type-errors.ts";
import { type GradedWork, judgeWork, remember } from "./verdicts.ts";

export interface RegraderEvents {
  started(lab: Lab<Tester>): void;
  /** Before the verdict: the check that failed first before the save, on the new code, or one that hangs. */
  rerun(lab: Lab<Tester>, check: CheckResult): void;
  verdict(lab: Lab<Tester>, verdict: GradedWork): void;
  /** Comes some time after the verdict, unless another save comes first. */
  typeErrors(lab: Lab<Tester>, errors: string[]): void;
  /** There is no verdict, through bad input or a fault of the grader. It is tried again. */
  trouble(error: Error): void;
}

/** For the check that failed, for the whole lab, and for the lab on the reference. */
const SPARE_SANDBOXES = 3;
/** Someone who saves again this soon is still typing, and the compiler would only be in the way. */
const TYPE_CHECK_DELAY_MS = 200;

/** The cause may go away without a save. Bad input is found at once, and a fault may take a whole run. */
export function retryDelay(trouble: unknown): number {
  return trouble instanceof UsageError ? 1000 : 10_000;
}

/** Keeps the verdict on one lab up to date. Watch mode and the web page are both fronts on this. */
export class Regrader {
  lab: Lab<Tester>;
  private readonly events: RegraderEvents;
  private readonly spares = new SpareSandboxes(() => Sandbox.open());
  private readonly stopWatching: () => void;
  private run = new AbortController();
  private latest?: GradedWork;
  /** The folders in which a file was saved after their last verdict. */
  private readonly ungraded = new Set<string>();

  constructor(lab: Lab<Tester>, events: RegraderEvents) {
    this.lab = lab;
    this.events = events;
    this.stopWatching = watchSaves({
      saved: (code, changed) => {
        const folders = changed.map(folderOf);
        for (const folder of folders) this.ungraded.add(folder);
        const id = this.labToGrade(folders);
        this.regrade(id ?? this.lab.id, () => code, id);
      },
      unreadable: () => this.regrade(this.lab.id, workspaceCode),
    });
    this.regrade(lab.id, workspaceCode);
  }

  /** Makes this the current lab, and grades it. */
  show(id: string): void {
    setCurrent(id);
    this.regrade(id, workspaceCode);
  }

  close(): void {
    this.run.abort();
    this.stopWatching();
    this.spares.close();
  }

  /** The lab in which the learner saved. Undefined if the files belong to no lab. */
  private labToGrade(folders: string[]): string | undefined {
    const { id, folder, earlier, ownCodeOnly } = this.lab;
    if (folders.includes(folder)) return id;
    const saved = labNames().find((it) => folders.includes(it.folder));
    // Work on the capstone means mending earlier labs whose own checks all pass.
    if (ownCodeOnly && saved && earlier.some((it) => it.id === saved.id)) {
      const points = progress.read().labs[saved.id];
      if (points && isFull(points)) return id;
    }
    return saved?.id;
  }

  /**
   * A newer save ends the run before it, so the last verdict is always on the last save.
   * `current` is stored with the verdict, as the lab that is being worked on.
   */
  private async regrade(id: string, readCode: () => Code, current?: string): Promise<void> {
    this.run.abort();
    this.run = new AbortController();
    const { signal } = this.run;
    try {
      await this.grade(id, readCode, signal, current);
    } catch (error) {
      if (signal.aborted) return;
      this.events.trouble(error as Error);
      await setTimeout(retryDelay(error), undefined, { ref: false });
      if (!signal.aborted) void this.regrade(id, workspaceCode, current);
    }
  }

  private async grade(
    id: string,
    readCode: () => Code,
    signal: AbortSignal,
    current?: string,
  ): Promise<void> {
    const lab = await loadLab<Tester>(id);
    signal.throwIfAborted();
    this.lab = lab;
    this.events.started(lab);
    const code = readCode();
    const options = { signal, openSandbox: this.spares.take };
    const latest = this.latest?.result.id === lab.id ? this.latest : undefined;
    const rerun = latest && (await rerunFirstFailure(lab, code, latest, options));
    signal.throwIfAborted();
    if (rerun) this.events.rerun(lab, rerun);
    const onHang = onFirstHang((_lab, hung) => {
      if (rerun?.status !== "fail") this.events.rerun(lab, hung);
    });
    const verdict = await judgeWork(lab, code, { ...options, onHang });
    signal.throwIfAborted();
    this.latest = verdict;
    this.ungraded.delete(lab.folder);
    remember([verdict], current);
    this.events.verdict(lab, verdict);

    this.spares.fill(SPARE_SANDBOXES);
    await setTimeout(TYPE_CHECK_DELAY_MS, undefined, { signal });
    const errors = await typeErrors(lab, code, signal);
    signal.throwIfAborted();
    this.events.typeErrors(lab, errors);

    const result = await withConfirmedFile(lab, code, verdict.result, {
      seed: verdict.seed,
      signal,
    });
    signal.throwIfAborted();
    if (firstFailure(result)?.location !== firstFailure(verdict.result)?.location) {
      remember([{ ...verdict, result }]);
      this.events.verdict(lab, { ...verdict, result });
    }
    await this.scoreOtherSaves(code, signal);
  }

  /** One save can change several labs, and a save in one can interrupt the grading of another. */
  private async scoreOtherSaves(code: Code, signal: AbortSignal): Promise<void> {
    for (const { id, folder } of labNames()) {
      if (!this.ungraded.has(folder)) continue;
      // Its trouble is not this lab's, and shows when the learner goes there.
      const verdict = await loadLab<Tester>(id)
        .then((lab) => judgeWork(lab, code, { signal }))
        .catch(() => undefined);
      signal.throwIfAborted();
      if (verdict) remember([verdict]);
      this.ungraded.delete(folder);
    }
  }
}
