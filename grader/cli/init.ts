import { copyFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { importFile } from "../engine/build/chunks.js";
import { labIdOf } from "../engine/course/catalogue.ts";
import { UsageError } from "../engine/course/errors.ts";
import { isHandout } from "../engine/course/handout.ts";
import { displayPath, FINAL_QUESTIONS, LOCK_FILE, ROOT } from "../engine/course/paths.ts";
import { plain, plural } from "../engine/report/text.ts";
import { withKit } from "../learn/workspace/fetch.ts";
import { installKit, type Outcome } from "../learn/workspace/install.ts";
import { FINISHER, JOURNAL } from "../learn/workspace/journal.js";
import { isHandoutAt, type Lock, readLock } from "../learn/workspace/lock-file.ts";
import { labFoldersOf } from "../learn/workspace/renumber.ts";
import { sameSelection } from "../learn/workspace/selection.ts";
import { requireEmpty } from "./empty-folder.ts";
import { chooseHandout, type HandoutOptions } from "./hand-out.ts";

const NPM_LOCK = "package-lock.json";

export interface InitOptions extends HandoutOptions {
  solutions: boolean;
  install: boolean;
}

export interface UpdateOptions {
  workspace?: string;
  install: boolean;
}

export async function init(dir: string, options: InitOptions): Promise<void> {
  const { solutions, course, labs, final, release, install } = options;
  const workspace = resolve(dir);
  const isForClass =
    !solutions || (course ?? labs ?? final ?? release) !== undefined || isHandout();
  const before =
    isForClass && workspace !== resolve(ROOT) ? await lockAfterRepair(workspace) : undefined;
  if (!before || before.references === "all") {
    requireEmpty(
      dir,
      "To update a workspace, run `update` in it. To add to a handout, name --course, --labs or --release.",
    );
  }
  const { references, note, ...selection } = isForClass
    ? await chooseHandout(workspace, options, before)
    : { references: "all" as const, note: undefined };

  // The versions that this kit was tested with. npm drops those that a learner does not need.
  const [lock, copy] = [join(ROOT, NPM_LOCK), join(workspace, NPM_LOCK)];
  mkdirSync(workspace, { recursive: true });
  try {
    if (!before && existsSync(lock)) copyFileSync(lock, copy);
    report(installKit(ROOT, workspace, references, { ...selection, install }));
  } catch (error) {
    // So that the folder is empty for the next try.
    if (!existsSync(join(workspace, "bin"))) rmSync(copy, { force: true });
    throw error;
  }

  const made = before ? "Updated the handout" : `Made ${isForClass ? "a handout" : "a workspace"}`;
  console.log(`${made} in ${displayPath(workspace) || "."}`);
  const after = readLock(workspace);
  if (isForClass && after) console.log(handoutLines(after).join("\n"));
  if (note) console.log(note);
  console.log(
    before
      ? "Publish it again. Students then run: node mcplab update FROM"
      : "In that folder, run: node mcplab watch",
  );
}

function handoutLines({ files, references, unreleased, hasOwnFinal }: Lock): string[] {
  const final = hasOwnFinal ? "your questions" : "the kit's questions";
  return [
    `  Labs        ${unreleased ? labsIn(files).join(", ") : "all"}`,
    `  References  ${[references].flat().join(", ") || "none"}`,
    `  Final       ${FINAL_QUESTIONS in files ? `${final}, without the key` : "none"}`,
  ];
}

function labsIn(files: Lock["files"]): string[] {
  return labFoldersOf(Object.keys(files)).sort();
}

/** An interrupted update is finished first. For the one that this command runs in, the start did that. */
async function lockAfterRepair(workspace: string): Promise<Lock | undefined> {
  const finisher = join(workspace, JOURNAL, FINISHER);
  if (existsSync(finisher)) {
    (await importFile(pathToFileURL(finisher).href)).resume(pathToFileURL(workspace));
  }
  return readLock(workspace);
}

export async function update(from: string, options: UpdateOptions): Promise<void> {
  const workspace = resolve(options.workspace ?? ROOT);
  const mine = await lockAfterRepair(workspace);
  if (!mine) {
    throw new UsageError(
      `${workspace} was not made by \`init\`, or has lost its ${LOCK_FILE}. In a clone, run: git pull --autostash`,
    );
  }
  const outcome = await withKit(from, (kit) => {
    // A newer handout says what is released. A whole kit brings a handout nothing more than it has.
    const { install } = options;
    if (!isHandoutAt(kit)) {
      return installKit(kit, workspace, mine.references, { ...sameSelection(mine), install });
    }
    const references = (mine.references !== "all" && readLock(kit)?.references) || mine.references;
    return installKit(kit, workspace, references, { install });
  });
  console.log(`Updated ${plural(outcome.written, "file")} and removed ${outcome.removed}.`);
  const had = labsIn(mine.files).map(labIdOf);
  const added = labsIn(readLock(workspace)?.files ?? {}).filter((it) => !had.includes(labIdOf(it)));
  if (added.length > 0) console.log(plain(`New labs: ${added.join(", ")}`));
  report(outcome);
}

function report({ notes, installFailure }: Outcome): void {
  for (const note of notes) console.log(plain(note));
  if (installFailure) throw new UsageError(installFailure);
}
