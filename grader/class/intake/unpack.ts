// From what a student handed in to a flat list of files, with the archives in it opened.

import { posix } from "node:path";
import { isClutter, isTestData } from "../../engine/pick/code.ts";
import { openArchive } from "../../engine/pick/zip.ts";
import { clip } from "../../engine/wire/json.ts";
import { type Item, INTAKE_LIMITS as LIMITS, MEGABYTE, Refusal } from "./items.ts";

const ZIP = /\.zip$/i;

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
    // A zip in a workspace is what `pack` once made of it, or no part of the work at all.
    const workspaces = new Set(files.flatMap(({ path }) => workspaceOf(path) ?? []));
    const isWanted = ({ path }: Item) =>
      ZIP.test(path) &&
      !isTestData(path) &&
      ![...workspaces].some((folder) => path.startsWith(folder));
    let all = files.filter((file) => !isWanted(file));
    for (const zip of files.filter(isWanted)) {
      all = all.concat(await flatten(await contents(zip, depth), depth + 1));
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

  async function contents(zip: Item, depth: number): Promise<Item[]> {
    const { archiveDepth, archives, archiveMegabytes, archiveEntries } = LIMITS;
    used.bytes += zip.size;
    if (depth === archiveDepth) throw new Refusal(`Its zips nest over ${archiveDepth} deep.`);
    if (++used.archives > archives) throw new Refusal(`It has over ${archives} zips.`);
    if (used.bytes > archiveMegabytes * MEGABYTE) {
      throw new Refusal(`Its zips come to over ${archiveMegabytes} MB.`);
    }
    try {
      const { items } = await openArchive(await zip.read(), archiveEntries, isClutter);
      const folder = zip.path.replace(ZIP, "");
      const { hasLaterUpload } = zip;
      return items.map((item) => ({ ...item, hasLaterUpload, path: `${folder}/${item.path}` }));
    } catch (error) {
      throw new Refusal(`${zip.path} cannot be read as a zip: ${(error as Error).message}`);
    }
  }
}
