// The one result type. Every report is a function of it.

import type { Outcome } from "../converse/perform.ts";
import type { Category, Rule } from "../course/lab.ts";
import type { Todo } from "../pick/todos.ts";

export const RESULT_FORMAT = 1;

export interface Points {
  score: number;
  max: number;
}

export interface CheckResult extends Points, Omit<Outcome, "transcript" | "violations"> {
  id: string;
  title: string;
  category: Category;
  rule: Rule;
  /** The TODO that the check is about, in a lab that starts from working code. */
  task?: string;
  transcript?: Outcome["transcript"];
  /** For the wire rules: the id of the check whose conversation this is. */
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

export function firstFailure({ checks }: LabResult): CheckResult | undefined {
  return checks.find(({ status }) => status === "fail");
}

export function freshSeed(): number {
  return Math.floor(Math.random() * 2 ** 31);
}
