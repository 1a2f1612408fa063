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
    // TODO 8: Replace the roots, then send `notifications/roots/list_changed` on each link.
    // The notice carries no roots: a server that cares asks again. One server that has gone must
    // neither keep the news from the others nor make this method fail.
    throw new Error("TODO 8");
  }

  private replace(roots: Root[]): void {
    // TODO 8: Keep the roots in `this.roots`, if every `uri` starts with `file://`.
    // Otherwise throw, and keep the old ones. A bare path is not a URI.
    throw new Error("TODO 8");
  }
}
