import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";

export { hostConfig } from "../host-entry.ts";

/** Puts a script at `path` that runs the student's built server. */
export function install(path: string, program: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `import ${JSON.stringify(pathToFileURL(program).href)};\n`);
}
