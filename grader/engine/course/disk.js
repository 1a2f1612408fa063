// Plain JavaScript, because bin/start.js needs it before any TypeScript has been compiled.
import { dirname, resolve } from "node:path";
import { busyMessage, retryWhileBusy } from "./busy-file.js";

const fs = process.getBuiltinModule("node:fs");

/** @type {Record<string, string>} */
const CAUSES = {
  ENOSPC: "the disk is full",
  EDQUOT: "your disk quota is used up",
  EROFS: "the disk is read-only",
  EACCES: "this user has no permission for that",
  EPERM: "this user has no permission for that",
};
const READING = /^(l?stat|scandir|opendir|realpath|readlink|read)$/;
const WITHOUT_PATH = /^(read|write|fsync|close)$/;

/**
 * What to tell the user, if the error is that of a full disk, of a busy file or of missing rights.
 * @param {unknown} error
 * @returns {string | undefined}
 */
export function diskProblem(error) {
  if (!(error instanceof Error)) return undefined;
  const { code = "", syscall = "", path } = /** @type {NodeJS.ErrnoException} */ (error);
  if (syscall === "watch" && code === "ENOSPC") {
    return "This system can watch no more files. Close other programs, or raise fs.inotify.max_user_watches.";
  }
  if (syscall === "mkdir" && code === "ENOENT" && path) {
    const cause = CAUSES[hiddenCode(path)];
    return cause && `${path} cannot be written: ${cause}.`;
  }
  const isAboutFile = path ? !syscall.startsWith("spawn") : WITHOUT_PATH.test(syscall);
  if (code === "EBUSY" && path && isAboutFile) return busyMessage(path);
  if (!CAUSES[code] || !isAboutFile) return diskProblem(error.cause);
  const isEitherWay = syscall === "open" && CAUSES[code] === CAUSES.EACCES;
  const verb = READING.test(syscall) ? "read" : isEitherWay ? "opened" : "written";
  return `${path ?? "A file"} cannot be ${verb}: ${CAUSES[code]}.`;
}

/**
 * When a recursive mkdir meets a full or read-only disk, Node reports only that there is no folder.
 * @param {string} path
 */
function hiddenCode(path) {
  let folder = resolve(path);
  while (!fs.existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    const { bavail, files, ffree } = fs.statfsSync(folder);
    return bavail === 0 || (files > 0 && ffree === 0) ? "ENOSPC" : "";
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code ?? "";
  }
}

/**
 * Renames a finished draft, and waits a moment for a program that has either name open.
 * @param {string} draft
 * @param {string} path
 */
export function moveIntoPlace(draft, path) {
  retryWhileBusy(path, () => fs.renameSync(draft, path));
}

/**
 * Replaces a file in one step, or throws and leaves it as it was. Not the package
 * write-file-atomic: on a full disk, that puts half of the text in place and reports success.
 * @param {string} path
 * @param {string | Uint8Array} content
 */
export function replaceFile(path, content, { fsync = true } = {}) {
  const before = fs.statSync(path, { throwIfNoEntry: false });
  const target = before ? fs.realpathSync(path) : path;
  const draft = `${target}.${process.pid}.part`;
  try {
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.writeFileSync(draft, content, { mode: before?.mode, flush: fsync });
    moveIntoPlace(draft, target);
  } catch (error) {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    const { syscall } = /** @type {NodeJS.ErrnoException} */ (error);
    // The user knows nothing of the draft.
    const asWrite = { path, syscall: syscall === "open" ? "write" : syscall };
    throw Object.assign(/** @type {Error} */ (error), asWrite);
  }
}
