import type { Link } from "../03-client/links.ts";
import type { Root } from "./questions.ts";

/** Client: the folders that servers are asked to work in. They are advice, not a sandbox. */
export class Roots {
  private roots: Root[] = [];
  /** The servers to tell about a change. */
  private readonly links = new Set<Link>();

  constructor(roots: Root[] = []) {
    this.replace(roots);
  }

  list(): { roots: Root[] } {
    return { roots: this.roots };
  }

  /** Call it once the handshake is complete. Returns the function that stops the notifications. */
  announceTo(link: Link): () => void {
    this.links.add(link);
    return () => this.links.delete(link);
  }

  async change(roots: Root[]): Promise<void> {
    // #region TODO 8: Change the roots, and tell each server with `notifications/roots/list_changed`.
    // The notification has no params, so a server may ask for the new list at once. A link that has
    // closed must not stop the others from being told, or make this method fail.
    this.replace(roots);
    await Promise.allSettled(
      [...this.links].map((link) => link.notify("notifications/roots/list_changed")),
    );
    // #endregion
  }

  private replace(roots: Root[]): void {
    // #region TODO 8: Make these the roots, if every `uri` starts with `file://`.
    // Otherwise throw, and keep the old ones.
    const stray = roots.find(({ uri }) => !uri.startsWith("file://"));
    if (stray) throw new Error(`A root is a file:// URI (see pathToFileURL), not ${stray.uri}`);
    this.roots = [...roots];
    // #endregion
  }
}
