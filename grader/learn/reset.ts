// Starting a lab again, and going back. The terminal and the web page show the same messages.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { LAB_DEFINITION } from "../engine/course/catalogue.ts";
import { diskProblem, moveIntoPlace } from "../engine/course/disk.js";
import { UsageError } from "../engine/course/errors.ts";
import type { LabName } from "../engine/course/lab.ts";
import { displayPath, LABS } from "../engine/course/paths.ts";
import { readWork } from "../engine/pick/code.ts";
import { backupsOf, makeBackup, readBackup } from "./backups.ts";
import { deletedOwnFiles, type LabFiles, skeletonFiles } from "./lab-files.ts";

export interface ResetResult {
  /** False if the files were like that already. */
  changed: boolean;
  /** Where the work that was replaced is now, if there was any. */
  backup?: string;
  /** A sentence on each line. */
  message: string;
}

/** Puts the lab's skeleton back. */
export function resetLab(lab: LabName): ResetResult {
  const { changed, backup } = replaceWork(lab, skeletonFiles(lab));
  const where = backup ? `\nYour work is in ${displayPath(backup)}` : "";
  const message = `${lab.folder} is a skeleton again.${where}`;
  return { changed, backup, message };
}

/** Brings a backup back, by default the newest. What it replaces is backed up in turn. */
export function restoreLab(lab: LabName, number?: number): ResetResult {
  const all = backupsOf(lab);
  const chosen = number === undefined ? all.findLast((it) => it.isComplete) : all[number - 1];
  if (!chosen) {
    const which =
      number !== undefined ? `backup ${number}` : all.length > 0 ? "complete backup" : "backup";
    throw new UsageError(`There is no ${which} of ${lab.folder}.`);
  }
  const [path, lacks] = [displayPath(chosen.path), chosen.lacks.join(", ")];
  if (!chosen.isComplete) {
    throw new UsageError(`${path} is incomplete: it has no ${lacks}. Copy from it what you need.`);
  }

  const { changed, backup } = replaceWork(lab, readBackup(chosen));
  const done = lacks
    ? `The files of ${path} are back in ${lab.folder}. That backup has no ${lacks}.`
    : `${lab.folder} is back as it was in ${path}`;
  const where = backup ? `\nWhat it replaced is in ${displayPath(backup)}` : "";
  return { changed, backup, message: done + where };
}

/** Whatever else the kit handed out and is gone comes back too. Helper files stay where they are. */
function replaceWork(lab: LabName, replacement: LabFiles): Omit<ResetResult, "message"> {
  const folder = join(LABS, lab.folder);
  const skeleton = skeletonFiles(lab);
  const deleted = [...skeleton, ...deletedOwnFiles(lab)].filter(
    ([name]) => !existsSync(join(folder, name)),
  );
  const wanted = new Map([...deleted, ...replacement]);
  if (!wanted.has(LAB_DEFINITION) && !existsSync(join(folder, LAB_DEFINITION))) {
    throw new UsageError(
      `There is no copy here of the brief and checks of ${lab.folder}. In a workspace, ` +
        `\`node mcplab update FROM\` brings them back. Otherwise copy labs/${lab.folder} from the kit.`,
    );
  }

  const drafts = new Map<string, string>();
  let backup: string | undefined;
  try {
    const work = workIn(folder, [...replacement.keys()]);
    const changes = [...wanted].filter(([name, content]) => !work.get(name)?.equals(content));
    const losesWork = changes.some(([name]) => {
      const mine = work.get(name);
      return mine && !skeleton.get(name)?.equals(mine);
    });
    if (losesWork) backup = makeBackup(lab, work);
    // All are written before any is moved into place, so a full disk changes none.
    for (const [name, content] of changes.sort(definitionLast)) {
      const path = join(folder, name);
      const draft = join(dirname(path), `.${basename(path)}.reset`);
      mkdirSync(dirname(path), { recursive: true });
      drafts.set(draft, path);
      writeFileSync(draft, content, { flush: true });
    }
  } catch (error) {
    for (const draft of drafts.keys()) rmSync(draft, { force: true });
    const { syscall, message } = error as NodeJS.ErrnoException;
    const cause = diskProblem(error) ?? message;
    throw syscall ? new UsageError(`Nothing was changed in ${lab.folder}. ${cause}`) : error;
  }
  for (const [draft, path] of drafts) moveIntoPlace(draft, path);
  return { changed: drafts.size > 0, backup };
}

/** A folder counts as a lab once it has this file. */
function definitionLast([a]: [string, Buffer], [b]: [string, Buffer]): number {
  return Number(a === LAB_DEFINITION) - Number(b === LAB_DEFINITION);
}

/** The source files. One that is a link or past a limit counts only if it may be overwritten. */
function workIn(folder: string, overwritten: string[]): LabFiles {
  const sources = existsSync(folder) ? [...readWork(folder)] : [];
  const names = [
    ...sources.filter(([, { problem }]) => !problem).map(([name]) => name),
    ...overwritten.filter((name) => existsSync(join(folder, name))),
  ];
  return new Map([...new Set(names)].map((name) => [name, readFileSync(join(folder, name))]));
}
