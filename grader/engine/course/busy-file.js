// Plain JavaScript that imports nothing, because an update's finisher gets a copy of this text.

/** What Windows says when a virus scanner, an indexer or Excel has the file open. */
const BUSY_CODES = ["EPERM", "EBUSY", "EACCES"];
const PAUSES_MS = [5, 15, 30, 50, 100, 200, 300, 500];

/**
 * Replaces, moves or removes a file. On Windows that fails while another program has it open, so
 * this tries again for about a second, and then throws an EBUSY error that names the file to close.
 * @template T
 * @param {string} path the file as the user knows it
 * @param {() => T} change
 * @returns {T}
 */
export function retryWhileBusy(path, change) {
  for (let tries = 0; ; tries++) {
    try {
      return change();
    } catch (error) {
      const { code = "", syscall } = /** @type {NodeJS.ErrnoException} */ (error);
      if (process.platform !== "win32" || !BUSY_CODES.includes(code)) throw error;
      if (tries === PAUSES_MS.length) {
        const busy = new Error(busyMessage(path), { cause: error });
        throw Object.assign(busy, { code: "EBUSY", syscall, path });
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSES_MS[tries]);
    }
  }
}

/** @param {string} path */
export function busyMessage(path) {
  return `${path} is open in another program, or is read-only. Close it, and try again.`;
}
