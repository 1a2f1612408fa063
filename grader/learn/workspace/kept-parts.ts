// A handout may have fewer labs than the workspace that it updates, or no final. Those stay.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { esbuild } from "../../engine/build/cache.js";
import { LAB_DEFINITION, labIdOf } from "../../engine/course/catalogue.ts";
import { UsageError } from "../../engine/course/errors.ts";
import { FINAL_QUESTIONS } from "../../engine/course/paths.ts";
import { fieldsOf } from "../../engine/wire/json.ts";
import { type Files, isOfFinal, labFolderAt } from "./contents.ts";
import { hashOf, statsAt } from "./journal.js";
import { jsonFile, jsonOf, type Lock } from "./lock-file.ts";
import { labFoldersOf, type Renames } from "./renumber.ts";

/** The lock's entries for the labs that `files` lacks. */
export function keptLabs(before: Lock, files: Files): Lock["files"] {
  const incoming = labFoldersOf(files.keys()).map(labIdOf);
  return entriesWhere(before, (path) => {
    const folder = labFolderAt(path);
    return folder !== undefined && !incoming.includes(labIdOf(folder));
  });
}

export function keptFinal(before: Lock, files: Files): Lock["files"] {
  return files.has(FINAL_QUESTIONS) ? {} : entriesWhere(before, isOfFinal);
}

/** A workspace that is no handout can still grade, although the handout's package.json lacks the means. */
export function keepGradingPackages(before: Lock, files: Files, names: string[] = []): void {
  const manifest = fieldsOf(jsonOf(files.get("package.json") ?? Buffer.alloc(0)));
  const had = Object.entries(fieldsOf(before.packageJson?.dependencies));
  const all = [
    ...had.filter(([name]) => names.includes(name)),
    ...Object.entries(fieldsOf(manifest.dependencies)),
  ];
  const dependencies = Object.fromEntries(all.sort(([a], [b]) => a.localeCompare(b, "en")));
  files.set("package.json", jsonFile({ ...manifest, dependencies }));
}

function entriesWhere({ files }: Lock, isWanted: (path: string) => boolean): Lock["files"] {
  return Object.fromEntries(Object.entries(files).filter(([path]) => isWanted(path)));
}

/** The checks of every lab are bundled into the grader, so one that no longer fits stops every command. */
export function refuseUnfitLabs(
  workspace: string,
  { before, files, renames }: { before: Lock; files: Files; renames: Renames },
  kept: string[],
): void {
  const folders = labFoldersOf(kept);
  if (folders.length === 0) return;
  const isNewGrader = [...files].some(
    ([path, content]) => path.startsWith("grader/") && before.files[path] !== hashOf(content),
  );
  if (renames.size === 0 && (!isNewGrader || checksBuild(workspace, files, kept))) return;
  const numbers = folders.map((folder) => Number.parseInt(folder, 10));
  throw new UsageError(
    `That handout is from another version of the kit, and lacks labs that you have. They would stop working, so nothing was changed. Ask your instructor for a handout that has them too: --labs ${numbers.join(",")}`,
  );
}

function checksBuild(workspace: string, files: Files, kept: string[]): boolean {
  const own = kept
    .filter((path) => statsAt(join(workspace, path))?.isFile())
    .map((path) => [path, readFileSync(join(workspace, path))] as const);
  const sources = [...files, ...own].filter(([path]) => /^(grader|labs)\//.test(path));
  const entryPoints = own
    .map(([path]) => path)
    .filter((path) => path.startsWith("labs/") && path.endsWith(`/${LAB_DEFINITION}`));
  const folder = mkdtempSync(join(tmpdir(), "mcplab-"));
  try {
    for (const [path, content] of sources) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    esbuild().buildSync({
      absWorkingDir: folder,
      entryPoints,
      bundle: true,
      format: "esm",
      platform: "node",
      packages: "external",
      outdir: "out",
      write: false,
      logLevel: "silent",
    });
    return true;
  } catch (error) {
    if (error instanceof Error && "errors" in error) return false;
    throw error;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
