import { copyFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { findLab } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import { displayPath, LOCK_FILE, ROOT } from "../engine/course/paths.ts";
import { solutionCode } from "../engine/pick/sources.ts";
import { plain, plural } from "../engine/report/text.ts";
import { withKit } from "../learn/workspace/fetch.ts";
import { installKit, type Outcome } from "../learn/workspace/install.ts";
import { FINISHER, JOURNAL } from "../learn/workspace/journal.js";
import { readLock } from "../learn/workspace/lock-file.ts";
import { requireEmpty } from "./empty-folder.ts";

const NPM_LOCK = "package-lock.json";

export interface InitOptions {
  solutions: boolean;
  release?: string;
  install: boolean;
}

export interface UpdateOptions {
  workspace?: string;
  install: boolean;
}

export async function init(
  dir: string,
  { solutions, release, install }: InitOptions,
): Promise<void> {
  if (solutions && release !== undefined)
    throw new UsageError("--release goes with --no-solutions.");
  const released = (release ?? "")
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(findLab);
  solutionCode(released);
  const workspace = resolve(dir);
  requireEmpty(dir, "To update a workspace, run `update` in it.");

  const references = solutions ? "all" : released.map(({ folder }) => folder);
  // The versions that this kit was tested with. npm drops those that a learner does not need.
  const [lock, copy] = [join(ROOT, NPM_LOCK), join(workspace, NPM_LOCK)];
  mkdirSync(workspace, { recursive: true });
  try {
    if (existsSync(lock)) copyFileSync(lock, copy);
    report(installKit(ROOT, workspace, references, { install }));
  } catch (error) {
    // So that the folder is empty for the next try.
    if (!existsSync(join(workspace, "bin"))) rmSync(copy, { force: true });
    throw error;
  }

  console.log(
    `Made ${solutions ? "a workspace" : "a handout"} in ${displayPath(workspace) || "."}`,
  );
  console.log(`In that folder, run: ${install ? "" : "npm install && "}npm start`);
}

export async function update(from: string, options: UpdateOptions): Promise<void> {
  const workspace = resolve(options.workspace ?? ROOT);
  // The one that this command runs in was finished at the start.
  const finisher = join(workspace, JOURNAL, FINISHER);
  if (existsSync(finisher)) {
    (await import(pathToFileURL(finisher).href)).resume(pathToFileURL(workspace));
  }
  const mine = readLock(workspace)?.references;
  if (!mine) {
    throw new UsageError(
      `${workspace} was not made by \`init\`, or has lost its ${LOCK_FILE}. In a clone, run: git pull --autostash`,
    );
  }
  const outcome = await withKit(from, (kit) => {
    // A newer handout says which references are released. A whole kit leaves a handout a handout.
    const references = mine === "all" ? mine : (readLock(kit)?.references ?? mine);
    return installKit(kit, workspace, references, options);
  });
  console.log(`Updated ${plural(outcome.written, "file")} and removed ${outcome.removed}.`);
  report(outcome);
}

function report({ notes, installFailure }: Outcome): void {
  for (const note of notes) console.log(plain(note));
  if (installFailure) throw new UsageError(installFailure);
}
