import { type FSWatcher, statSync, watch } from "node:fs";
import { basename, resolve } from "node:path";

/** The system has only so many watches. The folders nearest the top come first. */
const MAX_WATCHED_FOLDERS = 2000;

/**
 * Listens to the system's events for some folders. Folders are watched, not files, because many
 * editors save by renaming a new file over the old. Events can be missing, so they are only the
 * quick way to hear of a change.
 */
export class FolderEvents {
  private readonly open = new Map<string, { watcher: FSWatcher; inode: number }>();
  private readonly onEvent: () => void;

  constructor(onEvent: () => void) {
    this.onEvent = onEvent;
  }

  /** Listens to these folders and no others. A watcher stays open for as long as its folder lasts. */
  follow(folders: string[]): void {
    const wanted = new Set(folders.slice(0, MAX_WATCHED_FOLDERS));
    for (const folder of this.open.keys()) if (!wanted.has(folder)) this.drop(folder);
    for (const folder of wanted) {
      try {
        this.add(folder);
      } catch {
        // It has just gone, or the system has no watch left.
        this.drop(folder);
      }
    }
  }

  private add(folder: string): void {
    const inode = statSync(folder).ino;
    if (this.open.get(folder)?.inode === inode) return;
    this.drop(folder);
    const watcher = watch(resolve(folder), (_event, name) => {
      // The folder itself was deleted, and a new one may get the same inode.
      if (name === basename(folder)) this.drop(folder);
      this.onEvent();
    }).on("error", () => this.drop(folder));
    this.open.set(folder, { watcher, inode });
  }

  private drop(folder: string): void {
    this.open.get(folder)?.watcher.close();
    this.open.delete(folder);
  }
}
