import { UsageError } from "../engine/course/errors.ts";
import { VERSIONS } from "../engine/wire/json.ts";
import { Terminal } from "../workbench/call/terminal.ts";
import { readTarget, type TargetOptions } from "../workbench/target.ts";

export interface CallOptions extends TargetOptions {
  revision?: string;
  timeout: number;
  wire?: boolean;
  json?: boolean;
}

export async function call(
  typed: string,
  name: string | undefined,
  words: string[],
  options: CallOptions,
): Promise<void> {
  const { revision, timeout, wire, json } = options;
  if (timeout === 0) throw new UsageError("--timeout must be at least 1 second.");
  const { target } = await readTarget(typed, { ...options, namesTodos: true });
  const era = (["legacy", "modern"] as const).find((each) => VERSIONS[each] === revision);
  const terminal = new Terminal(target, { era, timeout: timeout * 1000, wire, json });
  process.exitCode = await terminal.run(name, words);
}
