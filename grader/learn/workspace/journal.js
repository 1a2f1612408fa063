// Carries out an update that has been prepared in full, and can be run again from any point.
//
// A copy of this file lies in the journal as finish.mjs, from the moment that the update counts
// until it is done. bin/mcplab.js runs that copy before all else. So that copy imports nothing of
// the kit and no package: either may be half replaced. stage.ts writes busy-file.js into it.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { retryWhileBusy } from "../../engine/course/busy-file.js";

export const JOURNAL = ".mcplab/update";
export const FINISHER = "finish.mjs";

const KEPT = "You edited";
const ABOUT_NEW_FILES = [
  "A .new file is the kit's latest version, such as a skeleton with reworded TODOs. Nothing grades or runs it.",
  "Go on working in your own file. Copy over what you want from the .new file, and then delete it.",
];

/** After this long, a process with the owner's id is taken to be some other program. */
const OWNER_EXPIRES_MS = 10 * 60 * 1000;

/**
 * Each phase is a file in the journal, which is deleted when its steps are done. A step names the
 * hash of the file that it may destroy, since that file may be edited before the step is run.
 * @typedef {object} Phases
 * @property {{ path: string, hash: string }[]} remove
 * @property {{ from: string, to: string }[]} move
 * @property {string[]} prune folders that go if they are empty, as do those above them
 * @property {{ path: string, staged: string, replaces?: string }[]} write
 * @property {"npm"[]} install
 * @property {string[]} notes for the user
 */

/**
 * @param {string} workspace
 * @returns {{ notes: string[], installFailure?: string }}
 */
export function finish(workspace) {
  const journal = join(workspace, JOURNAL);
  const at = (/** @type {string} */ path) => join(workspace, path);
  /** @type {{ notes: string[], installFailure?: string }} */
  const outcome = { notes: [] };

  /**
   * @template {keyof Phases} Name
   * @param {Name} name
   * @param {(step: Phases[Name][number]) => void} run
   */
  function phase(name, run) {
    const path = join(journal, `${name}.json`);
    if (!fs.existsSync(path)) return;
    for (const step of JSON.parse(fs.readFileSync(path, "utf8"))) run(step);
    fs.unlinkSync(path);
  }

  try {
    phase("remove", ({ path, hash }) => {
      if (hashAt(at(path)) === hash) retryWhileBusy(at(path), () => fs.unlinkSync(at(path)));
    });
    phase("move", ({ from, to }) => {
      if (isTaken(at(from)) && !isTaken(at(to))) moveFile(at(from), at(to));
    });
    phase("prune", (folder) => prune(workspace, folder));
    phase("write", ({ path, staged, replaces }) => {
      const source = join(journal, staged);
      if (!isTaken(source)) return;
      const harmless = [undefined, replaces, hashAt(source)];
      const isFree = (/** @type {string} */ name) => harmless.includes(hashAt(at(name)));
      const target = isFree(path) ? path : besideName(path, isFree);
      moveFile(source, at(target));
      if (target !== path) outcome.notes.push(keptNote(path, target));
    });
    phase("install", () => {
      outcome.installFailure = installPackages(workspace);
    });
    phase("notes", (note) => outcome.notes.push(note));
    if (outcome.notes.some((note) => note.startsWith(KEPT))) outcome.notes.push(...ABOUT_NEW_FILES);
    fs.unlinkSync(join(journal, FINISHER));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    throw setupError(
      `The update is not finished: ${message}\nNothing is lost. Once that is mended, any command finishes it.`,
    );
  }
  discard(workspace);
  return outcome;
}

/**
 * What bin/mcplab.js calls. Every later kit must keep this signature.
 * @param {URL} root
 */
export function resume(root) {
  const workspace = fileURLToPath(root);
  claim(join(workspace, JOURNAL));
  console.error("Finishing the update…");
  const { notes, installFailure } = finish(workspace);
  for (const line of [...notes, installFailure]) if (line) console.error(line);
}

