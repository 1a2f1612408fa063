// The one result type. Every report is a function of it.

import type { Entry } from "../converse/transcript.ts";
import type { Category, Rule } from "../course/lab.ts";
import type { Todo } from "../pick/todos.ts";

export const RESULT_FORMAT = 1;

/** How the message of every check starts when the code could not be run at all. */
export const DOES_NOT_BUILD = "Your code does not build.";

export interface Points {
  score: number;
  max: number;
}

export interface CheckResult extends Points {
  id: string;
  title: string;
  category: Category;
  status: "pass" | "fail" | "warn" | "skip";
  rule: Rule;
  message?: string;
  /** The student's file and line. */
  location?: string;
  /** The label of the unfilled TODO that made it fail. */
  todo?: string;
  /** The TODO that the check is about, in a lab that starts from working code. */
  task?: string;
  /** The code had to be stopped. */
  hung?: boolean;
  transcript?: Entry[];
  /** Position in the transcript of the message at fault. */
  culprit?: number;
  /** What the student's code printed. */
  output?: string;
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

export function freshSeed(): number {
  return Math.floor(Math.random() * 2 ** 31);
}
