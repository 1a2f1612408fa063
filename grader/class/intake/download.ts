// Splits the folder or zip of a whole class into what each student handed in.

import { createHash } from "node:crypto";
import { lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { isLabFolder, labNames } from "../../engine/course/catalogue.ts";
import { UsageError } from "../../engine/course/errors.ts";
import { isClutter } from "../../engine/pick/code.ts";
import { openArchive } from "../../engine/pick/zip.ts";
import type { Student } from "../result.ts";
import { type Item, itemsOnDisk } from "./items.ts";
import { isLaterUpload, lmsOwner, type Owner } from "./lms-names.ts";
import { OTHER_ARCHIVE } from "./place.ts";

export interface Upload {
  student: Student;
  items(): Iterable<Item>;
}

export interface Download {
  uploads: Upload[];
  /** Entries at the top that are nobody's. */
  ignored: string[];
  close(): void;
}

/** A file or folder, on disk or in the archive. */
interface Entry {
  name: string;
  isFolder: boolean;
  children(): Entry[];
  /** Its files, as if it were called `name`. */
  items(name: string): Iterable<Item>;
}

const MAX_CLASS_ENTRIES = 5_000_000;
const HANDED_IN = /\.(zip|tar([ (-]*\d+\)?)?(\.\w+)?|tgz|rar|7z|ts)$/i;

/** `outFolder` is passed over, should it lie among the submissions. `groups` are names. */
export async function openDownload(
  source: string,
  outFolder: string,
  groups: string[] = [],
): Promise<Download> {
  if (statSync(source).isDirectory()) {
    return {
      ...split(diskEntry(realpathSync(source), realpathSync(outFolder)), groups),
      close() {},
    };
  }
  if (OTHER_ARCHIVE.test(source)) throw new UsageError(`Unpack ${source}, and give its folder.`);
  const { items, close } = await openArchive(source, MAX_CLASS_ENTRIES, isClutter).catch(
    (error: Error) => {
      throw new UsageError(`${source} cannot be read as a zip: ${error.message}`);
    },
  );
  return { ...split(archiveEntry(basename(source).replace(/\.zip$/i, ""), items), groups), close };
}

function split(top: Entry, groups: string[]): Omit<Download, "close"> {
  const found = new Map<string, { student: Student; parts: { entry: Entry; owner: Owner }[] }>();
  const ignored: string[] = [];
  for (const entry of studentEntries(top)) {
    const owner = lmsOwner(entry.name, entry.isFolder, groups) ?? plainOwner(entry);
    if (!owner) {
      ignored.push(entry.name);
      continue;
    }
    const { file, attachment, ...who } = owner;
    const id = studentId(who);
    const upload = found.get(id) ?? { student: { id, ...who }, parts: [] };
    upload.student.late ||= who.late;
    if (attachment && attachment > (upload.student.attachment?.id ?? 0)) {
      upload.student.attachment = { id: attachment, file };
    }
    upload.parts.push({ entry, owner });
    found.set(id, upload);
  }
  const uploads = [...found.values()].map(({ student, parts }) => ({
    student,
    *items() {
      for (const { entry, owner } of parts) {
        // One folder round all that a student uploaded, so that every LMS gives the same paths.
        const isPlain = !lmsOwner(entry.name, entry.isFolder);
        const path = isPlain ? owner.file : posix.join(owner.name, owner.file);
        const hasLaterUpload = parts.some((other) => isLaterUpload(other.owner, owner));
        for (const item of entry.items(path)) yield { ...item, hasLaterUpload };
      }
    },
  }));
  return { uploads, ignored };
}

/** Looks through a folder that merely wraps the class. One submission is a class of one. */
function studentEntries(top: Entry): Entry[] {
  if (isSubmission(top)) return [top];
  const entries = top.children();
  const [only] = entries;
  if (entries.length > 1 || !only?.isFolder) return entries;
  if (lmsOwner(only.name, true) || isSubmission(only)) return entries;
  const inside = only.children();
  const isClass =
    inside.some(({ name, isFolder }) => lmsOwner(name, isFolder)) ||
    inside.filter((entry) => plainOwner(entry) && !entry.name.endsWith(".ts")).length > 1;
  return isClass ? inside : entries;
}

function isSubmission(entry: Entry): boolean {
  const isKits = (name: string) =>
    name === "labs" || (isLabFolder(name) && labNames().some(({ folder }) => folder === name));
  return entry.children().some(({ name, isFolder }) => isFolder && isKits(name));
}

function plainOwner({ name, isFolder }: Entry): Owner | undefined {
  if (!isFolder && !HANDED_IN.test(name)) return undefined;
  return { name: isFolder ? name : name.replace(HANDED_IN, ""), late: false, file: name };
}

/** Depends on no other student, so that it is the same in every run and every shard. */
export function studentId({
  name,
  canvasId,
  moodleId,
}: Pick<Student, "name" | "canvasId" | "moodleId">): string {
  const letters = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const slug = (letters.match(/[a-z\d]+/g)?.join("-") ?? "student").slice(0, 60);
  const lmsId = canvasId ?? moodleId;
  if (lmsId) return `${slug}_${lmsId.slice(0, 20)}`;
  // Windows keeps some names for its devices.
  if (slug === name && !/^(con|prn|aux|nul|com\d|lpt\d)$/.test(slug)) return slug;
  return `${slug}_${createHash("sha256").update(name).digest("hex").slice(0, 8)}`;
}

function diskEntry(place: string, skipped: string): Entry {
  const stats = lstatSync(place);
  const name = basename(place).normalize();
  return {
    name,
    // A link in a student's place gets a row, and is refused there.
    isFolder: stats.isDirectory() || (stats.isSymbolicLink() && !HANDED_IN.test(name)),
    children: () =>
      (stats.isDirectory() ? readdirSync(place).sort() : [])
        .filter((child) => !isClutter(child) && join(place, child) !== skipped)
        .map((child) => diskEntry(join(place, child), skipped)),
    items: (as) => itemsOnDisk(place, as),
  };
}

/** The paths of `items` start below the entry. A file is one item whose path is empty. */
function archiveEntry(name: string, items: Item[]): Entry {
  return {
    name,
    isFolder: items.some(({ path }) => path !== ""),
    children() {
      const groups = new Map<string, Item[]>();
      for (const item of items.filter(({ path }) => path !== "")) {
        const [first = "", ...rest] = item.path.split("/");
        const group = groups.get(first) ?? [];
        group.push({ ...item, path: rest.join("/") });
        groups.set(first, group);
      }
      return [...groups].map(([child, group]) => archiveEntry(child || "/", group));
    },
    items: (as) => items.map((item) => ({ ...item, path: item.path ? `${as}/${item.path}` : as })),
  };
}
