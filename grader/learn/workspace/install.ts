import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isLabFolder, LAB_DEFINITION, labIdOf } from "../../engine/course/catalogue.ts";
import { FINAL_QUESTIONS, LOCK_FILE } from "../../engine/course/paths.ts";
import { fieldsOf } from "../../engine/wire/json.ts";
import { type Files, layoutOf, workspaceFiles } from "./contents.ts";
import { finish, hashOf } from "./journal.js";
import { keepGradingPackages, keptFinal, keptLabs, refuseUnfitLabs } from "./kept-parts.ts";
import { markLabLinks } from "./lab-links.ts";
import { isHandoutAt, jsonOf, type Lock, readLock } from "./lock-file.ts";
import { planChange } from "./plan.ts";
import { labFoldersOf, renamesBetween } from "./renumber.ts";
import type { References, Selection } from "./selection.ts";
import { stage } from "./stage.ts";

export interface Outcome {
  written: number;
  removed: number;
  notes: string[];
  installFailure?: string;
}

/** Writes a kit's files into a workspace: all of them or none, however the process ends. */
export function installKit(
  kit: string,
  workspace: string,
  references: References,
  { install = false, ...selection }: Selection & { install?: boolean } = {},
): Outcome {
  const files = workspaceFiles(kit, references, selection);
  const earlier = readLock(workspace);
  const before: Lock = earlier ?? { references, files: {} };
  const renames = renamesBetween(
    labFoldersOf(Object.keys(before.files)),
    labFoldersOf(files.keys()),
  );
  // Only a whole kit can say that a lab is no longer in the course.
  const labsKept = isHandoutAt(kit) ? keptLabs(before, files) : {};
  refuseUnfitLabs(workspace, { before, files, renames }, Object.keys(labsKept));
  if (references === "all" && isHandoutAt(kit)) {
    keepGradingPackages(before, files, layoutOf(kit).gradingOnly);
  }
  const kept = { ...labsKept, ...keptFinal(before, files) };
  const unreleased = labsLeftOut(kit, labFoldersOf([...files.keys(), ...Object.keys(kept)]));
  markLabLinks(files, unreleased);

  const written = lockFor(files, references);
  const isOwnFinal = files.has(FINAL_QUESTIONS)
    ? Buffer.isBuffer(selection.final) || readLock(kit)?.hasOwnFinal
    : before.hasOwnFinal;
  const keptReferences = labFoldersOf(Object.keys(kept)).filter(
    (folder) => before.references !== "all" && before.references.includes(folder),
  );
  const after: Lock = {
    ...written,
    references:
      references === "all" ? references : [...new Set([...references, ...keptReferences])],
    unreleased: unreleased.length > 0 ? unreleased : undefined,
    hasOwnFinal: isOwnFinal || undefined,
    files: { ...written.files, ...kept },
  };
  const plan = planChange(workspace, { before, after, files, renames });
  if (!install && plan.install.length > 0) {
    plan.install = [];
    if (earlier) plan.notes.push("The kit needs other packages now. Run: npm install");
  }
  // A new workspace has nothing to lose in a power cut.
  stage(workspace, plan, { fsync: earlier !== undefined });
  return {
    written: plan.write.filter(({ path }) => path !== LOCK_FILE).length,
    removed: plan.remove.length,
    ...finish(workspace),
  };
}

/** The folders of the course's labs that are not among these. */
function labsLeftOut(kit: string, folders: string[]): string[] {
  const labs = join(kit, "labs");
  const inKit = readdirSync(labs).filter((it) => existsSync(join(labs, it, LAB_DEFINITION)));
  const ids = folders.map(labIdOf);
  return [...new Set([...inKit, ...(readLock(kit)?.unreleased ?? [])])]
    .filter((folder) => isLabFolder(folder) && !ids.includes(labIdOf(folder)))
    .sort();
}

export function lockFor(files: Files, references: References): Lock {
  const packageJson = files.get("package.json");
  return {
    references,
    files: Object.fromEntries([...files].map(([path, content]) => [path, hashOf(content)])),
    packageJson: fieldsOf(packageJson && jsonOf(packageJson)),
  };
}
