// Runs first in every bundle of student code.

import { ChildProcess } from "node:child_process";
import { DIAGNOSTIC_PREFIX, type Diagnostic } from "./diagnostics.ts";

function report(kind: Diagnostic["kind"], { message, name, stack = "" }: Error): void {
  const diagnostic: Diagnostic = {
    kind,
    message: kind === "todo" ? message : `${name}: ${message}`,
    stack,
  };
  if (globalThis.__mcplabDiagnostic) globalThis.__mcplabDiagnostic(diagnostic);
  else process.stderr.write(`${DIAGNOSTIC_PREFIX}${JSON.stringify(diagnostic)}\n`);
}

/** Reports itself, so that a `catch` cannot turn an unfilled TODO into a passable error reply. */
export class __Todo extends Error {
  constructor(message: string) {
    super(message);
    report("todo", this);
  }
}

/** Remembers where a bug was, although the wire shows only "Internal error". */
export function __caught(error: unknown): void {
  // By name, since a view's errors are of its own classes.
  const bugs = ["TypeError", "ReferenceError", "RangeError"];
  if (error instanceof Error && bugs.includes(error.name)) report("caught", error);
}

// A Promise would go on the wire as {}, which says nothing of the missing `await`.
for (const name of ["toJSON", "toString"]) {
  Object.defineProperty(Promise.prototype, name, {
    configurable: true,
    writable: true,
    value() {
      report("promise", new Error());
      return "[object Promise]";
    },
  });
}

// The student's frame may lie under many of a package's.
Error.stackTraceLimit = 30;

// A detached process would leave the process group, and so outlive the run.
const prototype = ChildProcess.prototype as unknown as { spawn(options: object): unknown };
const spawn = prototype.spawn;
prototype.spawn = function (options) {
  return spawn.call(this, { ...options, detached: false });
};
