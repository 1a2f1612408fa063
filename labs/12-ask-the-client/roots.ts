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
    // TODO 8: Change the roots, and tell each server with `notifications/roots/list_changed`.
    // The notification has no params, so a server may ask for the new list at once. A link that has
    // closed must not stop the others from being told, or make this method fail.
    throw new Error("TODO 8");
  }

  private replace(roots: Root[]): void {
    // TODO 8: Make these the roots, if every `uri` starts with `file://`.
    // Otherwise throw, and keep the old ones.
    throw new Error("TODO 8");
  }
}
