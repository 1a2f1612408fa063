import { LOCK_FILE } from "../../engine/course/paths.ts";
import { fieldsOf } from "../../engine/wire/json.ts";
import { type Files, type References, workspaceFiles } from "./contents.ts";
import { finish, hashOf } from "./journal.js";
import { jsonOf, type Lock, readLock } from "./lock-file.ts";
import { planChange } from "./plan.ts";
import { labFoldersOf, renamesBetween } from "./renumber.ts";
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
  { install = false } = {},
): Outcome {
  const files = workspaceFiles(kit, references);
  const earlier = readLock(workspace);
  const before = earlier ?? { references, files: {} };
  const after = lockFor(files, references);
  const renames = renamesBetween(
    labFoldersOf(Object.keys(before.files)),
    labFoldersOf(files.keys()),
  );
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

export function lockFor(files: Files, references: References): Lock {
  const packageJson = files.get("package.json");
  return {
    references,
    files: Object.fromEntries([...files].map(([path, content]) => [path, hashOf(content)])),
    packageJson: fieldsOf(packageJson && jsonOf(packageJson)),
  };
}
