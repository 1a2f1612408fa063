// The feedback pages as Canvas and Moodle take them in bulk: under the ids of their own download.

import { createWriteStream, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { gzipSync } from "node:zlib";
import { Header } from "tar";
import yazl from "yazl";
import { moveIntoPlace } from "../../engine/course/disk.js";
import { withTempFolder } from "../../engine/course/temp-folder.ts";
import { plural } from "../../engine/report/text.ts";
import { ARCHIVE } from "../intake/items.ts";
import { feedbackPage } from "../pages/feedback.ts";
import { FEEDBACK_FOLDER } from "../pages/parts.ts";
import type { ClassRun, GradedClass, StudentResult } from "../result.ts";
import { percentEarned } from "../weights.ts";
import type { LmsName } from "./grade-history.ts";
import type { Row } from "./rows.ts";
import { zipOf } from "./zip.ts";

export interface FeedbackZips {
  files: string[];
  /** For the instructor. */
  notes: string[];
}

/** One file of a zip, and the students who get it. */
interface Entry {
  path: string;
  rows: [Row, ...Row[]];
  /** It reaches more than one student, so it says nothing of any one of them. */
  isShared: boolean;
}

const PAGE = "feedback.html";
const TAR_BLOCK = 512;
const MOST_NAMED = 5;

/** Call it when the pages are written. It holds one of them in memory at a time. */
export async function writeFeedbackZips(
  graded: GradedClass,
  rows: Row[],
  folder: string,
): Promise<FeedbackZips> {
  const written: FeedbackZips = { files: [], notes: [] };
  for (const lms of ["canvas", "moodle"] as const) {
    const file = `${lms}-feedback.zip`;
    const entries = entriesFor(lms, rows);
    // One from an earlier run would hold old results.
    rmSync(join(folder, file), { force: true });
    if (entries.length === 0) continue;
    await withTempFolder((groupPages) => {
      writeGroupPages(graded, entries, groupPages);
      const pages = join(folder, FEEDBACK_FOLDER);
      return writeZip(join(folder, file), entries, ({ isShared, rows: [{ id, upload }] }) => {
        const page = readFileSync(join(isShared ? groupPages : pages, `${id}.html`));
        return upload?.attachment ? inFormatOf(upload.attachment.file, page) : page;
      });
    });
    written.files.push(file);
    written.notes.push(...notesOn(file, entries, rows));
  }
  return written;
}

function entriesFor(lms: LmsName, rows: Row[]): Entry[] {
  const entries = new Map<unknown, Entry>();
  for (const row of rows) {
    const path = lms === "canvas" ? canvasPath(row) : moodlePath(row);
    if (!path) continue;
    // Team-mates who are graded one by one in Canvas still share a file, and all comments on it.
    const key = row.upload?.attachment?.id ?? row.upload?.moodleId;
    const known = entries.get(key);
    const isShared = Boolean(known || row.upload?.isGroups || (lms === "canvas" && row.group));
    entries.set(key, {
      path: known?.path ?? path,
      rows: known ? [...known.rows, row] : [row],
      isShared,
    });
  }
  return [...entries.values()];
}

/** Canvas takes the first two numbers between underscores, or what follows "anon". */
function canvasPath({ upload }: Row): string | undefined {
  if (!upload?.attachment) return undefined;
  const { name, canvasId, attachment } = upload;
  const who = canvasId ? `for-${name.replaceAll("_", "-")}_${canvasId}` : name;
  const ending = ARCHIVE.exec(attachment.file)?.[0] ?? ".html";
  return `${who}_${attachment.id}_feedback${ending}`;
}

/** Moodle takes the number after the first underscore: a participant's, or a group's. */
function moodlePath({ upload }: Row): string | undefined {
  if (!upload?.moodleId) return undefined;
  const name = upload.name.replace(/[^\p{L}\p{M}\d-]+/gu, " ").trim();
  return `${name}_${upload.moodleId}_assignsubmission_file_${PAGE}`;
}

function writeGroupPages(graded: GradedClass, entries: Entry[], folder: string): void {
  const wanted = new Set(entries.filter((it) => it.isShared).map(({ rows }) => rows[0].id));
  for (const student of wanted.size > 0 ? graded.students() : []) {
    if (!wanted.has(student.id)) continue;
    writeFileSync(join(folder, `${student.id}.html`), groupPage(graded.run, student));
  }
}

/** From a list of what may stay, since an extension or a mark is one member's business. */
function groupPage(run: ClassRun, student: StudentResult): string {
  const { id, group: name = "Your group", score, max, labs, final } = student;
  const forWork = { ...run, parts: undefined };
  const percent = percentEarned(forWork, { labs, final });
  const notes = ["This is the result of your group's work. Your own grade is in the gradebook."];
  const work = { score, max, percent, labs, final };
  return feedbackPage(forWork, { id, name, late: false, status: "graded", notes, ...work });
}

/** Canvas hands the file over under the name of the student's upload, so it has to open as that. */
async function inFormatOf(upload: string, page: Buffer): Promise<Buffer> {
  if (/\.zip$/i.test(upload)) return zipOf([[PAGE, page]]);
  if (!ARCHIVE.test(upload)) {
    const advice = `<!-- Your feedback. Rename this file to ${PAGE}, and open it. -->\n`;
    return Buffer.concat([Buffer.from(advice), page]);
  }
  // A header, the content in whole blocks, and two empty ones.
  const tar = Buffer.alloc((Math.ceil(page.length / TAR_BLOCK) + 3) * TAR_BLOCK);
  new Header({
    path: PAGE,
    type: "File",
    mode: 0o644,
    size: page.length,
    mtime: new Date(),
  }).encode(tar);
  page.copy(tar, TAR_BLOCK);
  return /\.tar$/i.test(upload) ? tar : gzipSync(tar);
}

async function writeZip(
  path: string,
  entries: Entry[],
  contentOf: (entry: Entry) => Buffer | Promise<Buffer>,
): Promise<void> {
  const zip = new yazl.ZipFile();
  const part = createWriteStream(`${path}.part`);
  zip.on("error", (error) => part.destroy(error));
  for (const entry of entries) {
    async function* content() {
      yield await contentOf(entry);
    }
    zip.addReadStreamLazy(entry.path, (give) => {
      give(
        null,
        Readable.from(content()).on("error", (error) => part.destroy(error)),
      );
    });
  }
  zip.end();
  await pipeline(zip.outputStream, part);
  moveIntoPlace(`${path}.part`, path);
}

function notesOn(file: string, entries: Entry[], rows: Row[]): string[] {
  const reached = new Set(entries.flatMap((entry) => entry.rows));
  const names = (some: string[]) =>
    some.slice(0, MOST_NAMED).join("; ") + (some.length > MOST_NAMED ? " and more" : "");
  const left = rows.filter((row) => row.upload && !reached.has(row)).map(({ name }) => name);
  const numbers = new Set(rows.flatMap(({ moodleId }) => moodleId ?? []));
  const alike = entries
    .map(({ rows: [{ upload }] }) => upload)
    .flatMap((it) => (it?.isGroups && numbers.has(it.moodleId ?? "") ? it.name : []));
  return [
    `${file} has the feedback of ${plural(reached.size, "student")}.`,
    left.length > 0 &&
      `It cannot reach ${names(left)}, whose work is not known from that LMS's download. Send their pages yourself.`,
    alike.length > 0 &&
      `Some Moodle versions from 4.1 on take the number of ${names(alike)} for a participant's. Confirm the upload only if Moodle lists the group's members.`,
  ].filter((note) => note !== false);
}
