// For a lab that runs many pieces of student code in one check, and judges each by itself.

import { Failure } from "../engine/converse/failure.ts";
import type { Tester } from "../engine/converse/tester.ts";
import { fieldsOf, textOf } from "../engine/wire/json.ts";

interface Listeners {
  /** An unfilled TODO ran. `t.diagnostic(report)` ends any check with it, as would have happened. */
  todo(label: string, report: unknown): void;
  /** An exception that nothing caught. */
  uncaught(error: unknown): void;
}

/** For the rest of this check, these go to the listeners, and do not end the check. */
export function interceptExceptions(t: Tester, { todo, uncaught }: Listeners): void {
  t.sandbox.events = {
    ...t.sandbox.events,
    diagnostic(report) {
      const { kind, message } = fieldsOf(report);
      if (kind === "todo") todo(textOf(message).replace("TODO ", ""), report);
    },
    crash: uncaught,
  };
}

/** Fails the check. The report points at the student's file and line in this stack trace. */
export function failAt(stack: string | undefined, message: string): never {
  throw new Failure(message, { stack });
}
