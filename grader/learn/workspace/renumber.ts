// A lab keeps its id when its folder gets another number. The learner's work follows it.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isLabFolder, labIdOf } from "../../engine/course/catalogue.ts";
import { isTestData } from "../../engine/pick/code.ts";
import { entriesBelow } from "./contents.ts";
import { hashAt, statsAt } from "./journal.js";

/** From a lab's old folder to its new one. */
export type Renames = Map<string, string>;

/** One of the learner's files that moves, or names a folder that does. */
export interface AffectedFile {
  from: string;
  to: string;
  /** Its content with the new names, if that differs. */
  rewritten?: Buffer;
}

const CODE = /\.([mc]?[tj]sx?|json)$/;
/** A whole part of a path or a whole string, as in "../02-server/tools.ts" or join("..", "02-server"). */
const FOLDER_NAME = /(?<=["'`/\\])\d+-[\w-]+(?=["'`/\\])/g;

export function renamesBetween(before: string[], after: string[]): Renames {
  const byId = new Map(after.map((folder) => [labIdOf(folder), folder]));
  return new Map(
    before.flatMap((folder) => {
      const renamed = byId.get(labIdOf(folder));
      return renamed && renamed !== folder ? [[folder, renamed] as const] : [];
    }),
  );
}

/** The lab folders that these paths from the root lie in. */
export function labFoldersOf(paths: Iterable<string>): string[] {
  const folders = [...paths].map((path) => /^labs\/([^/]+)\//.exec(path)?.[1] ?? "");
  return [...new Set(folders)].filter(isLabFolder);
}

export function renamePath(path: string, renames: Renames): string {
  return path.replace(/(?<=^labs\/)[^/]+/, (folder) => renames.get(folder) ?? folder);
}

/** Every other byte stays as it is, whatever the encoding. */
export function renameInText(content: Buffer, renames: Renames): Buffer {
  const text = content.toString("latin1").replace(FOLDER_NAME, (name) => renames.get(name) ?? name);
  return Buffer.from(text, "latin1");
}

/** `untouched` has the hashes of the kit's own files, which the kit replaces itself. */
export function affectedFiles(
  workspace: string,
  renames: Renames,
  untouched: Record<string, string>,
): AffectedFile[] {
  if (renames.size === 0) return [];
  // labs/ itself may be a link.
  const labs = existsSync(join(workspace, "labs")) ? readdirSync(join(workspace, "labs")) : [];
  return labs
    .flatMap((name) => entriesBelow(workspace, `labs/${name}`))
    .flatMap((from) => {
      const [to, place] = [renamePath(from, renames), join(workspace, from)];
      if (from.endsWith("/") || (from in untouched && hashAt(place) === untouched[from])) return [];
      const isCode =
        CODE.test(from) &&
        !isTestData(from) &&
        !from.includes("/node_modules/") &&
        statsAt(place)?.isFile();
      const content = isCode ? readFileSync(place) : Buffer.alloc(0);
      const rewritten = renameInText(content, renames);
      if (!rewritten.equals(content)) return [{ from, to, rewritten }];
      return to === from ? [] : [{ from, to }];
    });
}
