// What this copy of the course lacks, if it is a handout.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "./errors.ts";
import { FINAL_QUESTIONS, LOCK_FILE, ROOT } from "./paths.ts";

let lock: { references?: unknown; unreleased?: unknown } | undefined;

function ownLock(): NonNullable<typeof lock> {
  try {
    lock ??= JSON.parse(readFileSync(join(ROOT, LOCK_FILE), "utf8").trim());
  } catch {
    // A clone has no such file, and only `update` needs one that is whole.
  }
  lock ??= {};
  return lock;
}

export function isHandout(): boolean {
  return Array.isArray(ownLock().references);
}

/** The folders of the labs that a later handout brings. */
export function unreleasedFolders(): string[] {
  const { unreleased } = ownLock();
  return Array.isArray(unreleased) ? unreleased.map(String) : [];
}

export function hasFinal(): boolean {
  return existsSync(join(ROOT, FINAL_QUESTIONS));
}

export const HOW_TO_UPDATE =
  "Bring in your instructor's next handout with: node mcplab update FROM";

export function notOutYet(what: string): string {
  return `${what} is not out yet. ${HOW_TO_UPDATE}`;
}

/** A handout lacks the references, and the packages that only these commands need. */
export function refuseInHandout(command: string): void {
  if (!isHandout()) return;
  throw new UsageError(
    `This is a handout, which has no \`${command}\`. An instructor runs that in their own copy of the kit, the one with solutions/. To score your own work: node mcplab check`,
  );
}
