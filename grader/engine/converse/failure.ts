import { clip, fieldsOf, itemsOf, parseJson, textOf } from "../wire/json.ts";

export interface FailureDetails {
  /** Position in the transcript of the message at fault. */
  culprit?: number;
  /** A trace from the student's process, in which to look for their file and line. */
  stack?: string;
  /** The label of the unfilled TODO that ran. */
  todo?: string;
  /** The code had to be stopped: it hung, flooded or ate memory. */
  hung?: boolean;
  /** It kept a core busy until it was stopped, so the machine's load was not the cause. */
  isBusy?: boolean;
  /** The stack is of the moment at which it was stopped. */
  isLoop?: boolean;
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
export function thrown(error: Error): Failure {
  return new Failure(`Your code threw ${describe(error)}.`, { stack: stackOf(error) });
}

export function uncaught(error: unknown, isRejection: boolean): Failure {
  const advice = isRejection ? " It was in a Promise: is an `await` or a `.catch` missing?" : "";
  const message = `Your code threw ${describe(error)}, and nothing caught it.${advice}`;
  return new Failure(message, { stack: stackOf(error) });
}

function describe(error: unknown): string {
  const { name, message } = fieldsOf(error);
  return clip(`${textOf(name)}: ${readable(textOf(message))}`, 300);
}

/** An RpcError is thrown on purpose, so the fault lies not there but where it should have been caught. */
function stackOf(error: unknown): string | undefined {
  const { code, stack } = fieldsOf(error);
  return typeof code === "number" ? undefined : textOf(stack);
}

/** The official SDKs put Zod's whole list of issues, as JSON, into the message of an error. */
export function readable(message: string): string {
  const start = message.search(/\[\s*\{/);
  let [issue] = start < 0 ? [] : itemsOf(parseJson(message.slice(start)));
  if (!issue?.path) return message;
  const path = [...itemsOf(issue.path)];
  // Of a union, the alternative that came nearest.
  while (itemsOf(issue?.errors).length > 0) {
    [issue] =
      itemsOf(issue?.errors)
        .map(itemsOf)
        .sort((a, b) => a.length - b.length)[0] ?? [];
    path.push(...itemsOf(issue?.path));
  }
  const place = path.filter((key) => typeof key !== "object").join(".") || "the value";
  return `${message.slice(0, start)}at ${place}: ${textOf(issue?.message)}`;
}
