// Runs a program inside this process, with a stdin and stdout of its own. The program's modules
// are fresh each time, but its packages stay loaded, which is most of what a real start costs.

import { Console } from "node:console";
import { syncBuiltinESMExports } from "node:module";
import { PassThrough } from "node:stream";
import { pathToFileURL } from "node:url";
import type { ProcessEvents } from "./relay.ts";

const { stdin, stdout, argv } = Object.getOwnPropertyDescriptors(process);
const realConsole = console;
let runs = 0;

/** The program that was started last owns `process.stdin`, `process.stdout` and `console`. */
export function runInPlace(path: string, args: string[], events: ProcessEvents) {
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

export function restoreStdio(): void {
  if (runs === 0) return;
  Object.defineProperties(process, { stdin, stdout, argv });
  globalThis.console = realConsole;
}
