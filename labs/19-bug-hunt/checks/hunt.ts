// Runs the student's tests against the servers, once for all the checks of the lab.

import {
  clip,
  interceptExceptions,
  type Random,
  show,
  type Tester,
  textOf,
} from "../../../grader/author.ts";
import { BUG_IDS, BUGS, type Bug, type BugId } from "./bugs.ts";
import type * as Harness from "./harness.ts";
import { drawStyles, type Style } from "./styles.ts";
import { failureOf, type TestFailure, Trial } from "./trial.ts";

export const MAX_TESTS = 60;

// A possible catch is tried again on this many faulty servers, shuffled among twice as many
// correct ones. A test that guesses gets all of those right less than once in 18,000 times.
const RETRIALS = 6;

/** Why a test counts for nothing. */
export interface FalseAlarm extends TestFailure {
  test: string;
  trial?: Trial;
}

/** A test that made a bug show, and yet did not catch it. */
export interface NearMiss {
  test: string;
  trial: Trial;
  alarm?: FalseAlarm;
}

export class Hunt {
  readonly caught = new Map<BugId, string>();
  readonly alarms: FalseAlarm[] = [];
  readonly nearMisses = new Map<BugId, NearMiss>();
  /** The unfilled TODOs, by label. */
  readonly todos = new Map<string, unknown>();
  private readonly random: Random;
  private readonly styles: Style[];
  private names?: string[];
  private started = 0;
  /** Still set at the start of a check only if that test took its process down. */
  private current?: string;
  /** An exception that escaped the current test. */
  private stray?: unknown;

  private constructor(random: Random) {
    this.random = random;
    this.styles = drawStyles(random);
  }

  private static readonly begin = (random: Random) => new Hunt(random);

  /** The finished hunt. The first check to ask does the work. */
  static async of(t: Tester): Promise<Hunt> {
    const hunt = t.shared(Hunt.begin);
    await t.transcript.routine(() => hunt.finish(t));
    return hunt;
  }

  private async finish(t: Tester): Promise<void> {
    if (this.current !== undefined) {
      this.alarms.push({ test: this.current, message: "It hung, or ended its process." });
      this.current = undefined;
    }
    // An unfilled TODO or a stray exception would end the check. Here it costs only its own test.
    interceptExceptions(t, {
      todo: (label, report) => this.todos.set(label, report),
      uncaught: (error) => {
        this.stray ??= error;
      },
    });
    this.names ??= [await t.harness<typeof Harness>().testNames()]
      .flat()
      .map((name) => clip(textOf(name), 80));
    const { length } = this.names;
    t.assert(length <= MAX_TESTS, `You have ${length} tests, and the limit is ${MAX_TESTS}.`);

    for (const name of this.names.slice(this.started)) {
      t.note(`Running the test ${show(name)}`);
      this.current = name;
      await this.judge(t, this.started++, name);
      this.current = undefined;
    }
  }

  private async judge(t: Tester, index: number, test: string): Promise<void> {
    this.stray = undefined;
    const remaining = BUG_IDS.filter((bug) => !this.caught.has(bug));
    const trials = await this.run(t, index, [
      ...this.correct(),
      ...remaining.flatMap((bug) => this.faulty(bug, 1)),
    ]);
    const candidates = remaining.filter((bug) => catches(trials, bug));
    if (candidates.length > 0 && !this.alarmIn(trials, test)) {
      const again = candidates.flatMap((bug) => this.faulty(bug, RETRIALS));
      trials.push(...(await this.run(t, index, [...this.correct(), ...this.correct(), ...again])));
    }

    const alarm = this.alarmIn(trials, test);
    if (alarm) this.alarms.push(alarm);
    for (const bug of remaining) {
      const wouldCatch = catches(trials, bug);
      if (wouldCatch && !alarm) this.caught.set(bug, test);
      const exposing = trials.filter((trial) => trial.setup.bug === bug && trial.exposesBug);
      const trial = exposing.find(({ failure }) => !failure) ?? exposing[0];
      if (!trial || this.nearMisses.get(bug)?.alarm) continue;
      this.nearMisses.set(bug, { test, trial, alarm: trial.failure && alarm });
    }
  }

  private alarmIn(trials: Trial[], test: string): FalseAlarm | undefined {
    const trial = trials.find(({ setup, failure }) => !setup.bug && failure);
    if (trial?.failure) return { test, trial, ...trial.failure };
    if (!this.stray) return undefined;
    const { message, stack } = failureOf(this.stray);
    return { test, stack, message: `${message} Nothing waited for that: is an await missing?` };
  }

  private correct(): Trial[] {
    return this.styles.map((style) => this.trial(style));
  }

  /** Each has the style of a correct server, so that only the bug tells them apart. */
  private faulty(bug: BugId, count: number): Trial[] {
    const { needs = {} }: Bug = BUGS[bug];
    const fits = (style: Style) =>
      Object.entries(needs).every(([trait, value]) => style[trait as keyof Style] === value);
    const styles = this.random.shuffle(this.styles.filter(fits));
    return Array.from({ length: count }, (_, i) =>
      this.trial(styles[i % styles.length] as Style, bug),
    );
  }

  private trial(style: Style, bug?: BugId): Trial {
    return new Trial({ style, bug, word: this.random.name() });
  }

  private async run(t: Tester, index: number, trials: Trial[]): Promise<Trial[]> {
    const runs = this.random.shuffle(trials).map(({ run }) => run);
    const starting = t.harness<typeof Harness>().start(index, runs);
    await t.until(starting, `the test ${show(this.current)}`);
    await t.settle();
    for (const trial of trials) trial.close();
    return trials;
  }
}

function catches(trials: Trial[], bug: BugId): boolean {
  const faulty = trials.filter(({ setup }) => setup.bug === bug);
  return faulty.every((trial) => trial.failure && trial.exposesBug);
}
