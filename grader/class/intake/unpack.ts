// From what a student handed in to a flat list of files, with the archives in it opened.

import { posix } from "node:path";
import { isClutter, isTestData, MAX_FILE_BYTES } from "../../engine/pick/code.ts";
import { openArchive } from "../../engine/pick/zip.ts";
import { clip } from "../../engine/wire/json.ts";
import { ARCHIVE, type Item, INTAKE_LIMITS as LIMITS, MEGABYTE, PACKED, Refusal } from "./items.ts";
import { tarItems } from "./tar.ts";

/** A student may call an upload so, without its being that folder of a workspace. */
const KITS_FOLDER = /(^|\/)(labs|solutions|styles)$/i;

/** `isLabName` tells the name of a lab's folder. */
export async function unpack(
  handedIn: Iterable<Item>,
  isLabName: (name: string) => boolean,
): Promise<Item[]> {
  const used = { files: 0, archives: 0, bytes: 0 };
  return flatten(handedIn, 0);

  async function flatten(items: Iterable<Item>, depth: number): Promise<Item[]> {
    const files: Item[] = [];
    for (const item of items) {
      if (item.hazard) throw new Refusal(`${clip(item.path, 200)} ${item.hazard}.`);
      if (++used.files > LIMITS.files) throw new Refusal(`It has over ${LIMITS.files} files.`);
      files.push(item);
    }
    // An archive in a workspace is what `pack` once made of it, or no part of the work at all.
    const workspaces = new Set(files.flatMap(({ path }) => workspaceOf(path) ?? []));
    const isWanted = ({ path }: Item) =>
      ARCHIVE.test(path) &&
      !PACKED.test(path) &&
      !isTestData(path) &&
      ![...workspaces].some((folder) => path.startsWith(folder));
    let all = files.filter((file) => !isWanted(file));
    for (const archive of files.filter(isWanted)) {
      all = all.concat(await flatten(await contents(archive, depth), depth + 1));
    }
    return all;
  }

  function workspaceOf(path: string): string | undefined {
    const parts = posix.dirname(path).split("/");
    const at = parts.findLastIndex(isLabName);
    // The first part may be any name that the student gave to the whole.
    if (at < 1) return undefined;
    return `${parts.slice(0, parts[at - 1] === "labs" ? at - 1 : at).join("/")}/`;
  }

  async function contents(archive: Item, depth: number): Promise<Item[]> {
    const { archiveDepth, archives } = LIMITS;
    if (depth === archiveDepth) throw new Refusal(`Its archives nest over ${archiveDepth} deep.`);
    if (++used.archives > archives) throw new Refusal(`It has over ${archives} archives.`);
    hold(archive.size);
    const { path, hasLaterUpload } = archive;
    const isZip = /\.zip$/i.test(path);
    try {
      const bytes = await archive.read();
      const items = isZip
        ? (await openArchive(bytes, LIMITS.archiveEntries, isClutter)).items
        : await tarItems(bytes, { isSkipped: isClutter, keeps });
      const name = path.replace(ARCHIVE, "");
      const folder = KITS_FOLDER.test(name) ? path : name;
      return items.map((item) => ({ ...item, hasLaterUpload, path: `${folder}/${item.path}` }));
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const kind = isZip ? "zip" : "tarball";
      throw new Refusal(`${path} cannot be read as a ${kind}: ${(error as Error).message}`);
    }
  }

  function keeps(path: string, size: number): boolean {
    const mayBeRead = size <= MAX_FILE_BYTES || ARCHIVE.test(path);
    if (mayBeRead) hold(size);
    return mayBeRead;
  }

  function hold(bytes: number): void {
    used.bytes += bytes;
    if (used.bytes > LIMITS.archiveMegabytes * MEGABYTE) {
      throw new Refusal(`Its archives come to over ${LIMITS.archiveMegabytes} MB.`);
    }
  }
}
