import { existsSync, type FSWatcher, watch } from "node:fs";
import { LABS } from "../engine/course/paths.ts";
import { type Code, contentOf, readWork } from "../engine/pick/code.ts";

/** Long enough for the several steps of one save to finish. */
const QUIET_MS = 8;

/** The system has only so many watches. The folders nearest the top come first. */
const MAX_WATCHED_FOLDERS = 2000;

export interface SaveEvents {
  /** `changed` has the keys of the files that are new, different or gone. */
  saved(code: Code, changed: string[]): void;
  /** The files cannot be read as they are now. Watching goes on. */
  unreadable(error: Error): void;
}

/** Reports each change of the student's sources. Returns the function that stops it. */
export function watchSaves(events: SaveEvents): () => void {
  let folders: string[] = [];
  let code = read();
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;

  /** Empty folders count too, since the next file may be saved in one. */
  function read(): Code {
    const listed: string[] = [];
    const work = readWork(LABS, (folder) => listed.push(folder));
    folders = listed;
    return work;
  }

  // Folders are watched, not files, because many editors save by renaming a new file over the old.
  // They are opened afresh each time, since a checkout can replace a folder too.
  function follow(): void {
    const old = watchers;
    watchers = folders
      .slice(0, MAX_WATCHED_FOLDERS)
      .filter(existsSync)
      .map((it) => watch(it, soon).on("error", soon));
    for (const watcher of old) watcher.close();
  }

  function soon(): void {
    clearTimeout(timer);
    timer = setTimeout(look, QUIET_MS);
  }

  function look(): void {
    const before = code;
    try {
      code = read();
      follow();
    } catch (error) {
      // A file that vanished while it was being read is in the middle of a save.
      if ((error as NodeJS.ErrnoException).code === "ENOENT") soon();
      else events.unreadable(error as Error);
      return;
    }
    const keys = new Set([...before.keys(), ...code.keys()]);
    const changed = [...keys].filter(
      (key) => contentOf(before.get(key)) !== contentOf(code.get(key)),
    );
    if (changed.length > 0) events.saved(code, changed);
  }

  follow();
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  };
}
