import { UsageError } from "../engine/course/errors.ts";

/** Tells the user what went wrong, and returns the exit status. */
export function reportFault(error: unknown): number {
  if (error instanceof UsageError) console.error(`mcplab: ${error.message}`);
  else console.error("mcplab itself failed. This is no verdict on anyone's code.\n", error);
  return 2;
}
