// The updater of release 0.1.0 copies a fixed list of paths, passes over an edited package.json,
// strands the work of a renumbered lab and leaves empty folders. This does the rest, at the next start.
//
// It runs before new packages are installed, so it may import only those that 0.1.0 had.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isLabFolder } from "../../engine/course/catalogue.ts";
import { KEPT_SKELETONS, LABS, ROOT, SOLUTIONS } from "../../engine/course/paths.ts";
import { isView } from "../../engine/pick/code.ts";
import { fieldsOf } from "../../engine/wire/json.ts";
import { isLabsOwn } from "../lab-files.ts";
import {
  entriesBelow,
  generatedFiles,
  layoutOf,
  README,
  readmeOf,
  untouchedInLabs,
} from "./contents.ts";
import { lockFor } from "./install.ts";
import { hashAt, resume } from "./journal.js";
import { jsonOf, type Lock, readLock } from "./lock-file.ts";
import { planChange } from "./plan.ts";
import { labFoldersOf, renamesBetween } from "./renumber.ts";
import { stage } from "./stage.ts";

export function finishFirstUpdate(): void {
  const before = readLock(ROOT);
  if (!before) return;
  const layout = layoutOf(ROOT);
  const files = generatedFiles(layout, kitsPackageJson(before), before.references);
  const readme = hasKitsReadme() && readmeOf(ROOT, before.references);
  if (readme) files.set(README, readme);
  for (const [key, content] of untouchedInLabs(ROOT)) {
    if (isLabsOwn(key.replace(/^[^/]+\//, ""))) files.set(`${KEPT_SKELETONS}/${key}`, content);
    if (!isView(key) || !key.includes("/checks/")) continue;
    // It knows no views, so their skeletons come as copies in checks/.
    const view = key.replace("/checks/", "/");
    files.set(`labs/${view}`, content);
    if (!existsSync(join(SOLUTIONS, view))) files.set(`${KEPT_SKELETONS}/${view}`, content);
  }
  const added = lockFor(files, before.references);
  const after = { ...added, files: { ...before.files, ...added.files } };
  const renames = renamesBetween(abandonedLabs(), labFoldersOf(Object.keys(before.files)));
  const plan = planChange(ROOT, { before, after, files, renames });

  // An empty folder in labs/ may be the learner's own.
  const kits = [...layout.copied.filter((path) => path !== "labs"), KEPT_SKELETONS];
  const checks = readdirSync(LABS).map((folder) => `labs/${folder}/checks`);
  const entries = [...kits, ...checks].flatMap((path) => entriesBelow(ROOT, path));
  plan.prune.push(...entries.filter((path) => path.endsWith("/")));

  stage(ROOT, plan);
  resume(pathToFileURL(ROOT));
}

/** The kit's own says how to make a workspace. One that came from a handout does not. */
function hasKitsReadme(): boolean {
  return [README, `${README}.new`]
    .map((name) => join(ROOT, name))
    .some((path) => existsSync(path) && readFileSync(path, "utf8").includes("mcplab init"));
}

/** Beside an edited one, the old updater put the kit's only if that had changed. */
function kitsPackageJson({ files }: Lock) {
  const path = ["package.json", "package.json.new"]
    .map((name) => join(ROOT, name))
    .find((each) => hashAt(each) === files["package.json"]);
  return fieldsOf(path && jsonOf(readFileSync(path)));
}

/** A folder that the kit gave up has an emptied checks/. A learner's copy of a lab has not. */
function abandonedLabs(): string[] {
  const has = (folder: string, path: string) => existsSync(join(LABS, folder, path));
  return readdirSync(LABS).filter(
    (folder) => isLabFolder(folder) && has(folder, "checks") && !has(folder, "checks/lab.ts"),
  );
}
