// What Canvas and Moodle put in the names at the top of a bulk download.

import type { Student } from "../result.ts";

export interface Owner extends Omit<Student, "id" | "attachment"> {
  /** The name that the student gave the file. Empty for a folder that the LMS made. */
  file: string;
  /** Canvas numbers all uploads in the order of their arrival. */
  attachment?: number;
}

const CANVAS_ANONYMOUS = /^(late_)?(anon_[a-z\d]+)_(?:(\d+)_(.+)|(?:text|link)\.html)$/is;
const CANVAS = /^([^\s.A-Z-]*?)(_LATE|_late)?_(\d+)_(?:(\d+)_(.+)|(?:text|link)\.html)$/s;
const MOODLE = /^(.*?)(?:_(\d+))?_assignsubmission_(?:file|onlinetext)(?:_(.*))?$/s;

/** `groups` are the names of the class's groups. */
export function lmsOwner(
  entry: string,
  isFolder: boolean,
  groups: string[] = [],
): Owner | undefined {
  const moodle = MOODLE.exec(entry);
  if (moodle) {
    const [, name = "", moodleId, file = ""] = moodle;
    return { name, moodleId, late: false, file, ...(!moodleId && { isDefaultGroup: true }) };
  }
  if (isFolder) return undefined;
  const anonymous = CANVAS_ANONYMOUS.exec(entry);
  if (anonymous) {
    const [, late, name = "", attachment = 0, file = entry] = anonymous;
    return { name, late: Boolean(late), file, attachment: Number(attachment) };
  }
  // Only by its name can the group "Team_1" be told from a "team" with the id 1.
  const group = groups.map(inCanvas).find((it) => /_\d+$/.test(it) && entry.startsWith(`${it}_`));
  const canvas = CANVAS.exec(entry.slice(group?.length));
  if (!canvas) return undefined;
  const [, name, late, canvasId = "", attachment = 0, file = entry] = canvas;
  return {
    name: group ?? (name || canvasId),
    canvasId,
    late: Boolean(late),
    file,
    attachment: Number(attachment),
  };
}

function inCanvas(group: string): string {
  return group
    .replace(/_(\d+)_/g, "$1")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\d_]/gu, "");
}

/** Canvas stores a second "work.zip" as "work-1.zip". Other names do not say which is newer. */
export function isLaterUpload(one: Owner, other: Owner): boolean {
  const parts = ({ file }: Owner) => {
    const [, name, count = 0, extension] = /^(.*?)(?:-(\d+))?(\.\w+)?$/s.exec(file) ?? [];
    return { name: `${name}${extension}`, count: Number(count) };
  };
  const [a, b] = [parts(one), parts(other)];
  return (one.attachment ?? 0) > (other.attachment ?? 0) && a.name === b.name && a.count >= b.count;
}
