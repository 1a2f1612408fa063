import { setTimeout } from "node:timers/promises";
import type { Tester } from "../engine/converse/tester.ts";
import { labNames, loadLab } from "../engine/course/catalogue.ts";
import type { Lab } from "../engine/course/lab.ts";
import { type Code, folderOf } from "../engine/pick/code.ts";
import { workspaceCode } from "../engine/pick/sources.ts";
import { Sandbox } from "../engine/run/sandbox.ts";
import { SpareSandboxes } from "../engine/run/spares.ts";
import { withConfirmedFile } from "../engine/score/confirm.ts";
import { type CheckResult, firstFailure } from "../engine/score/result.ts";
import { rerunFirstFailure } from "./rerun.ts";
import { watchSaves } from "./saves.ts";
import { typeErrors } from "./type-errors.ts";
import { type GradedWork, judgeWork, remember } from "./verdicts.ts";

export interface RegraderEvents {
  started(lab: Lab<Tester>): void;
  /** The check that failed first before the save, on the new code. It may come before the verdict. */
  rerun(lab: Lab<Tester>, check: CheckResult): void;
  verdict(lab: Lab<Tester>, verdict: GradedWork): void;
  /** Comes some time after the verdict, unless another save comes first. */
  typeErrors(lab: Lab<Tester>, errors: string[]): void;
  /** There is no verdict, through bad input or a fault of the grader. Watching goes on. */
  trouble(error: Error): void;
}

/** For the check that failed, for the whole lab, and for the lab on the reference. */
const SPARE_SANDBOXES = 3;
/** Someone who saves again this soon is still typing, and the compiler would only be in the way. */
const TYPE_CHECK_DELAY_MS = 200;

/** Keeps the verdict on one lab up to date. Watch mode and the web page are both fronts on this. */
export class Regrader {
  lab: Lab<Tester>;
  private readonly events: RegraderEvents;
  private readonly spares = new SpareSandboxes(() => Sandbox.open());
  private readonly stopWatching: () => void;
  private run = new AbortController();
  private latest?: GradedWork;

  constructor(lab: Lab<Tester>, events: RegraderEvents) {
    this.lab = lab;
    this.events = events;
    this.stopWatching = watchSaves({
      saved: (code, changed) => this.regrade(this.labToGrade(changed), () => code),
      unreadable: events.trouble,
    });
    this.show(lab.id);
  }

  /** Makes this the current lab, and grades it. */
  show(id: string): void {
    this.regrade(id, workspaceCode);
  }

  close(): void {
    this.run.abort();
    this.stopWatching();
    this.spares.close();
  }

  /** Follows the learner to another lab, unless the current one builds on what they edited. */
  private labToGrade(changed: string[]): string {
    const mine = [...this.lab.earlier, this.lab].map(({ folder }) => folder);
    const folders = changed.map(folderOf);
    if (folders.some((folder) => mine.includes(folder))) return this.lab.id;
    return (labNames().find(({ folder }) => folders.includes(folder)) ?? this.lab).id;
  }

  /** A newer save ends the run before it, so the last verdict is always on the last save. */
  private regrade(id: string, readCode: () => Code): void {
    this.run.abort();
    this.run = new AbortController();
    const { signal } = this.run;
    this.grade(id, readCode, signal).catch((error) => signal.aborted || this.events.trouble(error));
  }

  private async grade(id: string, readCode: () => Code, signal: AbortSignal): Promise<void> {
    const lab = await loadLab<Tester>(id);
    signal.throwIfAborted();
    this.lab = lab;
    this.events.started(lab);
    const code = readCode();
    const options = { signal, openSandbox: this.spares.take };
    if (this.latest?.result.id === lab.id) {
      const check = await rerunFirstFailure(lab, code, this.latest, options);
      signal.throwIfAborted();
      if (check) this.events.rerun(lab, check);
    }
    const verdict = await judgeWork(lab, code, options);
    signal.throwIfAborted();
    this.latest = verdict;
    remember([verdict], lab.id);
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
    if (firstFailure(result)?.location === firstFailure(verdict.result)?.location) return;
    remember([{ ...verdict, result }], lab.id);
    this.events.verdict(lab, { ...verdict, result });
  }
}
