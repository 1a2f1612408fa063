import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../engine/course/errors.ts";
import type { LabName } from "../engine/course/lab.ts";
import { LABS } from "../engine/course/paths.ts";
import { type Code, codeOf, readCode, writeCode } from "../engine/pick/code.ts";
import { skeletonCode, workspaceCode } from "../engine/pick/sources.ts";
import { STATE } from "./store.ts";

const BACKUPS = join(STATE, "backups");

/** Puts the lab's skeleton back. Returns where the work went, if there was any. */
export function resetLab(lab: LabName): string | undefined {
  return replaceWork(lab, codeOf(skeletonCode(), [lab]));
}

/** Brings the latest backup back. What it replaces is backed up in turn. */
export function restoreLab(lab: LabName): { restored: string; backup?: string } {
  const folder = join(BACKUPS, lab.id);
  const age = (path: string) => statSync(path).mtimeMs;
  const all = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  const restored = all
    .filter((it) => statSync(it).isDirectory())
    .sort((a, b) => age(b) - age(a))[0];
  if (!restored) throw new UsageError(`There is no backup of ${lab.folder}.`);
  const files = [...readCode(restored)].map(
    ([key, file]) => [`${lab.folder}/${key}`, file] as const,
  );
  return { restored, backup: replaceWork(lab, new Map(files)) };
}

function replaceWork(lab: LabName, replacement: Code): string | undefined {
  const work = codeOf(workspaceCode(), [lab]);
  const skeleton = codeOf(skeletonCode(), [lab]);
  // Helper files stay where they are, so only what gets overwritten can be lost.
  const isSafe = [...replacement].every(([key, { text }]) =>
    [undefined, text, skeleton.get(key)?.text].includes(work.get(key)?.text),
  );
  const backup = isSafe ? undefined : backUp(lab, work);
  writeCode(LABS, replacement);
  return backup;
}

function backUp(lab: LabName, work: Code): string {
  mkdirSync(join(BACKUPS, lab.id), { recursive: true });
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  const folder = mkdtempSync(join(BACKUPS, lab.id, `${time}-`));
  for (const [key, { path }] of work) {
    const copy = join(folder, key.slice(lab.folder.length));
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(path, copy);
  }
  return folder;
}
