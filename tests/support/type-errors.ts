import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { scratch, writeCode } from "./mcplab.ts";

/** What `tsc` says about code that is laid out like `labs/`, a line for each error. */
export async function typeErrors(code): Promise<string[]> {
  const cwd = writeCode(scratch(), code);
  const config = { extends: join(ROOT, "tsconfig.json"), include: ["*/*.ts"], exclude: [] };
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify(config));
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"), "junction");

  const options = { cwd, preferLocal: true, localDir: ROOT, reject: false };
  const { failed, stdout, message } = await execa("tsc", ["--pretty", "false"], options);
  return failed ? (stdout || message).split(/\r?\n(?! )/) : [];
}
