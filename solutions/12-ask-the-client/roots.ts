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

  /** Call it once the handshake is complete. Returns the function that stops the news. */
  announceTo(link: Link): () => void {
    this.links.add(link);
    return () => this.links.delete(link);
  }

  async change(roots: Root[]): Promise<void> {
    // #region TODO 8: Replace the roots, then send `notifications/roots/list_changed` on each link.
    // The notice carries no roots: a server that cares asks again. One server that has gone must
    // neither keep the news from the others nor make this method fail.
    this.replace(roots);
    await Promise.allSettled(
      [...this.links].map((link) => link.notify("notifications/roots/list_changed")),
    );
    // #endregion
  }

  private replace(roots: Root[]): void {
    // #region TODO 8: Keep the roots in `this.roots`, if every `uri` starts with `file://`.
    // Otherwise throw, and keep the old ones. A bare path is not a URI.
    const stray = roots.find(({ uri }) => !uri.startsWith("file://"));
    if (stray) throw new Error(`A root is a file:// URI (see pathToFileURL), not ${stray.uri}`);
    this.roots = [...roots];
    // #endregion
  }
}
