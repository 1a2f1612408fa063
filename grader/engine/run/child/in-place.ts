// Runs a program inside this process, with a stdin and stdout of its own. The program's modules
// are fresh each time, but its packages stay loaded, which is most of what a real start costs.

import { Console } from "node:console";
import { syncBuiltinESMExports } from "node:module";
import { PassThrough } from "node:stream";
import { pathToFileURL } from "node:url";
import type { Launch, ProcessEvents } from "./relay.ts";

const { stdin, stdout, argv } = Object.getOwnPropertyDescriptors(process);
const realConsole = console;
const realFolder = process.cwd();
/** The variables that the last program was given, with the values that they had before. */
let replaced: [name: string, value: string | undefined][] = [];
let runs = 0;

/** What a program is started with. `env` adds to the variables that it inherits. */
export type Start = Partial<Omit<Launch, "command">>;

/** The program that was started last owns `console`, and the streams, variables and folder of `process`. */
export function runInPlace(
  path: string,
  { args = [], env = {}, cwd }: Start,
  events: ProcessEvents,
) {
  restoreProcess();
  if (runs === 1) optimiseLater();
  replaced = Object.keys(env).map((name) => [name, process.env[name]]);
  Object.assign(process.env, env);
  if (cwd) process.chdir(cwd);
  const input = new PassThrough();
  const output = new PassThrough().on("data", (chunk) => events.stdout(chunk));
  Object.defineProperties(process, {
    stdin: { value: input, configurable: true },
    stdout: { value: Object.assign(output, { fd: 1 }), configurable: true },
    argv: { value: [process.execPath, path, ...args], configurable: true },
  });
  globalThis.console = new Console(output, process.stderr);
  syncBuiltinESMExports();
  // If this rejects, nothing catches it, and so it is reported as the program's crash.
  void import(`${pathToFileURL(path).href}?${++runs}`);
  return {
    write: (chunk: Uint8Array | string) => void input.write(chunk),
    end: () => void input.end(),
    kill: () => void output.destroy(),
  };
}

export function restoreProcess(): void {
  if (runs === 0) return;
  Object.defineProperties(process, { stdin, stdout, argv });
  globalThis.console = realConsole;
  process.chdir(realFolder);
  for (const [name, value] of replaced.splice(0)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}

/**
 * Node 20 optimises code early, on other cores, and most of that is lost with each program's modules.
 * A changed flag makes V8 refuse code caches, so this must wait until the packages are loaded.
 */
function optimiseLater(): void {
  if (!process.versions.node.startsWith("20.")) return;
  process.getBuiltinModule("node:v8").setFlagsFromString("--interrupt-budget=2000000");
}
