// The copies of a lab's work that `reset` keeps. Each is a plain folder of the files.

import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { moveIntoPlace } from "../engine/course/disk.js";
import type { LabName } from "../engine/course/lab.ts";
import { isSource } from "../engine/pick/code.ts";
import { plural } from "../engine/report/text.ts";
import { type LabFiles, readFiles, skeletonFiles } from "./lab-files.ts";
import { STATE } from "./store.ts";

export interface Backup {
  /** The oldest is 1, so a new backup changes no number. */
  number: number;
  path: string;
  made: Date;
  /** Files of the skeleton that it does not have. */
  lacks: string[];
  /** False if it may have been cut short. It is then never restored. */
  isComplete: boolean;
}

const BACKUPS = join(STATE, "backups");

/** The time in UTC, then "Z-" and a serial number. The first release had random letters there. */
const NAME = /^(\d{4}-\d\d-\d\dT\d\d)(\d\d)(\d\d)(?:Z-(\d+)$)?/;

/** Oldest first. */
export function backupsOf(lab: LabName): Backup[] {
  const folders = backupFolders(lab);
  const skeleton = folders.length > 0 ? [...skeletonFiles(lab)] : [];
  return folders.map(({ path, made, serial }, index) => {
    // The first release copied straight into the folder, so only the files show whether it finished.
    const absent = skeleton.filter(([name]) => {
      const size = statSync(join(path, name), { throwIfNoEntry: false })?.size;
      return size === undefined || (size === 0 && !serial);
    });
    const isComplete = serial > 0 || !absent.some(([, content]) => content.includes("// TODO"));
    return { number: index + 1, path, made, lacks: absent.map(([name]) => name), isComplete };
  });
}

function backupFolders(lab: LabName): { path: string; made: Date; serial: number }[] {
  const parent = join(BACKUPS, lab.id);
  return (existsSync(parent) ? readdirSync(parent, { withFileTypes: true }) : [])
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith("."))
    .map(({ name }) => {
      const [, hour, minute, second, serial = 0] = NAME.exec(name) ?? [];
      const path = join(parent, name);
      const { mtime } = statSync(path);
      const made = hour ? new Date(`${hour}:${minute}:${second}Z`) : mtime;
      return { path, made, mtime, serial: Number(serial) };
    })
    .sort((a, b) => a.serial - b.serial || +a.made - +b.made || +a.mtime - +b.mtime);
}

export function readBackup({ path, lacks }: Backup): LabFiles {
  return readFiles(path, (name) => isSource(name) && !lacks.includes(name));
}

/** Returns its folder, which gets its name only once every byte is on the disk. */
export function makeBackup(lab: LabName, files: LabFiles): string {
  const parent = join(BACKUPS, lab.id);
  mkdirSync(parent, { recursive: true });
  const draft = mkdtempSync(join(parent, ".unfinished-"));
  try {
    for (const [name, content] of files) {
      mkdirSync(dirname(join(draft, name)), { recursive: true });
      writeFileSync(join(draft, name), content, { flush: true });
    }
    const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
    const earlier = backupFolders(lab);
    const serial = Math.max(earlier.length, earlier.at(-1)?.serial ?? 0) + 1;
    const path = join(parent, `${time}Z-${serial}`);
    moveIntoPlace(draft, path);
    return path;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** With what tells them apart: when each was made, and how much work it holds. */
export function describeBackups(lab: LabName): (Backup & { description: string })[] {
  const backups = backupsOf(lab);
  const given = new Set(backups.length > 0 ? linesOf(skeletonFiles(lab)) : []);
  return backups.map((backup) => {
    const time = backup.made.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    const own = linesOf(readBackup(backup)).filter((line) => !given.has(line));
    const content = backup.isComplete
      ? `${plural(own.length, "line")} of your own`
      : `incomplete: it has no ${backup.lacks.join(", ")}`;
    return { ...backup, description: `${time}, ${content}` };
  });
}

function linesOf(files: LabFiles): string[] {
  return [...files.values()].flatMap((content) => content.toString().match(/\S.*\S|\S/g) ?? []);
}
