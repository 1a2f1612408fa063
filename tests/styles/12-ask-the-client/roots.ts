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
    this.replace(roots);
    for (const link of this.links) {
      try {
        await link.notify("notifications/roots/list_changed", {});
      } catch {
        // That server has gone.
      }
    }
  }

  private replace(roots: Root[]): void {
    if (!roots.every(({ uri }) => uri.startsWith("file://"))) throw new TypeError("Files only");
    this.roots = structuredClone(roots);
  }
}