/**
 * Makes this process the journal's only user. To take it over is a rename, which needs no room on
 * the disk, and which only one of two processes can win.
 * @param {string} journal
 */
export function claim(journal) {
  const mine = join(journal, `owner-${process.pid}`);
  const owner = fs.readdirSync(journal).find((name) => name.startsWith("owner-"));
  if (!owner) return fs.writeFileSync(mine, "");
  const pid = Number(owner.slice("owner-".length));
  const isRecent = Date.now() - fs.statSync(join(journal, owner)).mtimeMs < OWNER_EXPIRES_MS;
  if (pid !== process.pid && isRecent && isRunning(pid)) {
    throw setupError(`An update is running here (process ${pid}). Try again when it has ended.`);
  }
  fs.renameSync(join(journal, owner), mine);
  fs.utimesSync(mine, new Date(), new Date());
}

/** @param {string} workspace */
export function discard(workspace) {
  fs.rmSync(join(workspace, JOURNAL), { recursive: true, force: true });
  prune(workspace, dirname(JOURNAL));
}

/**
 * Line endings do not count, since git and editors change them unasked.
 * @param {Buffer} content
 */
export function hashOf(content) {
  const text = content.toString("latin1").replaceAll("\r\n", "\n");
  return createHash("sha256").update(text, "latin1").digest("base64url");
}

/**
 * Undefined if nothing is there. A link or a folder has a hash that no content has.
 * @param {string} path
 */
export function hashAt(path) {
  const stats = statsAt(path);
  return stats?.isFile() ? hashOf(fs.readFileSync(path)) : stats && "no file";
}

/**
 * PATH.new, or PATH.new2 and so on if the user has changed that one too.
 * @param {string} path
 * @param {(name: string) => boolean} isFree
 */
export function besideName(path, isFree) {
  for (let count = 1; ; count++) {
    const name = `${path}.new${count === 1 ? "" : count}`;
    if (isFree(name)) return name;
  }
}

/**
 * @param {string} path
 * @param {string} beside
 */
export function keptNote(path, beside) {
  return `${KEPT} ${path}, so it stays. The new version is ${beside}`;
}

/** @param {string} path */
export function statsAt(path) {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** @param {string} path */
function isTaken(path) {
  return statsAt(path) !== undefined;
}

/**
 * @param {string} from
 * @param {string} to
 */
function moveFile(from, to) {
  fs.mkdirSync(dirname(to), { recursive: true });
  try {
    retryWhileBusy(to, () => fs.renameSync(from, to));
  } catch (error) {
    // Such as when labs/ is mounted into a container.
    if (codeOf(error) !== "EXDEV") throw error;
    const draft = `${to}.mcplab-part`;
    fs.copyFileSync(from, draft);
    retryWhileBusy(to, () => fs.renameSync(draft, to));
    fs.unlinkSync(from);
  }
}

/**
 * @param {string} workspace
 * @param {string} folder
 */
function prune(workspace, folder) {
  for (let path = folder; path !== "."; path = dirname(path)) {
    try {
      fs.rmdirSync(join(workspace, path));
    } catch (error) {
      if (codeOf(error) !== "ENOENT") return;
    }
  }
}

/**
 * An install that fails is not tried again, or no command would start without the network.
 * @param {string} cwd
 */
function installPackages(cwd) {
  console.error("Installing packages…");
  // On Windows, only a shell can start npm.
  const npm = spawnSync("npm install", { cwd, shell: true, encoding: "utf8" });
  if (npm.signal) throw new Error(`npm install was ended by ${npm.signal}.`);
  if (npm.status === 0) return undefined;
  return `The files are in place, but npm install failed. Run it again in ${cwd}\n${npm.error?.message ?? npm.stderr.trim()}`;
}

/** @param {number} pid */
function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** @param {unknown} error */
function codeOf(error) {
  return /** @type {NodeJS.ErrnoException} */ (error).code;
}

/**
 * As in engine/build/setup-problems.js.
 * @param {string} message
 */
function setupError(message) {
  return Object.assign(new Error(message), { code: "MCPLAB_SETUP" });
}
