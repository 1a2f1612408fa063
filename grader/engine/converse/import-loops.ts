// Code that loops while it is imported would do so in every check. One time-out is enough to know.

import type { Locate } from "../build/positions.ts";
import { Failure } from "./failure.ts";

/** The frame of a bundle that Node's module loader called, and so the outermost one. */
const TOP_LEVEL = /^.*[\\/]([\w-]+\.mjs)[?:].*(?=\n.*node:internal\/modules\/esm\/module_job)/m;
const MESSAGE =
  "Your code never finishes loading. Look for an endless loop that runs when its file is imported.";

class ImportLoops {
  private readonly loops = new Map<string, Failure>();
  /** If one of these loops later, that depends on what it was started with. */
  private readonly loaded = new Set<string>();

  /** The failure for a check that needs this bundle, if it is known to loop. */
  of(bundle: string): Failure | undefined {
    return this.loops.get(bundle);
  }

  /** Takes note of how a check ended, which used these bundles. */
  learn(used: Iterable<string>, ending: unknown, locate: Locate): void {
    if (!(ending instanceof Failure && ending.details.hung)) {
      for (const bundle of used) this.loaded.add(bundle);
      return;
    }
    const { stack = "", isBusy } = ending.details;
    const [frame = "", bundle = ""] = TOP_LEVEL.exec(stack) ?? [];
    // A harness may call the student's code as it loads, and do so in some checks only.
    if (locate(frame).length === 0 || this.loaded.has(bundle)) return;
    ending.message = MESSAGE;
    if (isBusy) this.loops.set(bundle, new Failure(MESSAGE, { stack, isLoop: true }));
  }
}

export const importLoops = () => new ImportLoops();
