// Runs the student's tests against the servers, once for all the checks of the lab.

import type { Random } from "../../engine/converse/random.ts";
import type { Tester } from "../../engine/converse/tester.ts";
import { clip, show, textOf } from "../../engine/wire/json.ts";
import { interceptExceptions } from "../exceptions.ts";
import type { TestHarness } from "../harness/test-runs.ts";
import { drawStyles, type HuntSetup, type Style, type BugVariant as Variant } from "./setup.ts";
import { failureOf, type TestFailure, Trial } from "./trial.ts";

const MAX_TESTS = 60;

/** Why a test counts for nothing. */
export interface FalseAlarm extends TestFailure {
  test: string;
  trial?: Trial;
}

/** A test that made a bug show, and yet did not catch it. */
export interface NearMiss {
  test: string;
  trial: Trial;
  /** It catches another variant of the bug, so this is the test to mend. */
  isAboutBug: boolean;
  alarm?: FalseAlarm;
}

export class Hunt {
  readonly caught = new Set<Variant>();
  readonly alarms: FalseAlarm[] = [];
  readonly nearMisses = new Map<Variant, NearMiss>();
  /** The unfilled TODOs, by label. */
  readonly todos = new Map<string, unknown>();
  private readonly setup: HuntSetup;
  private readonly random: Random;
  private readonly styles: Style[];
  private names?: string[];
  private started = 0;
  /** Still set at the start of a check only if that test took its process down. */
  private current?: string;
  /** An exception that escaped the current test. */
  private stray?: unknown;

  constructor(setup: HuntSetup, random: Random) {
    this.setup = setup;
    this.random = random;
    this.styles = drawStyles(random, setup.traits);
  }

  /** Runs the tests that have not run yet, so the first check to ask does the work. */
  async finish(t: Tester): Promise<void> {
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
    this.names ??= [await t.harness<TestHarness>().testNames()]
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
    const trials = await this.run(t, index, this.correct());
    // Only a variant that these lines would have made show is worth a run.
    const shown = this.setup.variants.filter((variant) => {
      if (this.caught.has(variant)) return false;
      return trials.find(({ setup }) => fits(setup.style, variant))?.differsWith(variant);
    });
    trials.push(
      ...(await this.run(
        t,
        index,
        shown.flatMap((it) => this.faulty(it, 1)),
      )),
    );
    const candidates = shown.filter((variant) => catches(trials, variant));
    if (candidates.length > 0 && !this.alarmIn(trials, test)) {
      const again = candidates.flatMap((variant) => this.faulty(variant, this.setup.retrials));
      const rounds = Math.ceil((2 * this.setup.retrials) / this.styles.length);
      const correct = Array.from({ length: rounds }, () => this.correct()).flat();
      trials.push(...(await this.run(t, index, [...correct, ...again])));
    }

    const alarm = this.alarmIn(trials, test);
    if (alarm) this.alarms.push(alarm);
    const confirmed = candidates.filter((variant) => catches(trials, variant));
    if (!alarm) for (const variant of confirmed) this.caught.add(variant);
    for (const variant of shown.filter((it) => !this.caught.has(it))) {
      const exposing = trials.filter((it) => it.setup.variant === variant && it.exposesBug);
      const trial = exposing.find(({ failure }) => !failure) ?? exposing[0];
      const earlier = this.nearMisses.get(variant);
      if (!trial || earlier?.alarm || earlier?.isAboutBug) continue;
      const isAboutBug = confirmed.some(({ bug }) => bug === variant.bug);
      this.nearMisses.set(variant, { test, trial, isAboutBug, alarm: trial.failure && alarm });
    }
  }

  private alarmIn(trials: Trial[], test: string): FalseAlarm | undefined {
    const trial = trials.find(({ setup, failure }) => !setup.variant && failure);
    if (trial?.failure) return { test, trial, ...trial.failure };
    if (!this.stray) return undefined;
    const { message, stack } = failureOf(this.stray);
    return { test, stack, message: `${message} Nothing waited for that: is an await missing?` };
  }

  private correct(): Trial[] {
    return this.styles.map((style) => this.trial(style));
  }

  /** Each has the style of a correct server, so that only the bug tells them apart. */
  private faulty(variant: Variant, count: number): Trial[] {
    const styles = this.random.shuffle(this.styles.filter((style) => fits(style, variant)));
    return Array.from({ length: count }, (_, i) =>
      this.trial(styles[i % styles.length] as Style, variant),
    );
  }

  private trial(style: Style, variant?: Variant): Trial {
    return new Trial(this.setup, { style, variant, word: this.random.plainName() });
  }

  private async run(t: Tester, index: number, trials: Trial[]): Promise<Trial[]> {
    if (trials.length === 0) return [];
    const runs = this.random.shuffle(trials).map(({ run }) => run);
    const starting = t.harness<TestHarness>().start(index, runs);
    await t.until(starting, `the test ${show(this.current)}`);
    await t.settle();
    for (const trial of trials) trial.close();
    return trials;
  }
}

function fits(style: Style, { needs = {} }: Variant): boolean {
  return Object.entries(needs).every(([trait, value]) => style[trait] === value);
}

function catches(trials: Trial[], variant: Variant): boolean {
  const faulty = trials.filter(({ setup }) => setup.variant === variant);
  return faulty.every((trial) => trial.failure && trial.exposesBug);
}
