import { bundleLab } from "../build/bundle.ts";
import type { Tester } from "../converse/tester.ts";
import type { Lab } from "../course/lab.ts";
import { type Code, codeOf, overlay } from "../pick/code.ts";
import { referenceCode } from "../pick/sources.ts";
import { unfilledTodos } from "../pick/todos.ts";
import { handled } from "../run/channel.ts";
import { attempt, type GradeOptions, type Outcomes } from "./attempt.ts";
import { scoreChecks } from "./points.ts";
import { type LabResult, total } from "./result.ts";

/** The student's lab on the reference for the earlier labs. It does no work until it is asked. */
export class SecondAttempt {
  private readonly lab: Lab<Tester>;
  private readonly code: Code;
  private readonly options: GradeOptions;
  private readonly isEarlierUnfinished: boolean;
  private bundle?: ReturnType<typeof bundleLab>;
  private whole?: Promise<Outcomes>;

  /** There is none unless a reference is at hand, and differs from the student's earlier labs. */
  static ifUseful(lab: Lab<Tester>, own: Code, options: GradeOptions): SecondAttempt | undefined {
    if (lab.ownCodeOnly || lab.earlier.length === 0) return undefined;
    const standIns = codeOf(referenceCode(), lab.earlier);
    const differs = [...standIns].some(([key, { text }]) => own.get(key)?.text !== text);
    return differs ? new SecondAttempt(lab, own, standIns, options) : undefined;
  }

  private constructor(lab: Lab<Tester>, own: Code, standIns: Code, options: GradeOptions) {
    this.lab = lab;
    this.code = overlay(own, standIns);
    this.options = options;
    this.isEarlierUnfinished = lab.earlier.some((each) => unfilledTodos(own, each).length > 0);
  }

  /**
   * Gets ready while the first attempt is still failing. It starts in full, and says so, if the
   * earlier labs are the likely cause or if hangs make waiting in turn too long.
   */
  prepare(soFar: Outcomes): boolean {
    this.build();
    if (this.isEarlierUnfinished || [...soFar.values()].some(({ hung }) => hung)) this.outcomes();
    return this.whole !== undefined;
  }

  /** Only a check that failed can gain, so those are tried first. Mostly none does. */
  async mightGain(first: Outcomes, { checks }: LabResult): Promise<boolean> {
    const failed = checks.filter(({ status }) => status === "fail").map(({ id }) => id);
    // The wire rules, and what a starter keeps, depend on all the other checks.
    const needsAll = failed.some((id) => first.get(id)?.status !== "fail");
    if (this.whole || this.isEarlierUnfinished || needsAll) return true;
    return [...(await this.run(failed)).values()].some(({ status }) => status !== "fail");
  }

  /** On a tie, the report that is about this lab is the more useful one. */
  async beats(ownScore: number): Promise<boolean> {
    const { score } = total(scoreChecks(this.lab, await this.outcomes()));
    return score === ownScore ? this.isEarlierUnfinished : score > ownScore;
  }

  outcomes(): Promise<Outcomes> {
    this.whole ??= handled(this.run(this.options.only));
    return this.whole;
  }

  private build(): ReturnType<typeof bundleLab> {
    this.bundle ??= handled(bundleLab(this.lab, this.code));
    return this.bundle;
  }

  private run(only: GradeOptions["only"]): Promise<Outcomes> {
    return attempt(this.lab, this.code, { ...this.options, only, prebuilt: this.build() });
  }
}
