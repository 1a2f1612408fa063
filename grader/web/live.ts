import { mkdirSync, watch } from "node:fs";
import type { Tester } from "../engine/converse/tester.ts";
import { labNames, loadLab } from "../engine/course/catalogue.ts";
import { diskProblem } from "../engine/course/disk.js";
import type { Lab } from "../engine/course/lab.ts";
import { workspaceCode } from "../engine/pick/sources.ts";
import { type CheckResult, isMistake } from "../engine/score/result.ts";
import { labScores } from "../learn/lab-scores.ts";
import { currentLabId } from "../learn/next-step.ts";
import { Regrader, retryDelay } from "../learn/regrader.ts";
import { STATE } from "../learn/store.ts";
import { typeErrors } from "../learn/type-errors.ts";
import { currentVerdict, type GradedWork, workFingerprint } from "../learn/verdicts.ts";

export interface LabState {
  /** While a save is being graded, this is still the verdict on the one before. */
  verdict?: GradedWork;
  /** Shown in place of the first failure, until the rest of the lab has been graded. */
  rerun?: CheckResult;
  isGrading: boolean;
  typeErrors: string[];
  trouble?: string;
}

export interface LiveListener {
  /** A page may have become stale. */
  changed(): void;
  /** One check has a new result. A whole page would take longer to draw than that check to run. */
  rerun(lab: Lab, state: LabState): void;
}

/** Long enough for the steps of one atomic write to count as one change. */
const QUIET_MS = 10;
/** A quick verdict needs no "Grading…" before it, and drawing that would only slow it down. */
const GRADING_SHOWS_AFTER_MS = 200;

/** The latest verdicts, so that no page has to wait for the grader. */
export class LiveResults {
  readonly listeners = new Set<LiveListener>();
  private readonly states = new Map<string, LabState>();
  /** The labs that have just had trouble, and are not to be tried again yet. */
  private readonly paused = new Set<string>();
  private readonly regrader: Regrader;
  private timer?: NodeJS.Timeout;

  static async start(): Promise<LiveResults> {
    const live = new LiveResults(await loadLab<Tester>(await currentLabId()));
    // Catches up with what was edited while nothing was watching. A lab's page shows any trouble.
    const others = labNames().filter(({ id }) => id !== live.regrader.lab.id);
    labScores(others).catch(() => {});
    return live;
  }

  private constructor(first: Lab<Tester>) {
    let followed = first;
    this.regrader = new Regrader(first, {
      started: (lab) => {
        this.update(followed, { isGrading: false, rerun: undefined });
        followed = lab;
        this.update(lab, { isGrading: true, typeErrors: [] });
      },
      rerun: (lab, rerun) => this.update(lab, { rerun }),
      verdict: (lab, verdict) => this.settle(lab, verdict),
      typeErrors: (lab, typeErrors) => this.update(lab, { typeErrors }),
      trouble: ({ message }) => this.update(followed, { trouble: message, isGrading: false }),
    });
    // Hints and answers that are given in a terminal show here too.
    const changed = () => this.announce(QUIET_MS);
    try {
      mkdirSync(STATE, { recursive: true });
      watch(STATE, changed).on("error", changed);
    } catch (error) {
      if (!diskProblem(error)) throw error;
    }
  }

  /** Makes this the lab that is being worked on, here and in the terminal. */
  workOn(id: string): void {
    this.regrader.show(id);
  }

  /** Looking at a lab grades it if need be, but does not make it the current one. */
  stateOf(lab: Lab<Tester>): LabState {
    const { verdict, isGrading, trouble } = this.known(lab);
    const isLeftAlone = lab.id === this.regrader.lab.id || isGrading || this.paused.has(lab.id);
    if (!isLeftAlone && (trouble || !isFresh(lab, verdict))) void this.gradeInBackground(lab);
    return this.known(lab);
  }

  private async gradeInBackground(lab: Lab<Tester>): Promise<void> {
    this.update(lab, { isGrading: true, typeErrors: [] });
    try {
      let verdict = await currentVerdict(lab);
      // A save in the meantime must have the last word.
      while (!isFresh(lab, verdict)) verdict = await currentVerdict(lab);
      this.settle(lab, verdict);
      const { score, checks } = verdict.result;
      if (score === 0 && !checks.some(isMistake)) return;
      const errors = await typeErrors(lab, workspaceCode());
      if (this.known(lab).verdict === verdict) this.update(lab, { typeErrors: errors });
    } catch (error) {
      this.paused.add(lab.id);
      // A page that still shows this lab then asks for it again.
      setTimeout(() => this.paused.delete(lab.id) && this.announce(0), retryDelay(error));
      this.update(lab, { trouble: (error as Error).message, isGrading: false });
    }
  }

  private settle(lab: Lab, verdict: GradedWork): void {
    this.update(lab, { verdict, rerun: undefined, isGrading: false, trouble: undefined });
  }

  private known({ id }: Lab): LabState {
    return this.states.get(id) ?? { isGrading: false, typeErrors: [] };
  }

  private update(lab: Lab, change: Partial<LabState>): void {
    this.states.set(lab.id, { ...this.known(lab), ...change });
    if (change.rerun) for (const listener of this.listeners) listener.rerun(lab, this.known(lab));
    else this.announce(change.isGrading ? GRADING_SHOWS_AFTER_MS : QUIET_MS);
  }

  private announce(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const listener of this.listeners) listener.changed();
    }, delay);
  }
}

function isFresh(lab: Lab, verdict: GradedWork | undefined): boolean {
  return verdict?.fingerprint === workFingerprint(lab, workspaceCode());
}
