import { compile } from "../../grader/learn/type-errors.ts";

/** What `tsc` says about code that is laid out like `labs/`, a line for each error. */
export async function typeErrors(code): Promise<string[]> {
  const { failed, stdout, message } = await compile(code, "**/*.ts");
  return failed ? (stdout || message).split(/\r?\n(?! )/) : [];
}
