// The one result type. Every report is a function of it.

import type { Outcome } from "../converse/perform.ts";
import type { Category, Rule } from "../course/lab.ts";
import type { Todo } from "../pick/todos.ts";

export const RESULT_FORMAT = 1;

export interface Points {
  score: number;
  max: number;
}

export interface CheckResult
  extends Points,
    Pick<
      Outcome,
      | "status"
      | "message"
      | "cause"
      | "location"
      | "todo"
      | "hung"
      | "isBusy"
      | "culprit"
      | "output"
    > {
  id: string;
  title: string;
  category: Category;
  rule: Rule;
  /** The lab is still as it was handed out. A starter that works has no unfilled TODO to show that. */
  untouched?: boolean;
  /** It tries awkward cases. */
  awkward?: boolean;
  /** The place in the skeleton that the check is about: "A1 respond". */
  about?: string;
  /** The TODO that the check is about, in a lab that starts from working code. */
  task?: string;
  transcript?: Outcome["transcript"];
  /** The function and the TODO at `location`: "handle (TODO A1)". */
  within?: string;
  /** For a check that the grader adds: the id of the check whose conversation this is. */
  seenIn?: string;
  /** In a lab that was graded on the reference: the same check on the student's own earlier labs. */
  onOwnCode?: CheckResult;
}

export interface LabResult extends Points {
  id: string;
  folder: string;
  title: string;
  categories: Partial<Record<Category, Points>>;
  checks: CheckResult[];
  /** Whose code stood in for the earlier labs. */
  earlierLabs: "own" | "reference";
  /** An earlier lab that fails and has no reference here. The score is then a lower bound. */
  blockedBy?: string;
  /** The lab asks for a design of the student's own, and this is the kit's example. */
  isCopy?: boolean;
  /** Unfilled TODOs, the next one first. */
  todos: Todo[];
  /** The code had to be stopped in some check, on either version of the earlier labs. */
  hung?: boolean;
}

export interface Result extends Points {
  format: typeof RESULT_FORMAT;
  seed: number;
  labs: LabResult[];
}

export function total(parts: readonly Points[]): Points {
  return {
    score: parts.reduce((sum, { score }) => sum + score, 0),
    max: parts.reduce((sum, { max }) => sum + max, 0),
  };
}

export function isFull({ score, max }: Points): boolean {
  return score === max;
}

/** True if it ran, and failed on code that the student wrote. */
export function isMistake({ status, todo, cause }: CheckResult): boolean {
  return status === "fail" && !todo && cause !== "not-run" && cause !== "nothing-new";
}

/** The failure to begin with. One slip may fail many checks, so of those it is the shortest. */
export function firstFailure({ checks }: LabResult): CheckResult | undefined {
  const [first, ...rest] = checks.filter(({ status }) => status === "fail");
  if (!first || first.todo) return first;
  const length = ({ transcript = [] }: CheckResult) =>
    transcript.filter((it) => !it.routine).length;
  const isAlike = (check: CheckResult) =>
    check.location === first.location &&
    check.cause === first.cause &&
    !check.awkward &&
    !check.seenIn;
  return [first, ...rest.filter(isAlike)].sort((a, b) => length(a) - length(b))[0];
}

export function copyNotice({ folder }: Pick<LabResult, "folder">): string {
  return `The work on ${folder} is a copy of the kit's example, but the lab asks for a design of one's own.`;
}

export function freshSeed(): number {
  return Math.floor(Math.random() * 2 ** 31);
}
