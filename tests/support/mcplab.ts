import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { ROOT } from "../../grader/engine/course/paths.ts";
import { writeCode as write } from "../../grader/engine/pick/code.ts";

/**
 * A folder that goes away with the test, or with `scratch(afterAll)` with the file.
 * Its path has a space and an accent, as real ones do.
 */
export function scratch(atEnd = onTestFinished): string {
  const folder = mkdtempSync(join(tmpdir(), "mcplab tést "));
  // A process that was just killed may still finish a write.
  atEnd(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Writes code into a folder laid out like `labs/`. */
export function writeCode(folder: string, code, transform = (text: string) => text): string {
  write(folder, new Map([...code].map(([key, { text }]) => [key, { text: transform(text) }])));
  return folder;
}

/** Runs the real command line, away from the progress of whoever runs the tests. */
export function mcplab(args: string[], { env = {}, root = ROOT, ...options } = {}) {
  return execa(process.execPath, [join(root, "bin/mcplab.js"), ...args], {
    cwd: root,
    reject: false,
    extendEnv: false,
    env: { ...process.env, FORCE_COLOR: undefined, MCPLAB_STATE: scratch(), ...env },
    ...options,
  });
}
