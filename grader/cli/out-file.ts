import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { diskProblem } from "../engine/course/disk.js";
import { UsageError } from "../engine/course/errors.ts";

/** Writes the file that `--out` names, and any folder above it. */
export function writeOutFile(out: string, content: string | Uint8Array): void {
  try {
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(out, content);
  } catch (error) {
    throw new UsageError(
      diskProblem(error) ?? `${out} cannot be written: ${(error as Error).message}`,
    );
  }
}
