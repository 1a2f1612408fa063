import { clip } from "../wire/json.ts";

export interface FailureDetails {
  /** Position in the transcript of the message at fault. */
  culprit?: number;
  /** A trace from the student's process, in which to look for their file and line. */
  stack?: string;
  /** The label of the unfilled TODO that ran. */
  todo?: string;
  /** The code had to be stopped: it hung, flooded or ate memory. */
  hung?: boolean;
}

/** The student's code did wrong. Any other exception in a check is the grader's fault. */
export class Failure extends Error {
  readonly details: FailureDetails;

  constructor(message: string, details: FailureDetails = {}) {
    super(message);
    this.details = details;
  }
}

/** The check cannot apply. */
export class Skip extends Error {}

/** The failure for an exception in the student's process. */
export function thrown(error: Error, sequel = ""): Failure {
  const what = clip(`${error?.name}: ${error?.message}`, 300);
  return new Failure(`Your code threw ${what}${sequel}.`, { stack: String(error?.stack) });
}
