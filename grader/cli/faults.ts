import { setupProblem } from "../engine/build/setup-problems.js";
import { UsageError } from "../engine/course/errors.ts";

/** Tells the user what went wrong, and returns the exit status. */
export function reportFault(error: unknown): number {
  const message = error instanceof UsageError ? error.message : setupProblem(error);
  if (message !== undefined) console.error(`mcplab: ${message}`);
  else console.error("mcplab itself failed. This is no verdict on anyone's code.\n", error);
  return 2;
}
