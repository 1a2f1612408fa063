import { readdir, stat } from "node:fs/promises";
import { LABS } from "../engine/course/paths.ts";
import { type Code, contentOf, readWork } from "../engine/pick/code.ts";
import { FolderEvents } from "./folder-events.ts";

/** Long enough for the several steps of one save to finish. */
const QUIET_MS = 8;
/** Some file systems send no events, such as WSL's Windows drives, and nothing tells which. */
const POLL_MS = 500;
/** FAT keeps times to two seconds, so a second save within them may leave no trace in `stat`. */
const LOOKS_AFTER_CHANGE = 5;

export interface SaveEvents {
  /** `changed` has the keys of the files that are new, different or gone. */
  saved(code: Code, changed: string[]): void;
  /** The files cannot be read as they are now. Watching goes on. */
  unreadable(error: Error): void;
}

/** Reports each change of the student's sources. Returns the function that stops it. */
export function watchSaves(events: SaveEvents, root = LABS): () => void {
  const folderEvents = new FolderEvents(soon);
  let folders: string[] = [];
  let code = read();
  let quiet: NodeJS.Timeout | undefined;
  let polling: NodeJS.Timeout | undefined = setTimeout(poll, POLL_MS);
  let stamp = "";
  let looksLeft = 0;

  /** Empty folders count too, since the next file may be saved in one. */
  function read(): Code {
    const listed: string[] = [];
    const work = readWork(root, (folder) => listed.push(folder));
    folders = listed;
    folderEvents.follow(folders);
    return work;
  }

  function soon(): void {
    clearTimeout(quiet);
    quiet = setTimeout(look, QUIET_MS);
  }

  async function poll(): Promise<void> {
    const before = stamp;
    stamp = await stampOf(folders, code);
    if (!polling) return;
    polling.refresh();
    looksLeft = stamp === before ? looksLeft - 1 : LOOKS_AFTER_CHANGE;
    if (looksLeft > 0) look();
  }

  function look(): void {
    const before = code;
    try {
      code = read();
    } catch (error) {
      // A file that vanished while it was being read is in the middle of a save, whose end is still to come.
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") events.unreadable(error as Error);
      return;
    }
    const keys = new Set([...before.keys(), ...code.keys()]);
    const changed = [...keys].filter(
      (key) => contentOf(before.get(key)) !== contentOf(code.get(key)),
    );
    if (changed.length > 0) events.saved(code, changed);
  }

  return () => {
    clearTimeout(quiet);
    clearTimeout(polling);
    polling = undefined;
    folderEvents.follow([]);
  };
}

/** Changes when one of the files does, or the names in one of the folders. It reads no file. */
async function stampOf(folders: string[], code: Code): Promise<string> {
  const names = folders.map((folder) => readdir(folder).catch(String));
  const times = [...code.values()].map(({ path }) =>
    stat(path).then(({ size, mtimeMs, ctimeMs }) => [size, mtimeMs, ctimeMs], String),
  );
  return JSON.stringify(await Promise.all([...names, ...times]));
}
