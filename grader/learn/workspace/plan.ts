// Works out how a workspace has to change. No file that was edited there is overwritten or removed.

import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { LOCK_FILE, pathInside } from "../../engine/course/paths.ts";
import { fieldsOf } from "../../engine/wire/json.ts";
import { entriesBelow, type Files } from "./contents.ts";
import { besideName, hashAt, hashOf, keptNote, statsAt } from "./journal.js";
import { jsonOf, type Lock, lockFile } from "./lock-file.ts";
import { mergePackageJson, needsInstall } from "./package-json.ts";
import { affectedFiles, type Renames, renameInText, renamePath } from "./renumber.ts";
import type { Plan } from "./stage.ts";

const PACKAGE = "package.json";

export interface Change {
  before: Lock;
  /** A file that only `before` lists is removed. */
  after: Lock;
  /** The contents of what `after` lists. A file without one is left as it is. */
  files: Files;
  renames: Renames;
}

export function planChange(workspace: string, change: Change): Plan {
  const { before, after, files, renames } = change;
  const plan: Plan = { remove: [], move: [], prune: [], write: [], install: [], notes: [] };
  const backwards: Renames = new Map([...renames].map(([from, to]) => [to, from]));
  /** The hashes that differ from those on the disk, once the steps so far have been run. */
  const planned = new Map<string, string | undefined>();
  const hashHere = (path: string) =>
    planned.has(path) ? planned.get(path) : hashAt(join(workspace, path));

  function write(path: string, content: Buffer): void {
    const [replaces, hash] = [hashHere(path), hashOf(content)];
    if (replaces !== hash) plan.write.push({ path, content, replaces });
    planned.set(path, hash);
  }

  function removeIfUntouched(path: string, hash: string | undefined): void {
    if (hash === undefined || hashHere(path) !== hash) return;
    plan.remove.push({ path, hash });
    plan.prune.push(posix.dirname(path));
    planned.set(path, undefined);
  }

  function removeDroppedFiles(): void {
    const byLowerCase = new Map([...files.keys()].map((path) => [path.toLowerCase(), path]));
    for (const [path, hash] of Object.entries(before.files)) {
      if (path in after.files || pathInside(workspace, join(workspace, path)) !== path) continue;
      removeIfUntouched(path, hash);
      // On macOS and Windows, a name in another case is the same file, and goes with it.
      const respelled = byLowerCase.get(path.toLowerCase());
      if (respelled && planned.has(path) && hashHere(respelled) === hash) {
        planned.set(respelled, undefined);
      }
    }
  }

  function moveWork(): void {
    // These are removed first, unless they are edited while the update is interrupted.
    const leftovers = plan.remove.map(({ path }) => ({
      from: path,
      to: renamePath(path, renames),
    }));
    plan.move.push(...leftovers.filter(({ from, to }) => from !== to));
    for (const [from, to] of renames) {
      plan.notes.push(`labs/${from} is now labs/${to}. Your files and imports moved with it.`);
      const folders = entriesBelow(workspace, `labs/${from}`).filter((it) => it.endsWith("/"));
      plan.prune.push(...folders);
    }
    for (const { from, to, rewritten } of affectedFiles(workspace, renames, before.files)) {
      if (to !== from) {
        removeIfUntouched(to, after.files[to]);
        if (hashHere(to) !== undefined) {
          plan.notes.push(`${from} stays where it is, since you have a ${to} as well.`);
          continue;
        }
        plan.move.push({ from, to });
        plan.prune.push(posix.dirname(from));
        planned.set(to, hashHere(from)).set(from, undefined);
      }
      if (rewritten) write(to, rewritten);
    }
  }

  function bringIn(path: string, content: Buffer): void {
    const here = hashHere(path);
    const was = before.files[renamePath(path, backwards)];
    if ([undefined, was, after.files[path]].includes(here)) write(path, content);
    else if (path === PACKAGE && mergePackage(content)) return;
    else if (![content, renameInText(content, backwards)].map(hashOf).includes(was ?? "")) {
      const harmless = [was, after.files[path]];
      const beside = besideName(path, (name) => [undefined, ...harmless].includes(hashHere(name)));
      write(beside, content);
      plan.notes.push(keptNote(path, beside));
    }
  }

  function mergePackage(kits: Buffer): boolean {
    const mine = packageHere();
    const merged = mine && mergePackageJson(mine, before.packageJson, fieldsOf(jsonOf(kits)));
    if (!merged) return false;
    write(PACKAGE, merged.content);
    plan.notes.push(...merged.notes);
    removeIfUntouched(`${PACKAGE}.new`, before.files[PACKAGE]);
    return true;
  }

  function packageHere(): Buffer | undefined {
    const path = join(workspace, PACKAGE);
    return statsAt(path)?.isFile() ? readFileSync(path) : undefined;
  }

  removeDroppedFiles();
  moveWork();
  for (const [path, content] of files) bringIn(path, content);
  write(LOCK_FILE, lockFile(after));
  const newPackage = plan.write.find(({ path }) => path === PACKAGE)?.content;
  if (newPackage && needsInstall(packageHere(), newPackage)) plan.install.push("npm");
  return plan;
}
